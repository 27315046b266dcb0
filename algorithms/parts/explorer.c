#include "explorer.h"

#include "../compare.h"

#include <adabco/kernel.h>

/* Where no chord test is needed, the mean chord is still kept up to date this often. */
enum { CHORD_INTERVAL = 8 };
static const double CHORD_WEIGHT = 0.1;

/* A gain in reach below this factor is not worth a chord test in every round. */
static const double LEAST_GAIN = 1.05;

/* 1 / chord is a norm of u, and at most 1, so its deviation on the sphere is below 1 / sqrt(n).
 * Where cuts cost the certificate, delta stays this many such deviations clear of the mean. */
static const double CUT_DEVIATIONS = 2;

/* Equal signs vanish when they are projected onto a simplex, and such a direction would spoil the
 * running means of lengths and chords. With this many dimensions it does not occur. */
enum { FEWEST_PROJECTED_SIGNS = 40 };

/* Signs reach further only where F is nearly diagonal. They give the gradient of a smoothed loss
 * only if the loss is quadratic, or is separable and met at the corners of a box. */
static bool signs_serve(const AdabcoBody *body, const AdabcoMetric *metric,
                        const AdabcoConstants *constants) {
    if (adabco_is_quadratic(constants)) {
        return adabco_metric_is_structured(metric) &&
               (!body->hull || body->intrinsic_dim >= FEWEST_PROJECTED_SIGNS);
    }
    return constants->properties & ADABCO_SEPARABLE && body->lower &&
           adabco_metric_is_diagonal(metric);
}

AdabcoStatus adabco_explorer_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                    AdabcoLeader *leader, const AdabcoConstants *constants,
                                    AdabcoParts *parts, AdabcoExplorerOptions options,
                                    AdabcoExplorer **explorer) {
    const AdabcoBody *body = context->body;
    AdabcoExplorer *self = *explorer = adabco_allocate(context, 1, sizeof *self);
    double *offset = adabco_doubles(context, body->dim);
    double *product = adabco_doubles(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    *self = (AdabcoExplorer){.leader = leader,
                             .metric = adabco_leader_metric(leader),
                             .n = (double)body->intrinsic_dim,
                             .reaches = parts->reach == ADABCO_REACH_BODY,
                             .rule = options.rule,
                             .offset = offset,
                             .product = product,
                             .price = NAN};
    if (parts->directions != ADABCO_DIRECTIONS_SPHERE &&
        adabco_metric_is_structured(self->metric)) {
        /* Whether F is diagonal shows once there is one. */
        ADABCO_TRY(adabco_leader_prepare(context, leader, 1, 0, NULL));
    }
    if (parts->directions == ADABCO_DIRECTIONS_AUTO) {
        parts->directions = signs_serve(body, self->metric, constants) ? ADABCO_DIRECTIONS_SIGNS
                                                                       : ADABCO_DIRECTIONS_SPHERE;
    }
    const bool signs = parts->directions == ADABCO_DIRECTIONS_SIGNS;
    if (signs) {
        adabco_metric_set_directions(self->metric, ADABCO_SIGNS);
    }
    self->corners = signs && body->lower && adabco_metric_is_diagonal(self->metric);
    self->root_n = sqrt(self->n);
    ADABCO_TRY(bias_start(context, self, geometry, constants, signs, options.bias_only));
    self->allowance = self->certified && !self->exact_when_cut ? CUT_DEVIATIONS / self->root_n : 0;
    return ADABCO_OK;
}

void adabco_explorer_visit(AdabcoExplorer *explorer, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, explorer->kept);
}

/* Signs then move each coordinate by 1 / sqrt(n) of what the Dikin ellipsoid allows it. */
static bool plays_corners(const AdabcoExplorer *self) {
    return self->corners && adabco_metric_is_diagonal(self->metric);
}

/* The radius that needs no chord test. */
static double safe_radius(const AdabcoExplorer *self) {
    return (self->reaches && plays_corners(self) ? self->root_n : 1) *
           adabco_leader_max_radius(self->leader);
}

double adabco_explorer_max_radius(const AdabcoExplorer *explorer) {
    const double safe = safe_radius(explorer);
    const double gauge = explorer->kept.gauge + explorer->allowance;
    const bool gains = explorer->kept.gauge > 0 && LEAST_GAIN * safe * gauge < 1;
    return ADABCO_DELTA_MAX * (gains ? 1 / gauge : safe);
}

double adabco_explorer_chord(const AdabcoExplorer *explorer) {
    return explorer->kept.gauge > 0 ? 1 / explorer->kept.gauge : 1;
}

void adabco_explorer_forget_chords(AdabcoExplorer *explorer) {
    explorer->kept.chords = 0;
}

/* The chord, if the round needs it or its mean does, and otherwise infinity. */
static double test_chord(const AdabcoContext *context, AdabcoExplorer *self, uint64_t round,
                         double safe) {
    const bool due = self->kept.chords * CHORD_WEIGHT < 1 || round % CHORD_INTERVAL == 0;
    if (!self->reaches || (!due && self->delta <= ADABCO_DELTA_MAX * safe)) {
        return INFINITY;
    }
    const double chord = adabco_leader_chord(context, self->leader);
    if (chord < INFINITY) {
        self->kept.gauge +=
            mean_weight(++self->kept.chords, CHORD_WEIGHT) * (1 / chord - self->kept.gauge);
    }
    return chord;
}

AdabcoStatus adabco_explorer_play(AdabcoContext *context, AdabcoExplorer *explorer, uint64_t round,
                                  const AdabcoConstants *constants, double delta, double chance,
                                  AdabcoQuery *query) {
    if (!(delta > 0 && delta < INFINITY && chance > 0 && chance <= 1)) {
        return adabco_fail(context, "cannot explore with radius %g and chance %g", delta, chance);
    }
    explorer->delta =
        explorer->reaches ? delta : lesser(delta, adabco_explorer_max_radius(explorer));
    const double safe = safe_radius(explorer);
    const bool corners = plays_corners(explorer);
    explorer->beyond = explorer->delta > safe && !corners;
    if (explorer->needs_corners && !corners) {
        explorer->kept.bias = NAN;
    }
    explorer->chance = chance;
    explorer->squared_length = NAN;
    ADABCO_TRY(adabco_metric_draw(context, explorer->metric, round));
    explorer->radius =
        lesser(explorer->delta, ADABCO_DELTA_MAX * test_chord(context, explorer, round, safe));
    query->x = adabco_leader_point(explorer->leader);
    query->y = explorer->y = adabco_leader_play(explorer->leader, explorer->radius);
    const AdabcoStatus status =
        explorer->certified ? bias_add(context, explorer, constants) : ADABCO_OK;
    explorer->price = NAN;
    return status;
}

double adabco_explorer_radius(const AdabcoExplorer *explorer) {
    return explorer->radius;
}

/* From y - x, since a structured metric never stores d. */
AdabcoStatus adabco_explorer_form(AdabcoContext *context, AdabcoExplorer *explorer,
                                  const AdabcoMatrix *matrix, double *value) {
    const size_t dim = context->body->dim;
    const double *x = adabco_leader_point(explorer->leader);
    const double scale = 1 / (explorer->radius * explorer->radius);
    if (!matrix || (adabco_matrix_is_structured(matrix) && !matrix->diagonal && !matrix->rank)) {
        if (isnan(explorer->squared_length)) {
            explorer->squared_length = adabco_metric_known_square(explorer->metric);
        }
        if (isnan(explorer->squared_length)) {
            explorer->squared_length = scale * adabco_squared_distance(dim, explorer->y, x);
        }
        *value = (matrix ? matrix->scale * matrix->identity : 1) * explorer->squared_length;
        return ADABCO_OK;
    }
    adabco_add_scaled(dim, explorer->y, -1, x, explorer->offset);
    ADABCO_TRY(adabco_matrix_apply(context, matrix, dim, explorer->offset, explorer->product));
    *value = scale * greater(0, adabco_dot(dim, explorer->offset, explorer->product));
    return ADABCO_OK;
}

double adabco_explorer_estimate(AdabcoExplorer *explorer, double residual) {
    const double weight = explorer->n * residual / explorer->radius;
    if (explorer->certificate) {
        adabco_certificate_add(explorer->certificate, explorer->metric,
                               adabco_leader_point(explorer->leader), weight / explorer->chance,
                               explorer->sigma / explorer->chance);
    }
    return weight;
}
