#include "core/group.h"
#include "linalg/dense/decompose.h"
#include "linalg/kronecker/hull.h"
#include "linalg/lapack.h"

#include <adabco/eigen.h>
#include <adabco/kernel.h>

struct AdabcoEigen {
    Cyclic distributed;
    EigenSolver solver;
    double *vectors; /* whole; on one rank, the memory of `distributed` */
    double *work;    /* a whole matrix, and three vectors */
};

static AdabcoStatus allocate(AdabcoContext *context, size_t order, AdabcoEigen *self) {
    ADABCO_TRY(cyclic_create(context, order, &self->distributed));
    ADABCO_TRY(eigen_solver_create(context, &self->distributed, &self->solver));
    self->vectors =
        context->ranks == 1 ? self->distributed.values : adabco_doubles(context, order * order);
    self->work = adabco_doubles(context, order * (order + 3));
    return adabco_allocated(context);
}

AdabcoStatus adabco_eigen_create(AdabcoContext *context, size_t order, AdabcoEigen **eigen) {
    *eigen = adabco_allocate(context, 1, sizeof **eigen);
    ADABCO_TRY(group_agree(context, adabco_allocated(context)));
    return group_agree(context, allocate(context, order, *eigen));
}

/* ScaLAPACK can return wrong vectors and report success, so they are tried on one vector. */
static bool reproduces(const AdabcoEigen *self, const double *values) {
    const size_t k = self->distributed.order;
    double *probe = self->work + k * k, *along = probe + k, *miss = along + k;
    for (size_t i = 0; i < k; i++) {
        probe[i] = sin((double)i + 1);
    }
    blas_multiply('T', 'N', k, 1, k, 1, self->vectors, k, probe, k, 0, along, k);
    for (size_t i = 0; i < k; i++) {
        along[i] *= values[i];
    }
    blas_multiply('N', 'N', k, 1, k, 1, self->work, k, probe, k, 0, miss, k);
    blas_multiply('N', 'N', k, 1, k, -1, self->vectors, k, along, k, 1, miss, k);
    return adabco_norm(k, miss) <= 1e-10 * adabco_norm(k, probe) * fmax(-values[0], values[k - 1]);
}

static bool solve_distributed(const AdabcoContext *context, AdabcoEigen *self, double *values) {
    const size_t k = self->distributed.order;
    cyclic_clear(&self->solver.input);
    for (size_t j = 0; j < k; j += PANEL_WIDTH) {
        cyclic_add_columns(&self->solver.input, k, j, smaller(PANEL_WIDTH, k - j),
                           self->work + j * k, k);
    }
    const bool solved = decompose_eigen(context, &self->solver, values, &self->distributed);
    for (size_t j = 0; j < k; j += PANEL_WIDTH) {
        cyclic_read_columns(context, &self->distributed, j, smaller(PANEL_WIDTH, k - j),
                            self->vectors + j * k, k);
    }
    return solved && reproduces(self, values);
}

AdabcoStatus adabco_eigen_solve(AdabcoContext *context, AdabcoEigen *eigen, const double *matrix,
                                double *values) {
    const size_t order = eigen->distributed.order;
    if (!isfinite(adabco_sum(order * order, matrix))) {
        return adabco_fail(context, "a matrix whose eigenvalues are wanted is not finite");
    }
    const bool alone = context->ranks == 1;
    symmetrize(order, matrix, alone ? eigen->vectors : eigen->work);
    const bool solved = alone
                            ? decompose_eigen(context, &eigen->solver, values, &eigen->distributed)
                            : solve_distributed(context, eigen, values);
    return solved ? ADABCO_OK : adabco_fail(context, "an eigen-solve of order %zu failed", order);
}

const double *adabco_eigen_vectors(const AdabcoEigen *eigen) {
    return eigen->vectors;
}

void adabco_eigen_compose(AdabcoEigen *eigen, const double *values, double *matrix) {
    const size_t k = eigen->distributed.order;
    for (size_t j = 0; j < k; j++) {
        adabco_scale(k, sqrt(values[j]), eigen->vectors + j * k, eigen->work + j * k);
    }
    const int n = (int)k;
    const double one = 1, zero = 0;
    dsyrk_("U", "N", &n, &n, &one, eigen->work, &n, &zero, matrix, &n, 1, 1);
    mirror_upper_triangle(k, matrix);
}
