#include "linalg/kronecker/extremes.h"

#include "linalg/kronecker/hull.h"
#include "linalg/lapack.h"

#include <adabco/kernel.h>

/* In vectors: the tridiagonal form, its reflections and the eigenvalues; then LAPACK's own. */
enum { OWN_VECTORS = 4, LAPACK_VECTORS = 64, INTEGER_VECTORS = 5 };

AdabcoStatus extreme_solver_create(AdabcoContext *context, size_t order, ExtremeSolver *solver) {
    *solver = (ExtremeSolver){order, adabco_doubles(context, order * order),
                              adabco_doubles(context, order * order),
                              adabco_doubles(context, (OWN_VECTORS + LAPACK_VECTORS) * order),
                              adabco_allocate(context, INTEGER_VECTORS * order, sizeof(int))};
    return adabco_allocated(context);
}

/* Eigenvalue `index`, from 1, of the tridiagonal form, by bisection. */
static double eigenvalue(const ExtremeSolver *solver, int index) {
    const size_t k = solver->order;
    const int n = (int)k;
    const double zero = 0;
    double *values = solver->work + 3 * k;
    int found = 0, blocks = 0, info = 0;
    dstebz_("I", "E", &n, &zero, &zero, &index, &index, &zero, solver->work, solver->work + k,
            &found, &blocks, values, solver->integers, solver->integers + k,
            solver->work + OWN_VECTORS * k, solver->integers + 2 * k, &info, 1, 1);
    if (info == 0 && found > 0) {
        return values[0];
    }
    /* A cluster can defeat the search for one index, and LAPACK's advice is then to find all. */
    dstebz_("A", "E", &n, &zero, &zero, &index, &index, &zero, solver->work, solver->work + k,
            &found, &blocks, values, solver->integers, solver->integers + k,
            solver->work + OWN_VECTORS * k, solver->integers + 2 * k, &info, 1, 1);
    return found == n ? values[index - 1] : NAN;
}

/* Destroys the lower triangle of solver->matrix. Bisection squares its entries, so they are scaled.
 */
static Extremes find(const ExtremeSolver *solver) {
    const size_t k = solver->order;
    const int n = (int)k, work_size = LAPACK_VECTORS * n, count = 2 * n - 1, one = 1;
    double *work = solver->work;
    int info = 0;
    if (!isfinite(adabco_sum(k * k, solver->matrix))) {
        return (Extremes){NAN, NAN};
    }
    dsytrd_("L", &n, solver->matrix, &n, work, work + k, work + 2 * k, work + OWN_VECTORS * k,
            &work_size, &info, 1);
    const double size = dnrm2_(&count, work, &one);
    if (!isnormal(size)) {
        return (Extremes){-size, size};
    }
    adabco_scale((size_t)count, 1 / size, work, work);
    return (Extremes){size * eigenvalue(solver, 1), size * eigenvalue(solver, n)};
}

Extremes extremes_of(const ExtremeSolver *solver, const double *matrix) {
    symmetrize(solver->order, matrix, solver->matrix);
    return find(solver);
}

bool extremes_relative(const ExtremeSolver *solver, const double *matrix, const double *metric,
                       double shift, Extremes *extremes) {
    const size_t k = solver->order;
    const int n = (int)k, standard = 1;
    int info = 0;
    symmetrize(k, metric, solver->triangle);
    for (size_t i = 0; i < k; i++) {
        solver->triangle[i + i * k] += shift;
    }
    dpotrf_("L", &n, solver->triangle, &n, &info, 1);
    if (info != 0) {
        return false;
    }
    symmetrize(k, matrix, solver->matrix);
    dsygst_(&standard, "L", &n, solver->matrix, &n, solver->triangle, &n, &info, 1);
    *extremes = find(solver);
    return true;
}
