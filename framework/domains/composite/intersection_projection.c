/* The projection onto one part serves if it lies in the others. If there is just one other, a ball
 * about c, its multiplier draws the target t towards c: the answer is the projection of
 * c + share (t - c), for the share that puts it on the sphere. Anything else takes the central
 * path, at about 30 times the cost. */
#include "domains/composite/intersection_projection.h"

#include "domains/composite/parts.h"
#include "domains/derived/derived.h"

#include <adabco/kernel.h>
#include <string.h>

/* On the ball's gauge. */
static const double TOLERANCE = 1e-13;

enum { MOST_STEPS = 60 };

typedef struct {
    AdabcoProjector *const *projectors;
    const double *target;
    double *x;
} Task;

static double gauge_in(const AdabcoContext *context, const AdabcoBody *part, const double *x) {
    AdabcoContext on_part = *context;
    on_part.body = part;
    return adabco_body_gauge(&on_part, x);
}

static bool is_ball(const AdabcoBody *body) {
    return body->form.scale > 0 && !body->form.diagonal && !body->form.dense;
}

static bool lies_in_others(const AdabcoContext *context, size_t part, const double *x) {
    const AdabcoBody *body = context->body;
    bool inside = true;
    for (size_t k = 0; inside && k < body->part_count; k++) {
        inside = k == part || gauge_in(context, body->parts[k].body, x) <= 1;
    }
    return inside;
}

/* A gauge does not see whether a point meets its body's equalities. */
static bool others_have_equalities(const AdabcoBody *body, size_t part) {
    bool found = false;
    for (size_t k = 0; k < body->part_count; k++) {
        found |= k != part && body->parts[k].body->hull;
    }
    return found;
}

/* Sets x for a share, and gives how far outside the ball that is. */
static AdabcoStatus try_share(AdabcoContext *context, const Task *task, size_t part, double share,
                              double *excess) {
    const AdabcoBody *ball = context->body->parts[1 - part].body;
    adabco_add_scaled(ball->dim, task->target, -1, ball->center, task->x);
    adabco_add_scaled(ball->dim, ball->center, share, task->x, task->x);
    ADABCO_TRY(adabco_project(context, task->projectors[part], 1, task->x));
    *excess = gauge_in(context, ball, task->x) - 1;
    return ADABCO_OK;
}

/* The excess grows with the share, and x is the answer for share 1. This is regula falsi, with
 * Anderson and Bjorck's scaling of the end that stays. */
static AdabcoStatus search_share(AdabcoContext *context, const Task *task, size_t part,
                                 bool *found) {
    double latest = 1, other = 0, other_excess = 0;
    double excess = gauge_in(context, context->body->parts[1 - part].body, task->x) - 1;
    ADABCO_TRY(try_share(context, task, part, other, &other_excess));
    for (int step = 0; step < MOST_STEPS && !*found && excess * other_excess < 0; step++) {
        const double share = (other * excess - latest * other_excess) / (excess - other_excess);
        const double previous = excess;
        ADABCO_TRY(try_share(context, task, part, share, &excess));
        if (excess * previous < 0) {
            other = latest;
            other_excess = previous;
        } else {
            other_excess *= excess / previous < 1 ? 1 - excess / previous : 0.5;
        }
        latest = share;
        *found = fabs(excess) <= TOLERANCE;
    }
    return ADABCO_OK;
}

static AdabcoStatus project_by_parts(AdabcoContext *context, const Task *task, bool *found) {
    const AdabcoBody *body = context->body;
    for (size_t k = 0; !*found && k < body->part_count; k++) {
        if (others_have_equalities(body, k) || !body->parts[k].body->operations->project) {
            continue;
        }
        memcpy(task->x, task->target, body->dim * sizeof *task->x);
        ADABCO_TRY(adabco_project(context, task->projectors[k], 1, task->x));
        *found = lies_in_others(context, k, task->x);
        if (!*found && body->part_count == 2 && is_ball(body->parts[1 - k].body)) {
            ADABCO_TRY(search_share(context, task, k, found));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus intersection_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                                  double *x) {
    const AdabcoBody *body = context->body;
    double *target = ((Composite *)body->details)->points, *nearest = target + body->dim;
    dilate_on_hull(body, x, 1 / shrink, target);
    bool found = lies_in_others(context, body->part_count, target);
    const double *answer = found ? target : nearest;
    ADABCO_TRY(project_by_parts(context, &(Task){projector->state, target, nearest}, &found));
    if (!found) {
        return derived_project(context, projector, shrink, x);
    }
    /* Rounding may have left it just outside. */
    const double gauge = answer == target ? 1 : fmax(1, adabco_body_gauge(context, answer));
    adabco_add_scaled(body->dim, answer, -1, body->center, x);
    adabco_add_scaled(body->dim, body->center, shrink / gauge, x, x);
    return ADABCO_OK;
}
