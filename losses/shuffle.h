/* A file's rows in a seeded order. */
#ifndef LOSSES_SHUFFLE_H
#define LOSSES_SHUFFLE_H

#include <adabco/plugin.h>

/* The order depends on the seed, the replicate and the number of rows alone. */
AdabcoStatus shuffle_rows(AdabcoContext *context, AdabcoData *data);

#endif
