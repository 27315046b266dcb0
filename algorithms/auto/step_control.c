#include "step_control.h"

#include "../compare.h"

#include <string.h>

/* The path is reviewed this often in n steps, which is the least time in which it can turn. */
static const double REVIEWS = 16;

/* The change in log a, over one memory of 1 / a steps, for a path that is wholly correlated. */
static const double GAIN = 2;
static const double LARGEST_CHANGE = 0.5; /* in log a, at one review */

/* The average forgets at the rate AVERAGE_RATE / t, so it trails the iterate by a fixed share of
 * the run. */
static const double AVERAGE_RATE = 3;

/* Aiming below this share of the mean excess so far would save little regret, and would leave the
 * iterate unable to follow a change. */
static const double FLOOR_SHARE = 0.025;

/* Rounding resolves the distance to the boundary to about 1000 times less than these: a share of
 * the centre's distance, and a share of the centre's coordinates. */
static const double LEAST_MARGIN = 1e-10, RESOLUTION = 1e-13;

static void forget_path(StepControl *control, AdabcoMirror *mirror) {
    step_control_mark(control, mirror);
    memcpy(control->average, control->marked_x, control->dim * sizeof(double));
    memset(control->path, 0, control->dim * sizeof(double));
    control->kept.progress = 0;
}

AdabcoStatus step_control_create(AdabcoContext *context, StepControl *control,
                                 AdabcoMirror *mirror) {
    const AdabcoBody *body = context->body;
    const size_t dim = body->dim;
    const double n = (double)body->intrinsic_dim;
    double *vectors = adabco_doubles(context, 4 * dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(dim, 1 + RESOLUTION, body->center, vectors);
    *control = (StepControl){.dim = dim,
                             .n = n,
                             .interval = 1 + floor(n / REVIEWS),
                             .resolution = LEAST_MARGIN +
                                           lesser(fabs(adabco_body_gauge(context, vectors)), 1e-4),
                             .marked_x = vectors,
                             .marked_sum = vectors + dim,
                             .path = vectors + 2 * dim,
                             .average = vectors + 3 * dim,
                             .kept.rate = 1 / n};
    forget_path(control, mirror);
    return ADABCO_OK;
}

double step_control_floor(const StepControl *control) {
    return greater(FLOOR_SHARE * control->kept.excess_sum / (control->kept.steps + 1),
                   control->resolution * control->n * control->kept.greatest_excess);
}

/* While the loss still falls, at least as much again is left. That keeps a from dying out where a
 * few stiff or kinked directions tangle the path and others have far to go. */
bool step_control_begin(StepControl *control, double variance) {
    const double unit = control->n * sqrt(variance) / 2;
    const double excess = greater(unit * sqrt(control->kept.rate),
                                  greater(control->kept.progress, step_control_floor(control)));
    const double wanted = (excess / unit) * (excess / unit);
    const double most = 1 / control->n; /* the best rate without noise */
    control->kept.rate = lesser(wanted, most);
    control->kept.excess = excess;
    control->kept.excess_sum += excess;
    control->kept.greatest_excess = greater(control->kept.greatest_excess, excess);
    control->kept.steps++;
    return wanted > 1.001 * most;
}

void step_control_mark(StepControl *control, AdabcoMirror *mirror) {
    memcpy(control->marked_x, adabco_mirror_minimizer(mirror), control->dim * sizeof(double));
    memcpy(control->marked_sum, adabco_mirror_gradient_sum(mirror), control->dim * sizeof(double));
    control->kept.block_steps = control->kept.block_eta = control->kept.block_rate = 0;
}

void step_control_restart(StepControl *control, AdabcoMirror *mirror) {
    forget_path(control, mirror);
    control->kept.rate /= 2;
}

typedef struct {
    const StepControl *control;
    const double *x, *sum;
    double decay, scale, weight;
} Advance;

/* Returns the dual point's move since the mark, along the path and along the way from the average.
 * It also carries the path, the average and the marks forward, all in one pass. */
ADABCO_KERNEL static AdabcoPair advance_range(const void *arguments, size_t first, size_t count) {
    const Advance *pass = arguments;
    const StepControl *control = pass->control;
    const double *x = pass->x + first, *sum = pass->sum + first;
    const double decay = pass->decay, scale = pass->scale, weight = pass->weight;
    double *marked_x = control->marked_x + first, *marked_sum = control->marked_sum + first;
    double *path = control->path + first, *average = control->average + first;
    double along_path = 0, along_average = 0;
#pragma omp simd reduction(+ : along_path, along_average)
    for (size_t i = 0; i < count; i++) {
        const double dual_move = marked_sum[i] - sum[i];
        along_path += dual_move * path[i];
        along_average += dual_move * (marked_x[i] - average[i]);
        path[i] = decay * path[i] + scale * (x[i] - marked_x[i]);
        average[i] += weight * (x[i] - average[i]);
        marked_x[i] = x[i];
        marked_sum[i] = sum[i];
    }
    return (AdabcoPair){along_path, along_average};
}

bool step_control_review(StepControl *control, AdabcoMirror *mirror, const Step *step) {
    control->kept.block_eta += step->eta;
    control->kept.block_rate += control->kept.rate;
    if (++control->kept.block_steps < control->interval) {
        return false;
    }
    const double rate = control->kept.rate, forgotten = control->kept.block_rate;
    const double length = sqrt(step->unit);
    const double span = AVERAGE_RATE * control->interval;
    const double weight = span / (control->kept.steps + span);
    const Advance pass = {control,
                          adabco_mirror_minimizer(mirror),
                          adabco_mirror_gradient_sum(mirror),
                          1 / (1 + forgotten),
                          1 / (step->move * length),
                          weight};
    const AdabcoPair along =
        adabco_parallel_pair(control->dim, advance_range, &pass, ADABCO_JOIN_SUM);
    const double along_path = along.first, along_average = along.second;
    control->kept.progress +=
        weight * (along_average / control->kept.block_eta - control->kept.progress);

    /* What has been learned lowers the best rate, in so far as V is noise: the share 1 - n a. */
    const double learned = step->trust * forgotten * (1 - control->n * rate);
    const double change = GAIN * rate * along_path * length / step->move - learned;
    control->kept.rate =
        lesser(rate * exp(clamp(change, -LARGEST_CHANGE, LARGEST_CHANGE)), 1 / control->n);
    control->kept.block_steps = control->kept.block_eta = control->kept.block_rate = 0;
    return true;
}

void step_control_visit(StepControl *control, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, control->kept);
    adabco_keep(snapshot, control->marked_x, 4 * control->dim * sizeof(double));
}
