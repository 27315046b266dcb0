/* On a product the barrier is a sum over the parts, and so is the whole objective if its curvature
 * is diagonal. Each part then has a leader of its own, which works as it would on that body alone.
 * They share only the draw's normalisation, the radius and the feedback. */
#include "geometry/leader.h"

#include "domains/sum_barrier.h"
#include "linalg/blocks/factor.h"
#include "linalg/matrix.h"

#include <string.h>

bool product_leader_serves(const AdabcoContext *context, const Objective *objective,
                           const FactorRequest *request, const AdabcoLeaderOptions *options) {
    const AdabcoBody *body = context->body;
    if (!barrier_as_sum(objective->barrier) || body->intersects ||
        body->parts->coordinates.indices || !matrix_is_diagonal(&objective->curvature.total)) {
        return false;
    }
    const FactorRequest whole = metric_request(context, *request, &options->metric);
    return !whole.spectrum && (!whole.traced || adabco_matrix_is_structured(whole.traced)) &&
           factor_would_have_costly_block(&whole);
}

/* Constants whose curvature is a part's block of a diagonal matrix, which goes in `block`. */
static AdabcoConstants part_constants(const Curvature *curvature, AdabcoMatrix matrix,
                                      const AdabcoPart *part, AdabcoMatrix *block) {
    matrix.fixed = curvature->total.fixed;
    *block = block_of_diagonal(&matrix, part->coordinates);
    return (AdabcoConstants){
        .declared = ADABCO_CURVATURE, .varying = ADABCO_CURVATURE, .curvature_matrix = block};
}

static void gather(AdabcoLeader *self) {
    Objective *whole = &self->objective;
    for (size_t k = 0; k < whole->metric->part_count; k++) {
        const Objective *own = &self->parts[k]->objective;
        const size_t first = whole->metric->parts[k].first;
        memcpy(whole->x + first, own->x, own->dim * sizeof(double));
        memcpy(whole->linear + first, own->linear, own->dim * sizeof(double));
    }
}

/* The parts are saved as leaders in their own right. */
static AdabcoStatus visit(AdabcoContext *context, void *object, AdabcoSnapshot *snapshot) {
    (void)context;
    Objective *objective = &((AdabcoLeader *)object)->objective;
    adabco_keep(snapshot, objective->x, objective->dim * sizeof(double));
    adabco_keep(snapshot, objective->linear, objective->dim * sizeof(double));
    return ADABCO_OK;
}

static AdabcoStatus create_part(AdabcoContext *context, AdabcoGeometry *geometry,
                                AdabcoLeaderOptions options, AdabcoLeader *self, size_t k) {
    const AdabcoPart *part = &context->body->parts[k];
    const Curvature *curvature = &self->objective.curvature;
    AdabcoMatrix block, traced;
    const AdabcoConstants constants = part_constants(curvature, curvature->total, part, &block);
    options.curvature = curvature->form == CURVATURE_NONE ? NULL : &constants;
    options.start = options.start ? options.start + part->coordinates.first : NULL;
    if (options.metric.traced) {
        traced = block_of_diagonal(options.metric.traced, part->coordinates);
        options.metric.traced = &traced;
    }
    Barrier *barrier = &barrier_as_sum(self->objective.barrier)->parts[k];
    const AdabcoBody *whole = adabco_body_select(context, part->body);
    const AdabcoStatus status =
        leader_create(context, geometry, barrier, &options, &self->parts[k]);
    adabco_body_select(context, whole);
    return status;
}

AdabcoStatus product_leader_start(AdabcoContext *context, AdabcoGeometry *geometry,
                                  FactorRequest request, const AdabcoLeaderOptions *options,
                                  AdabcoLeader *leader) {
    const size_t count = context->body->part_count;
    leader->parts = adabco_allocate(context, count, sizeof(AdabcoLeader *));
    Factor **factors = adabco_allocate(context, count, sizeof(Factor *));
    MetricPart *metrics = adabco_allocate(context, count, sizeof *metrics);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < count; k++) {
        ADABCO_TRY(create_part(context, geometry, *options, leader, k));
        metrics[k] = (MetricPart){.metric = leader->parts[k]->objective.metric,
                                  .first = context->body->parts[k].coordinates.first};
        factors[k] = metrics[k].metric->factor;
    }
    request.blocks = factors;
    ADABCO_TRY(metric_create(context, request, &options->metric, &leader->objective.metric));
    AdabcoMetric *metric = leader->objective.metric;
    metric->parts = metrics;
    metric->part_count = count;
    adabco_metric_set_directions(metric, metric->directions);
    gather(leader);
    return geometry_add_part(context, geometry, (GeometryPart){.object = leader, .visit = visit});
}

AdabcoStatus product_leader_prepare(AdabcoContext *context, AdabcoLeader *leader, double eta) {
    const AdabcoBody *whole = context->body;
    const Curvature *curvature = &leader->objective.curvature;
    AdabcoStatus status = ADABCO_OK;
    for (size_t k = 0; status == ADABCO_OK && k < whole->part_count; k++) {
        AdabcoMatrix block;
        const AdabcoConstants constants =
            part_constants(curvature, curvature->latest, &whole->parts[k], &block);
        adabco_body_select(context, whole->parts[k].body);
        status = adabco_leader_prepare(context, leader->parts[k], leader->objective.metric->round,
                                       eta, block.scale != 0 ? &constants : NULL);
        leader->max_radius = fmin(leader->max_radius, leader->parts[k]->max_radius);
    }
    adabco_body_select(context, whole);
    return status;
}

double product_leader_chord(const AdabcoContext *context, const AdabcoLeader *leader) {
    const AdabcoMetric *metric = leader->objective.metric;
    AdabcoContext on_part = *context;
    double chord = INFINITY;
    for (size_t k = 0; k < metric->part_count; k++) {
        on_part.body = context->body->parts[k].body;
        chord =
            fmin(chord, adabco_leader_chord(&on_part, leader->parts[k]) / metric->parts[k].share);
    }
    return chord;
}

AdabcoStatus product_leader_update(AdabcoContext *context, AdabcoLeader *leader, bool along_draw,
                                   const double *vector, double weight, double eta) {
    const AdabcoBody *whole = context->body;
    AdabcoMetric *metric = leader->objective.metric;
    AdabcoStatus status = ADABCO_OK;
    for (size_t k = 0; status == ADABCO_OK && k < whole->part_count; k++) {
        const MetricPart *part = &metric->parts[k];
        AdabcoLeader *own = leader->parts[k];
        own->delta = metric->drawn ? part->share * leader->delta : leader->delta;
        adabco_body_select(context, whole->parts[k].body);
        status = along_draw ? adabco_leader_update(context, own, part->share * weight, eta)
                            : leader_update_vector(
                                  context, own, vector ? vector + part->first : NULL, weight, eta);
    }
    adabco_body_select(context, whole);
    metric->drawn = false;
    gather(leader);
    return status;
}

AdabcoStatus product_leader_sum(AdabcoContext *context, const AdabcoLeader *leader,
                                LeaderMeasure *measure, double *sum) {
    const AdabcoBody *whole = context->body;
    AdabcoStatus status = ADABCO_OK;
    *sum = 0;
    for (size_t k = 0; status == ADABCO_OK && k < whole->part_count; k++) {
        double value = 0;
        adabco_body_select(context, whole->parts[k].body);
        status = measure(context, leader->parts[k], &value);
        *sum += value;
    }
    adabco_body_select(context, whole);
    return status;
}
