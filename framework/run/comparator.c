/* Without a closed form, the comparator is the end of a central path: the minimisers of
 * F + (level/nu) R as the level falls, where R is the log barrier and F's kinks are rounded off by
 * the same level. The proof does not rest on the search. Each minorant of F is affine, so the
 * body's support function turns it into a lower bound, and the gap is the distance from the best
 * value to the best bound. */
#include "run/comparator.h"

#include "core/context.h"
#include "domains/sum_barrier.h"
#include "run/comparator_step.h"

#include <float.h>
#include <string.h>

enum { PATIENT_STEPS = 12, MOST_NEWTON_STEPS = 60, MOST_TRIALS = 40 };

/* The gap that is aimed at, relative to the total loss. */
static const double TARGET = 1e-11;

typedef struct {
    AdabcoContext *run;     /* for the loss, whose memory outlives the search */
    AdabcoContext *scratch; /* for everything else */
    const AdabcoLoss *loss;
    void *loss_state;
    AdabcoBoundBarrier *barrier;
    double nu, level;
    size_t dim;
    StepSolver solver;

    double *x, *trial, *step, *previous;

    /* At the point last evaluated; `gradient` is that of the sum, within the hull. */
    AdabcoTotal total;
    double *gradient;

    double *best, upper, lower;
} Search;

/* ADABCO_OUTSIDE unless the point is interior. */
static AdabcoStatus evaluate(Search *search, const double *point) {
    ADABCO_TRY(adabco_barrier_load(search->scratch, search->barrier, point));
    ADABCO_TRY(adabco_barrier_gradient(search->scratch, search->barrier, search->gradient));
    const AdabcoStatus status =
        search->loss->total(search->run, search->loss_state, point, search->level, &search->total);
    ADABCO_TRY(context_report(search->run, status, &search->scratch->error));
    if (!isfinite(search->total.value)) {
        return adabco_fail(search->scratch, "the total loss is not finite inside the domain");
    }
    adabco_add_scaled(search->dim, search->total.gradient, search->level / search->nu,
                      search->gradient, search->gradient);
    hull_flatten_gradient(search->run->body->hull, search->dim, search->gradient);
    return ADABCO_OK;
}

/* The Newton step from x, which was evaluated last. */
static AdabcoStatus find_step(Search *search) {
    AdabcoMatrix terms[TERM_COUNT] = {[TERM_LOSS] = search->total.hessian};
    ADABCO_TRY(adabco_barrier_hessian(search->scratch, search->barrier, &terms[TERM_BARRIER]));
    terms[TERM_BARRIER].scale *= search->level / search->nu;
    terms[TERM_BARRIER].fixed = terms[TERM_LOSS].fixed = false;
    search->solver.diagonal = search->total.diagonal;
    return comparator_step(search->scratch, &search->solver, terms, search->gradient, search->step);
}

/* Improves both bounds from x, which was evaluated last. At a narrow kink the last bit of x moves
 * the slope by enough to spoil the bound, so with `nudged` the slopes take the Newton step that x
 * cannot. */
static AdabcoStatus certify(Search *search, bool nudged) {
    if (nudged && search->total.minorant != search->total.value && find_step(search) == ADABCO_OK) {
        search->total.nudge = search->step;
        ADABCO_TRY(evaluate(search, search->x));
        search->total.nudge = NULL;
    }
    const AdabcoTotal *total = &search->total;
    if (total->value < search->upper) {
        search->upper = total->value;
        memcpy(search->best, search->x, search->dim * sizeof(double));
    }
    double support = 0;
    adabco_scale(search->dim, -1, total->gradient, search->step);
    ADABCO_TRY(adabco_body_support(search->scratch, search->step, &support, NULL));
    const double fall = support - adabco_dot(search->dim, search->step, search->x);
    const double rounding =
        (double)(search->dim + 8) * DBL_EPSILON * (fabs(total->minorant) + fabs(support));
    if (isfinite(fall)) {
        search->lower = fmax(search->lower, total->minorant - fmax(fall, 0) - rounding);
    }
    return ADABCO_OK;
}

/* The derivative along the step at `trial` = x + length * step; infinite outside the body. */
static AdabcoStatus try_length(Search *search, double length, double *slope) {
    adabco_add_scaled(search->dim, search->x, length, search->step, search->trial);
    const AdabcoStatus status = evaluate(search, search->trial);
    *slope = status ? INFINITY : adabco_dot(search->dim, search->gradient, search->step);
    return status == ADABCO_OUTSIDE ? ADABCO_OK : status;
}

/* Moves x along the step, on which the slope starts at -descent, and leaves it evaluated. It goes
 * by slopes alone: differences of values are lost in rounding long before the search ends. */
static AdabcoStatus move(Search *search, double descent, double *length) {
    double low = 0;
    double low_slope = -descent;
    double high = INFINITY;
    double high_slope = INFINITY;
    double slope = 0;
    *length = fmin(1, 0.9995 * adabco_body_chord(search->scratch, search->x, search->step));
    for (int trial = 0;; trial++) {
        ADABCO_TRY(try_length(search, *length, &slope));
        if (slope <= 0.05 * descent && (trial == 0 || slope >= -0.5 * descent)) {
            break;
        }
        if (trial == MOST_TRIALS) {
            *length = low;
            ADABCO_TRY(try_length(search, low, &slope));
            break;
        }
        *(slope < 0 ? &low : &high) = *length;
        *(slope < 0 ? &low_slope : &high_slope) = slope;
        const double secant = low_slope / (low_slope - high_slope);
        *length = low + (high - low) * (trial % 2 || secant < 0.1 ? 0.5 : secant);
    }
    double *left = search->x;
    search->x = search->trial;
    search->trial = left;
    return ADABCO_OK;
}

/* Newton's method at the current level, from an evaluated x. It is `stuck` when rounding stops it,
 * which ends the search but takes nothing from the bounds. */
static AdabcoStatus center(Search *search, int *steps, bool *stuck) {
    const double tolerance = 1e-3 * search->level / (search->nu + (double)search->dim);
    for (*steps = 1; *steps <= MOST_NEWTON_STEPS; ++*steps) {
        const AdabcoStatus status = find_step(search);
        ADABCO_TRY(status == ADABCO_FAILED ? ADABCO_OK : status);
        const double descent = -adabco_dot(search->dim, search->gradient, search->step);
        double length = 0;
        if (status == ADABCO_OK && descent > 0) {
            ADABCO_TRY(move(search, descent, &length));
        }
        /* Rounding in the gradient can hold the descent above the strict tolerance for ever. */
        const double enough = *steps > PATIENT_STEPS ? 1e-3 * search->level : tolerance;
        if (status == ADABCO_OK && fabs(descent) <= enough) {
            return ADABCO_OK;
        }
        if (length == 0) {
            *stuck = true;
            return ADABCO_OK;
        }
    }
    return ADABCO_OK;
}

/* Lowers the level. Near its end the path is straight, so the last two centres predict the next. */
static AdabcoStatus descend(Search *search, double previous_level, double level) {
    const size_t dim = search->dim;
    const double stride = (search->level - level) / (previous_level - search->level);
    adabco_add_scaled(dim, search->x, -1, search->previous, search->step);
    adabco_scale(dim, stride, search->step, search->step);
    adabco_body_flatten(search->run->body, search->step);
    memcpy(search->previous, search->x, dim * sizeof(double));
    search->level = level;
    ADABCO_TRY(evaluate(search, search->x));
    const double descent = -adabco_dot(dim, search->gradient, search->step);
    double length = 0;
    return descent > 0 ? move(search, descent, &length) : ADABCO_OK;
}

/* The share of the loss's range that stands in for a total near zero. On a long, thin polytope the
 * range comes from the long axis, and says little about the differences that a learner sees. */
static AdabcoStatus negligible_share(AdabcoContext *context, double *share) {
    double width = 1, length = 1;
    if (context->body->support_cost > 0 && adabco_body_has_facets(context->body)) {
        ADABCO_TRY(adabco_body_inner_radius(context, &width));
        ADABCO_TRY(adabco_body_diameter(context, &length));
    }
    *share = 1e-3 * fmax(1e-12, fmin(1, pow(1e4 * width / length, 2)));
    return ADABCO_OK;
}

static AdabcoStatus follow_path(Search *search) {
    search->level = 1e-100;
    ADABCO_TRY(evaluate(search, search->x));
    ADABCO_TRY(certify(search, false));
    const double range = search->upper - search->lower;
    if (range <= TARGET * fabs(search->upper)) {
        return ADABCO_OK;
    }
    double share = 0;
    ADABCO_TRY(negligible_share(search->scratch, &share));
    search->level = range;
    ADABCO_TRY(evaluate(search, search->x));
    for (double previous_level = INFINITY;;) {
        int steps = 0;
        bool stuck = false;
        ADABCO_TRY(center(search, &steps, &stuck));
        const double level = search->level;
        const double target = TARGET * fmax(fabs(search->total.value), share * range);
        /* On some bodies each bound takes an iterative solve. */
        const bool late = stuck || level <= 1e4 * target;
        if (late || search->run->body->support_cost == 0) {
            ADABCO_TRY(certify(search, late));
        }
        if (stuck || level <= target || search->upper - search->lower <= target) {
            return ADABCO_OK;
        }
        ADABCO_TRY(
            descend(search, previous_level, fmax(level / (steps <= 3 ? 50 : 8), target / 2)));
        previous_level = level;
    }
}

static AdabcoStatus run_search(Search *search) {
    double **vectors[] = {&search->x,        &search->trial,    &search->step,
                          &search->previous, &search->gradient, &search->total.gradient};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = adabco_doubles(search->scratch, search->dim);
    }
    ADABCO_TRY(adabco_allocated(search->scratch));
    memcpy(search->x, search->run->body->center, search->dim * sizeof(double));
    ADABCO_TRY(path_barrier_create(search->scratch, search->run->body, &search->barrier));
    search->nu = adabco_barrier_traits(search->barrier)->nu;
    return follow_path(search);
}

AdabcoStatus comparator_find(AdabcoContext *context, const AdabcoLoss *loss, void *state, double *x,
                             double *gap) {
    bool solved = false;
    if (loss->minimize) {
        ADABCO_TRY(loss->minimize(context, state, x, gap, &solved));
    }
    if (solved) {
        return ADABCO_OK;
    }
    if (!loss->total) {
        return adabco_fail(context, "the loss %s did not find its comparator, and has no `total`",
                           loss->module.name);
    }
    AdabcoContext scratch = context_scratch(context);
    Search search = {.run = context,
                     .scratch = &scratch,
                     .loss = loss,
                     .loss_state = state,
                     .dim = context->body->dim,
                     .best = x,
                     .upper = INFINITY,
                     .lower = -INFINITY};
    const AdabcoStatus status = run_search(&search);
    *gap = fmax(search.upper - search.lower, 0);
    return context_finish(&scratch, context, status);
}
