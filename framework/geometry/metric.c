#include "geometry/metric.h"

#include "core/clock.h"
#include "core/sizes.h"
#include "linalg/matrix.h"

#include <adabco/body.h>
#include <adabco/kernel.h>
#include <string.h>

enum { SHORTEST_BLOCK = 4, MOST_BLOCK_NUMBERS = 1 << 23 };

static AdabcoStatus reserve_block(AdabcoContext *context, AdabcoMetric *metric, size_t capacity) {
    adabco_release(context, metric->steps);
    adabco_release(context, metric->duals);
    metric->capacity = capacity;
    metric->steps = adabco_doubles(context, capacity * metric->factor->dim);
    metric->duals = adabco_doubles(context, capacity * metric->factor->dim);
    return adabco_allocated(context);
}

FactorRequest metric_request(const AdabcoContext *context, FactorRequest request,
                             const AdabcoMetricOptions *options) {
    request.dim = context->body->dim;
    request.hull = context->body->hull;
    request.traced = options ? options->traced : NULL;
    request.spectrum = options && (options->spectrum || options->directions == ADABCO_AXES);
    return request;
}

AdabcoStatus metric_create(AdabcoContext *context, FactorRequest request,
                           const AdabcoMetricOptions *options, AdabcoMetric **metric) {
    const AdabcoMetricOptions chosen = options ? *options : (AdabcoMetricOptions){0};
    AdabcoMetric *self = *metric = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    request = metric_request(context, request, options);
    ADABCO_TRY(factor_create(context, &request, &self->factor));
    adabco_metric_set_directions(self, chosen.directions);
    adabco_random_start(&self->random, context->seed, context->replicate,
                        chosen.stream ? chosen.stream : "directions");
    self->spectrum = adabco_doubles(context, self->factor->operations->spectrum ? request.dim : 0);
    return reserve_block(context, self, 1);
}

AdabcoStatus adabco_metric_create(AdabcoContext *context, const AdabcoMatrix *terms, size_t count,
                                  const AdabcoMetricOptions *options, AdabcoMetric **metric) {
    const FactorRequest request = {.terms = terms, .count = count};
    ADABCO_TRY(metric_create(context, request, options, metric));
    return adabco_metric_factor(context, *metric, terms, count);
}

AdabcoStatus metric_use_blocks(AdabcoContext *context, AdabcoMetric *metric,
                               const AdabcoRows *rows) {
    const size_t count = rows ? adabco_rows_count(rows) : 0;
    const size_t longest = count > metric->factor->dim ? count : metric->factor->dim;
    const size_t capacity =
        metric->factor->best_block
            ? metric->factor->best_block
            : smaller(PANEL_WIDTH, SHORTEST_BLOCK + MOST_BLOCK_NUMBERS / (longest + 1));
    metric->rows = rows;
    metric->spare = adabco_doubles(
        context, rows && metric->factor->operations->update ? capacity * metric->factor->dim : 0);
    metric->block_products = adabco_doubles(context, capacity * count);
    return reserve_block(context, metric, capacity);
}

void metric_settle(AdabcoMetric *metric) {
    Postponed *due = &metric->postponed;
    if (due->x) {
        *due->addition.paid += metric->factor->operations->fused->accumulate(
            metric->factor, due->addition.weight, due->addition.ridge, due->x, due->origin,
            due->addition.sum);
        due->x = NULL;
    }
}

void metric_discard_draws(AdabcoMetric *metric) {
    metric_settle(metric);
    if (metric->round > metric->kept.factor_round) {
        metric->kept.last_life = metric->round - metric->kept.factor_round;
    }
    metric->kept.factor_round = metric->round;
    metric->kept.block_length = 0;
    metric->drawn = false;
}

AdabcoStatus adabco_metric_factor(AdabcoContext *context, AdabcoMetric *metric,
                                  const AdabcoMatrix *terms, size_t count) {
    Factor *factor = metric->factor;
    metric_discard_draws(metric);
    if (factor->cheap) {
        return factor->operations->compute(context, factor, terms, count);
    }
    metric->latest.weights = NULL;
    const double start = clock_seconds();
    const AdabcoStatus status = factor->operations->compute(context, factor, terms, count);
    metric->seconds += clock_seconds() - start;
    metric->kept.factorizations++;
    return status;
}

bool metric_update_rows(const AdabcoContext *context, AdabcoMetric *metric,
                        const RowChanges *changes) {
    Factor *factor = metric->factor;
    metric_discard_draws(metric);
    metric->latest = *changes;
    const double start = clock_seconds();
    const bool done = factor->operations->update(context, factor, metric->rows, changes->count,
                                                 changes->indices, changes->changes);
    metric->seconds += clock_seconds() - start;
    return done;
}

bool metric_block_is_spent(const AdabcoMetric *metric) {
    return metric->kept.drawn_until >= metric->kept.block_start + metric->kept.block_length ||
           metric->kept.block_length == 0;
}

void adabco_metric_solve(const AdabcoContext *context, AdabcoMetric *metric, const double *b,
                         double *x) {
    metric->factor->operations->solve(context, metric->factor, b, x);
}

AdabcoStatus adabco_metric_trace(AdabcoContext *context, AdabcoMetric *metric,
                                 const AdabcoMatrix *matrix, double *trace) {
    return metric->factor->operations->trace(context, metric->factor, matrix, trace);
}

const double *metric_spectrum(AdabcoMetric *metric) {
    const Factor *factor = metric->factor;
    if (!factor->operations->spectrum) {
        return NULL;
    }
    factor->operations->spectrum(factor, metric->spectrum);
    return metric->spectrum;
}

double adabco_metric_root_trace(AdabcoMetric *metric) {
    const Factor *factor = metric->factor;
    return factor->operations->root_trace ? factor->operations->root_trace(factor) : NAN;
}

bool adabco_metric_is_diagonal(const AdabcoMetric *metric) {
    return metric->factor->diagonal;
}

bool adabco_metric_is_structured(const AdabcoMetric *metric) {
    return metric->factor->operations->fused != NULL;
}

static double longest_draw(const AdabcoMetric *metric) {
    const Factor *factor = metric->factor;
    if (metric->directions == ADABCO_SIGNS) {
        return sqrt((double)(factor->dim + factor->further_entries) / (double)factor_order(factor));
    }
    return metric->directions == ADABCO_GAUSSIAN ? INFINITY : 1;
}

void adabco_metric_set_directions(AdabcoMetric *metric, AdabcoDirections directions) {
    metric->directions = directions;
    metric->factor->unnormalized = directions == ADABCO_SIGNS || directions == ADABCO_GAUSSIAN;
    metric->longest_draw = longest_draw(metric);
    for (size_t k = 0; k < metric->part_count; k++) {
        adabco_metric_set_directions(metric->parts[k].metric,
                                     directions == ADABCO_SIGNS ? ADABCO_SIGNS : ADABCO_GAUSSIAN);
    }
}

static size_t choose_axis(AdabcoMetric *metric, uint64_t index, double *sign) {
    const double choices = 2 * (double)factor_order(metric->factor);
    const size_t choice = (size_t)(adabco_uniform(&metric->random, index) * choices);
    *sign = choice % 2 ? -1 : 1;
    return choice / 2;
}

static RandomEntries *entries_of(const AdabcoMetric *metric) {
    return metric->directions == ADABCO_SIGNS ? adabco_signs : adabco_normals;
}

static void make_axes(const AdabcoContext *context, AdabcoMetric *metric) {
    Factor *factor = metric->factor;
    const size_t dim = factor->dim;
    for (size_t k = 0; k < metric->kept.block_length; k++) {
        double sign = 0, *step = metric->steps + k * dim, *dual = metric->duals + k * dim;
        const size_t axis = choose_axis(metric, metric->kept.block_start + k, &sign);
        factor->operations->axis(context, factor, axis, step, dual);
        adabco_scale(dim, sign, step, step);
        adabco_scale(dim, sign, dual, dual);
    }
}

/* An updated factor has no F^-T, but F^-T u = A F u, and the products by the rows are known. */
static void make_duals(const AdabcoContext *context, AdabcoMetric *metric) {
    const size_t dim = metric->factor->dim, count = metric->kept.block_length;
    const RowChanges *latest = &metric->latest;
    memset(metric->duals, 0, count * dim * sizeof(double));
    rows_add_weighted(metric->rows, latest->weights, count, metric->block_products, metric->duals);
    adabco_sum_over_ranks(context, metric->duals, count * dim);
    if (latest->rest->scale > 0) {
        matrix_multiply(context, latest->rest, 1, dim, count, metric->steps, metric->spare);
        adabco_add_scaled(count * dim, metric->duals, 1, metric->spare, metric->duals);
    }
    for (size_t k = 0; k < count; k++) {
        hull_flatten(metric->factor->hull, dim, metric->duals + k * dim);
    }
}

/* A stream remembers its latest numbers, so each range takes a copy. */
static double draw_entries(const void *arguments, size_t range, size_t first, size_t count) {
    (void)range;
    const AdabcoMetric *metric = arguments;
    AdabcoRandom random = metric->random;
    metric->factor->entries(&random, metric->kept.block_start * metric->factor->dim + first, count,
                            metric->steps + first);
    return 0;
}

/* It is always made whole: a product's last bits depend on its width. */
AdabcoStatus metric_reload_block(AdabcoContext *context, AdabcoMetric *metric) {
    Factor *factor = metric->factor;
    const size_t count = metric->kept.block_length;
    if (count == 0) {
        return ADABCO_OK;
    }
    if (metric->directions == ADABCO_AXES) {
        make_axes(context, metric);
    } else {
        factor->entries = entries_of(metric);
        factor->first_draw = metric->kept.block_start;
        if (factor->dim >= ADABCO_SHORTEST_SPLIT) {
            adabco_parallel_sum(count * factor->dim, draw_entries, metric);
        } else {
            factor->entries(&metric->random, metric->kept.block_start * factor->dim,
                            count * factor->dim, metric->steps);
        }
        ADABCO_TRY(
            factor->operations->sample(context, factor, count, metric->steps, metric->duals));
    }
    if (metric->rows) {
        rows_apply_block(context, metric->rows, count, metric->steps, metric->block_products);
    }
    if (metric->latest.weights) {
        make_duals(context, metric);
    }
    return ADABCO_OK;
}

/* A long block multiplies faster, but what is left of it is lost with the factor. */
static size_t block_length(const AdabcoContext *context, const AdabcoMetric *metric) {
    const uint64_t age = metric->round - metric->kept.factor_round;
    const uint64_t life = age > metric->kept.last_life ? age : metric->kept.last_life;
    const size_t length = metric->kept.chosen_length ? metric->kept.chosen_length
                          : life < SHORTEST_BLOCK    ? life + 1
                                                     : SHORTEST_BLOCK * (1 + life / 16);
    const uint64_t left = context->rounds > metric->round ? context->rounds - metric->round : 0;
    return smaller(smaller(length, metric->capacity), left + 1);
}

static AdabcoStatus draw_from_block(AdabcoContext *context, AdabcoMetric *metric, uint64_t index) {
    if (index - metric->kept.block_start >= metric->kept.block_length) {
        metric->kept.block_start = index;
        metric->kept.block_length = block_length(context, metric);
        ADABCO_TRY(metric_reload_block(context, metric));
    }
    metric->kept.drawn_until = index + 1;
    const size_t place = index - metric->kept.block_start;
    metric->step = metric->steps + place * metric->factor->dim;
    metric->dual = metric->duals + place * metric->factor->dim;
    if (metric->rows) {
        metric->products = metric->block_products + place * adabco_rows_count(metric->rows);
    }
    return ADABCO_OK;
}

/* A part's u is z / sqrt(its order), and step . dual is |u|^2. */
static AdabcoStatus draw_from_parts(AdabcoContext *context, AdabcoMetric *metric, uint64_t index) {
    MetricPart *const end = metric->parts + metric->part_count;
    const bool normalized = !metric->factor->unnormalized;
    double squares = normalized ? 0 : (double)factor_order(metric->factor);
    for (MetricPart *part = metric->parts; part < end; part++) {
        AdabcoMetric *own = part->metric;
        ADABCO_TRY(adabco_metric_draw(context, own, index + part->first * DRAW_SPACING));
        const double *step = adabco_metric_direction(own), *dual = adabco_metric_dual(own);
        if (normalized) {
            squares += (double)factor_order(own->factor) * adabco_dot(own->factor->dim, step, dual);
        }
    }
    for (MetricPart *part = metric->parts; part < end; part++) {
        const AdabcoMetric *own = part->metric;
        part->share = sqrt((double)factor_order(own->factor) / squares);
        adabco_scale(own->factor->dim, part->share, own->step, metric->steps + part->first);
        adabco_scale(own->factor->dim, part->share, own->dual, metric->duals + part->first);
    }
    metric->step = metric->steps;
    metric->dual = metric->duals;
    return ADABCO_OK;
}

AdabcoStatus adabco_metric_draw(AdabcoContext *context, AdabcoMetric *metric, uint64_t index) {
    Factor *factor = metric->factor;
    const FusedOperations *fused = factor->operations->fused;
    metric->drawn = true;
    if (!fused) {
        return metric->parts ? draw_from_parts(context, metric, index)
                             : draw_from_block(context, metric, index);
    }
    metric_settle(metric);
    metric->step = metric->dual = NULL;
    if (metric->directions == ADABCO_AXES) {
        double sign = 0;
        const size_t axis = choose_axis(metric, index, &sign);
        fused->draw_axis(factor, axis, sign);
    } else {
        fused->draw(factor, entries_of(metric), &metric->random, index * factor->dim);
    }
    return ADABCO_OK;
}

const double *adabco_metric_direction(AdabcoMetric *metric) {
    if (!metric->step && metric->drawn) {
        metric->factor->operations->fused->step(metric->factor, NULL, 1, metric->steps);
        metric->step = metric->steps;
    }
    return metric->step;
}

const double *adabco_metric_dual(AdabcoMetric *metric) {
    if (!metric->dual && metric->drawn) {
        metric->factor->operations->fused->dual(metric->factor, metric->duals);
        metric->dual = metric->duals;
    }
    return metric->dual;
}

void adabco_metric_step(AdabcoMetric *metric, const double *x, double delta, double *y) {
    Factor *factor = metric->factor;
    if (factor->operations->fused) {
        factor->operations->fused->step(factor, x, delta, y);
    } else {
        adabco_add_scaled(factor->dim, x, delta, metric->step, y);
    }
}
