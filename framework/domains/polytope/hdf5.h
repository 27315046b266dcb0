/* Polytopes in HDF5 files. */
#ifndef DOMAINS_POLYTOPE_HDF5_H
#define DOMAINS_POLYTOPE_HDF5_H

#include "domains/polytope/presolve.h"

/* An HDF5 file is read a block at a time, as presolve asks for its rows. Measuring it names
 * the datasets that will be read, and refuses any other that `ignore` does not list. */
AdabcoStatus measure_hdf5(AdabcoContext *context, const char *path, AdabcoWords ignore,
                          DomainSize *size, const char **datasets);
AdabcoStatus create_from_hdf5(AdabcoContext *context, const char *path, AdabcoBody *body);

#endif
