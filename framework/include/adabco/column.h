/* Numbers that a module records in every row of the archive, beside the framework's own. They reach
 * `adabco export` and `adabco verify` as well. */
#ifndef ADABCO_COLUMN_H
#define ADABCO_COLUMN_H

#include <adabco/context.h>

ADABCO_BEGIN_C

enum { ADABCO_MOST_COLUMNS = 12, ADABCO_COLUMN_NAME_SIZE = 32, ADABCO_COLUMN_TEXT_SIZE = 96 };

typedef struct AdabcoColumn {
    const char *name;        /* lower-case letters, digits and _, starting with a letter */
    const char *description; /* a phrase for the archive's readers */
    const double *value;
} AdabcoColumn;

/* Declares a column. Call it from `create`; the three pointers must last as long as the module.
 * `*value` is read after each recorded round, once the algorithm's `report` has run, so a costly
 * number is best computed there. A running total belongs in the module's `visit` too. */
AdabcoStatus adabco_record(AdabcoContext *context, const char *name, const char *description,
                           const double *value);

ADABCO_END_C

#endif
