#include "linalg/dense/decompose.h"

#include "core/group.h"
#include "linalg/dense/scalapack.h"
#include "linalg/lapack.h"

#include <math.h>
#include <string.h>

static const int ONE = 1;

static bool all_succeeded(const AdabcoContext *context, int info) {
    double failed = info != 0;
    group_maximum(context, &failed, 1);
    return failed == 0;
}

static void transpose(const Cyclic *from, Cyclic *to) {
    const int n = (int)from->order;
    const double one = 1, zero = 0;
    pdtran_(&n, &n, &one, from->values, &ONE, &ONE, from->descriptor, &zero, to->values, &ONE, &ONE,
            to->descriptor);
}

/* On a grid that is wider than it is high, pdpotrf takes twice as long for the upper triangle. */
bool decompose_cholesky(const AdabcoContext *context, Cyclic *matrix, Cyclic *spare) {
    const int n = (int)matrix->order;
    int info;
    if (context->ranks == 1) {
        dpotrf_("U", &n, matrix->values, &n, &info, 1);
    } else if (!spare) {
        pdpotrf_("U", &n, matrix->values, &ONE, &ONE, matrix->descriptor, &info, 1);
    } else {
        transpose(matrix, spare);
        pdpotrf_("L", &n, spare->values, &ONE, &ONE, spare->descriptor, &info, 1);
        transpose(spare, matrix);
    }
    cyclic_clear_below_diagonal(matrix);
    return all_succeeded(context, info);
}

/* ScaLAPACK takes the vector as a matrix of one column, held by the grid's first column. */
void triangle_solve(const AdabcoContext *context, const Cyclic *triangle, double *vector) {
    const int n = (int)triangle->order;
    if (context->ranks == 1) {
        dtrsv_("U", "T", "N", &n, triangle->values, &n, vector, &ONE, 1, 1, 1);
        dtrsv_("U", "N", "N", &n, triangle->values, &n, vector, &ONE, 1, 1, 1);
        return;
    }
    int descriptor[9];
    memcpy(descriptor, triangle->descriptor, sizeof descriptor);
    descriptor[3] = 1;
    side_gather(triangle->rows, 1, vector, triangle->row_panel);
    for (const char *op = "TN"; *op; op++) {
        pdtrsv_("U", op, "N", &n, triangle->values, &ONE, &ONE, triangle->descriptor,
                triangle->row_panel, &ONE, &ONE, descriptor, &ONE);
    }
    memset(vector, 0, triangle->order * sizeof *vector);
    if (triangle->columns.place == 0) {
        side_scatter_add(triangle->rows, triangle->row_panel, vector);
    }
    adabco_sum_over_ranks(context, vector, triangle->order);
}

void triangle_invert(const AdabcoContext *context, const Cyclic *triangle, Cyclic *inverse) {
    const int n = (int)triangle->order;
    int info; /* reports only a zero on the diagonal, which a Cholesky factor cannot have */
    cyclic_copy(triangle, inverse);
    if (context->ranks == 1) {
        dtrtri_("U", "N", &n, inverse->values, &n, &info, 1, 1);
    } else {
        pdtrtri_("U", "N", &n, inverse->values, &ONE, &ONE, inverse->descriptor, &info, 1, 1);
    }
}

void triangle_multiply(const AdabcoContext *context, const Cyclic *left, Cyclic *triangle) {
    const int n = (int)triangle->order;
    const double one = 1;
    if (context->ranks == 1) {
        dtrmm_("L", "U", "N", "N", &n, &n, &one, left->values, &n, triangle->values, &n, 1, 1, 1,
               1);
    } else {
        pdtrmm_("L", "U", "N", "N", &n, &n, &one, left->values, &ONE, &ONE, left->descriptor,
                triangle->values, &ONE, &ONE, triangle->descriptor);
    }
}

/* ScaLAPACK's drivers ask for too little work space when there are few blocks, and then return
 * wrong vectors or hang. This much more, sized for the rank that holds most, is enough. */
static double work_padding(size_t order, int ranks) {
    const Cyclic first = cyclic_layout(order, 0, ranks);
    return 2.0 * CYCLIC_BLOCK * (double)(first.rows.held + first.columns.held + CYCLIC_BLOCK) +
           2.0 * (double)order;
}

double eigen_work_size(size_t order, int ranks) {
    const Cyclic first = cyclic_layout(order, 0, ranks);
    const double n = (double)order, height = (double)first.rows.held;
    const double divide_and_conquer = 1 + 6 * n + 2 * height * (double)first.columns.held;
    if (ranks == 1) {
        return divide_and_conquer;
    }
    const double reduction = 3 * n + CYCLIC_BLOCK * fmax(height + 1, 3);
    return fmax(divide_and_conquer, reduction) + 2 * n + work_padding(order, ranks);
}

AdabcoStatus eigen_solver_create(AdabcoContext *context, const Cyclic *vectors,
                                 EigenSolver *solver) {
    solver->input = *vectors;
    if (context->ranks > 1) {
        ADABCO_TRY(cyclic_create(context, vectors->order, &solver->input));
    }
    solver->work_size = (int)eigen_work_size(vectors->order, context->ranks);
    solver->integer_count = 7 * (int)vectors->order + 8 * context->ranks + 2;
    solver->work = adabco_doubles(context, (size_t)solver->work_size);
    solver->integers = adabco_allocate(context, (size_t)solver->integer_count, sizeof(int));
    return adabco_allocated(context);
}

bool decompose_eigen(const AdabcoContext *context, EigenSolver *solver, double *values,
                     Cyclic *vectors) {
    const int n = (int)vectors->order;
    int info;
    if (context->ranks == 1) {
        dsyevd_("V", "U", &n, vectors->values, &n, values, solver->work, &solver->work_size,
                solver->integers, &solver->integer_count, &info, 1, 1);
    } else {
        pdsyevd_("V", "U", &n, solver->input.values, &ONE, &ONE, solver->input.descriptor, values,
                 vectors->values, &ONE, &ONE, vectors->descriptor, solver->work, &solver->work_size,
                 solver->integers, &solver->integer_count, &info, 1, 1);
    }
    /* Ranks that hold no block get wrong eigenvalues. */
    group_broadcast(context, values, vectors->order * sizeof *values, 0);
    return all_succeeded(context, info);
}

static int singular_vectors(const AdabcoContext *context, Cyclic *matrix, double *values,
                            Cyclic *vectors, double *work, int work_size) {
    const int n = (int)matrix->order;
    double unused;
    int info;
    if (context->ranks == 1) {
        dgesvd_("A", "N", &n, &n, matrix->values, &n, values, vectors->values, &n, &unused, &ONE,
                work, &work_size, &info, 1, 1);
    } else {
        pdgesvd_("V", "N", &n, &n, matrix->values, &ONE, &ONE, matrix->descriptor, values,
                 vectors->values, &ONE, &ONE, vectors->descriptor, &unused, &ONE, &ONE,
                 vectors->descriptor, work, &work_size, &info, 1, 1);
    }
    return info;
}

AdabcoStatus decompose_singular(AdabcoContext *context, Cyclic *matrix, double *values,
                                Cyclic *vectors) {
    double size = 0;
    singular_vectors(context, matrix, values, vectors, &size, -1);
    group_maximum(context, &size, 1);
    size += work_padding(matrix->order, context->ranks);
    double *work = adabco_doubles(context, (size_t)size);
    ADABCO_TRY(group_agree(context, adabco_allocated(context)));
    const int info = singular_vectors(context, matrix, values, vectors, work, (int)size);
    adabco_release(context, work);
    group_broadcast(context, values, matrix->order * sizeof *values, 0);
    /* Ranks that hold no vectors find the values by another method, and pdgesvd reports their last
     * bits as order + 1. Rank 0's values go with the vectors, and the caller tests the result. */
    if (!all_succeeded(context, info == (int)matrix->order + 1 ? 0 : info)) {
        return adabco_fail(context, "the metric's singular value decomposition did not converge");
    }
    return ADABCO_OK;
}
