/* Polytopes in HDF5 files. */
#ifndef DOMAINS_POLYTOPE_HDF5_H
#define DOMAINS_POLYTOPE_HDF5_H

#include "domains/polytope/presolve/presolve.h"

typedef struct {
    const char *path;
    AdabcoWords ignore;
    AdabcoVector lower, upper; /* the job's further bounds */
} PolytopeFile;

/* Dense matrices are read a block at a time, as presolve asks for their rows. Measuring a file
 * names the datasets that will be read, and refuses any other that `ignore` does not list. */
AdabcoStatus measure_hdf5(AdabcoContext *context, const PolytopeFile *given, AdabcoDomainSize *size,
                          const char **datasets);
AdabcoStatus create_from_hdf5(AdabcoContext *context, const PolytopeFile *given, AdabcoBody *body);

#endif
