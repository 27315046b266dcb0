#include "linalg/dense/sum.h"

#include "core/group.h"
#include "linalg/matrix.h"

AdabcoStatus dense_sum_create(AdabcoContext *context, size_t dim, DenseSum **sum) {
    DenseSum made = {.spread = context->ranks > 1};
    AdabcoStatus status = cyclic_create(context, dim, &made.matrix);
    made.work = adabco_doubles(context, dim * 2 * PANEL_WIDTH);
    *sum = adabco_allocate(context, 1, sizeof made);
    if (*sum) {
        **sum = made;
    }
    return group_agree(context, status == ADABCO_OK ? adabco_allocated(context) : status);
}

AdabcoStatus dense_sum_add(AdabcoContext *context, DenseSum *sum, const AdabcoMatrix *term) {
    matrix_assemble(context, term, sum->matrix.order, SHAPE_FULL, sum->work, &sum->matrix);
    return ADABCO_OK;
}

void dense_sum_copy(const DenseSum *from, DenseSum *to) {
    cyclic_copy(&from->matrix, &to->matrix);
}

void dense_sum_visit(DenseSum *sum, AdabcoSnapshot *snapshot) {
    if (sum->spread) {
        adabco_cannot_keep(snapshot);
        return;
    }
    const size_t order = sum->matrix.order;
    adabco_keep(snapshot, sum->matrix.values, order * order * sizeof(double));
}
