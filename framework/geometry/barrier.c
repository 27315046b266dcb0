#include "geometry/barrier.h"

#include "geometry/leader.h"

#include <string.h>

/* Each equality adds a vector to a structured factor. */
enum { MOST_STRUCTURED_EQUALITIES = 16 };

bool barrier_hessian_is_structured(const AdabcoBody *body, const AdabcoMatrix *hessian) {
    return adabco_matrix_is_structured(hessian) && (hessian->diagonal || hessian->identity > 0) &&
           hull_codimension(body->hull) <= MOST_STRUCTURED_EQUALITIES;
}

AdabcoStatus barrier_minimize(AdabcoContext *context, Barrier *barrier, double *x,
                              double *minimum) {
    const AdabcoBody *body = context->body;
    Leader leader;
    AdabcoMatrix hessian = {0};
    ADABCO_TRY(leader_create(context, barrier, NULL, &leader));
    if (leader.method != LEADER_DIRECT) {
        ADABCO_TRY(barrier->type->hessian(context, barrier->state, &hessian));
        ADABCO_TRY(barrier_hessian_is_structured(body, &hessian)
                       ? structured_factor_create(context, body->dim, body->hull, &leader.factor)
                       : dense_factor_create(context, FACTOR_CHOLESKY, body->dim, body->hull,
                                             &leader.factor));
    }
    ADABCO_TRY(leader_center(context, &leader));
    memcpy(x, leader.x, body->dim * sizeof *x);
    return barrier->type->value(context, barrier->state, minimum);
}
