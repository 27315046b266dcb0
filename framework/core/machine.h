/* What this process's machine and libraries decide: its memory, and how it rounds. */
#ifndef CORE_MACHINE_H
#define CORE_MACHINE_H

#include <stdint.h>

/* The node's memory in bytes, within the limits of the process's control groups. */
double machine_memory(void);

/* The widest vector instructions that the kernels use, as " (AVX2)"; empty for the baseline. */
const char *machine_vectors(void);

typedef struct {
    char text[64];
} BlasKernel;

/* Such as "Haswell", or "Haswell, 4 threads". */
BlasKernel machine_blas_kernel(void);

/* One thread, unless OPENBLAS_NUM_THREADS asks for more. */
void machine_limit_blas_threads(void);

/* Makes OpenBLAS use a kernel that machine_blas_kernel once gave on this kind of CPU, as far as it
 * can. It affects the whole process, and no BLAS call may be in progress. */
void machine_use_blas_kernel(const char *text);

/* A hash of results that depend on the vector width, the BLAS and the C library. Two processes
 * with different hashes round differently. */
uint64_t machine_rounding(void);

#endif
