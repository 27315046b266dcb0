/* A sparse matrix in an HDF5 file: a group that holds the arrays of SciPy's COO, CSR or CSC form
 * with its `shape`, or a sparse matrix as MATLAB saves it. */
#ifndef DOMAINS_POLYTOPE_HDF5_SPARSE_H
#define DOMAINS_POLYTOPE_HDF5_SPARSE_H

#include "io/hdf5_input.h"
#include "linalg/sparse/matrix.h"

bool hdf5_is_sparse(AdabcoContext *context, const InputFile *file, const char *name);

/* Repeated entries are added. `height` serves for MATLAB's layout, whose arrays do not give it. */
AdabcoStatus hdf5_read_sparse(AdabcoContext *context, InputFile *file, const char *path,
                              const char *name, size_t height, SparseMatrix *matrix);

#endif
