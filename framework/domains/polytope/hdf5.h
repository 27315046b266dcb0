/* Polytopes in HDF5 files. */
#ifndef DOMAINS_POLYTOPE_HDF5_H
#define DOMAINS_POLYTOPE_HDF5_H

#include "domains/polytope/presolve.h"

/* An HDF5 file is read a block at a time, as presolve asks for its rows. */
AdabcoStatus measure_hdf5(AdabcoContext *context, const char *path, DomainSize *size);
AdabcoStatus create_from_hdf5(AdabcoContext *context, const char *path, AdabcoBody *body);

#endif
