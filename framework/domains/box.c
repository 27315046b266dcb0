/* The box lower <= x <= upper. Where the two are equal the coordinate is fixed, and barriers work
 * on the box of the other coordinates, which is the body's one part. */
#include "domains/domain.h"
#include "domains/keys.h"
#include "domains/shape.h"
#include "linalg/blocks/hull.h"
#include "linalg/coordinates.h"
#include "linalg/rows.h"

typedef struct {
    uint64_t dim;
    AdabcoVector lower, upper;
} Box;

/* A box that is narrower than this share of its position has too few numbers inside it. */
static const double THINNEST = 1e-10;

ADABCO_KERNEL static double gauge(const AdabcoContext *context, const double *x) {
    const AdabcoBody *body = context->body;
    const double *center = body->center, *upper = body->upper;
    const size_t dim = body->dim;
    double largest = 0, poison = 0; /* a maximum would drop a NaN */
    if (body->uniform) {
        const double middle = center[0];
#pragma omp simd reduction(max : largest) reduction(+ : poison)
        for (size_t i = 0; i < dim; i++) {
            const double offset = fabs(x[i] - middle);
            largest = offset > largest ? offset : largest;
            poison += 0 * offset;
        }
        return largest / (upper[0] - middle) + poison;
    }
#pragma omp simd reduction(max : largest) reduction(+ : poison)
    for (size_t i = 0; i < dim; i++) {
        const double half = upper[i] - center[i];
        const double ratio = fabs(x[i] - center[i]) / (half > 0 ? half : INFINITY);
        largest = ratio > largest ? ratio : largest;
        poison += 0 * ratio;
    }
    return largest + poison;
}

/* In a fixed coordinate a direction holds at most rounding error. */
static inline bool moves(double direction, double lower, double upper) {
    return (direction != 0) & (lower < upper);
}

ADABCO_KERNEL static double chord(const AdabcoContext *context, const double *x,
                                  const double *direction) {
    const double *lower = context->body->lower, *upper = context->body->upper;
    const size_t dim = context->body->dim;
    double shortest = INFINITY;
#pragma omp simd reduction(min : shortest)
    for (size_t i = 0; i < dim; i++) {
        const double above = upper[i] - x[i], below = x[i] - lower[i];
        const double step = (direction[i] > 0 ? above : below) / fabs(direction[i]);
        const double limit = moves(direction[i], lower[i], upper[i]) ? step : INFINITY;
        shortest = limit < shortest ? limit : shortest;
    }
    return fmax(shortest, 0);
}

ADABCO_KERNEL static AdabcoStatus support(AdabcoContext *context, const double *direction,
                                          double *bound, double *point) {
    const double *lower = context->body->lower, *upper = context->body->upper;
    const size_t dim = context->body->dim;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        const double low = lower[i], high = upper[i];
        sum += direction[i] * (direction[i] > 0 ? high : low);
    }
    *bound = sum;
    if (point) {
#pragma omp simd
        for (size_t i = 0; i < dim; i++) {
            const double low = lower[i], high = upper[i];
            point[i] = direction[i] > 0 ? high : direction[i] < 0 ? low : (low + high) / 2;
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    *lower = context->body->lower;
    *upper = context->body->upper;
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    const AdabcoBody *body = context->body;
    *distance = farthest_corner(body->dim, body->lower, body->upper, point);
    return ADABCO_OK;
}

static const AdabcoBody *free_box(const AdabcoBody *body) {
    return body->parts ? body->parts->body : body;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    const AdabcoBody *body = free_box(context->body);
    *radius = INFINITY;
    for (size_t i = 0; i < (body->uniform ? 1 : body->dim); i++) {
        *radius = fmin(*radius, (body->upper[i] - body->lower[i]) / 2);
    }
    return ADABCO_OK;
}

static AdabcoStatus diameter(AdabcoContext *context, double *length) {
    return farthest(context, context->body->lower, length);
}

static inline double clamp_within(double value, double lower, double upper, double margin) {
    const double inset = margin * (upper - lower), low = lower + inset, high = upper - inset;
    const double raised = value < low ? low : value;
    return raised > high ? high : raised;
}

ADABCO_KERNEL static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector,
                                          double shrink, double *x) {
    (void)projector;
    const double *lower = context->body->lower, *upper = context->body->upper;
    const size_t dim = context->body->dim;
    const double margin = (1 - shrink) / 2;
    if (context->body->uniform) {
        const double low = lower[0], high = upper[0];
#pragma omp simd
        for (size_t i = 0; i < dim; i++) {
            x[i] = clamp_within(x[i], low, high, margin);
        }
        return ADABCO_OK;
    }
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        x[i] = clamp_within(x[i], lower[i], upper[i], margin);
    }
    return ADABCO_OK;
}

/* The upper limits, then the lower ones. */
static size_t read_facet(void *source, size_t row, size_t *columns, double *values) {
    const AdabcoCoordinates *coordinates = source;
    columns[0] = coordinates_index(*coordinates, row % coordinates->count);
    values[0] = row < coordinates->count ? 1 : -1;
    return 1;
}

static AdabcoStatus list_facets(AdabcoContext *context, AdabcoFacets *facets) {
    const AdabcoBody *body = free_box(context->body);
    const size_t dim = body->dim;
    AdabcoCoordinates coordinates = context->body->parts ? context->body->parts->coordinates
                                                         : (AdabcoCoordinates){.count = dim};
    double *bounds = adabco_doubles(context, 2 * dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(dim, 1, body->upper, bounds);
    adabco_scale(dim, -1, body->lower, bounds + dim);
    AdabcoRows *rows = NULL;
    ADABCO_TRY(rows_create(context, 2 * dim, context->body->dim, read_facet, &coordinates, &rows));
    *facets = (AdabcoFacets){2 * dim, rows, bounds};
    return ADABCO_OK;
}

static AdabcoStatus range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high) {
    ScaledNorms norms;
    ADABCO_TRY(scaled_norms(context, vector, &norms));
    *low = norms.middle - norms.sum;
    *high = norms.middle + norms.sum;
    return ADABCO_OK;
}

typedef struct {
    const AdabcoBody *body;
    const double *x, *direction;
} Line;

ADABCO_KERNEL static AdabcoPair range_chords(const void *arguments, size_t first, size_t count) {
    const Line *line = arguments;
    const size_t at = line->body->uniform ? 0 : first; /* equal limits stay in cache */
    const double *lower = line->body->lower + at, *upper = line->body->upper + at;
    const double *x = line->x + first, *direction = line->direction + first;
    double ahead = INFINITY, behind = INFINITY;
#pragma omp simd reduction(min : ahead, behind)
    for (size_t i = 0; i < count; i++) {
        /* Extrema, since a branch on the direction's sign could not be predicted. */
        const double inverse = 1 / direction[i];
        const double to_upper = (upper[i] - x[i]) * inverse, to_lower = (lower[i] - x[i]) * inverse;
        const double along = to_upper > to_lower ? to_upper : to_lower;
        const double against = -(to_lower < to_upper ? to_lower : to_upper);
        const double along_limit = moves(direction[i], lower[i], upper[i]) ? along : INFINITY;
        const double against_limit = moves(direction[i], lower[i], upper[i]) ? against : INFINITY;
        ahead = along_limit < ahead ? along_limit : ahead;
        behind = against_limit < behind ? against_limit : behind;
    }
    return (AdabcoPair){ahead, behind};
}

static void chords(const AdabcoContext *context, const double *x, const double *direction,
                   double *forward, double *backward) {
    const Line line = {context->body, x, direction};
    const AdabcoPair pair =
        adabco_parallel_pair(context->body->dim, range_chords, &line, ADABCO_JOIN_LEAST);
    *forward = fmax(pair.first, 0);
    *backward = fmax(pair.second, 0);
}

static void project_weighted(const AdabcoBody *body, const double *weights, double *x) {
    (void)weights;
    for (size_t i = 0; i < body->dim; i++) {
        x[i] = fmin(fmax(x[i], body->lower[i]), body->upper[i]);
    }
}

static const AdabcoBodyOperations operations = {.project_weighted = project_weighted,
                                                .chords = chords,
                                                .range = range,
                                                .gauge = gauge,
                                                .chord = chord,
                                                .support = support,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = diameter,
                                                .project = project,
                                                .facets = list_facets};

static AdabcoStatus check_limits(AdabcoContext *context, size_t index, double lower, double upper) {
    if (lower > upper) {
        return adabco_reject(
            context,
            "domain.lower must not be above domain.upper, but coordinate %zu has %g "
            "and %g, so the box is empty",
            index + 1, lower, upper);
    }
    if (lower < upper &&
        upper - lower < fmax(THINNEST * fmax(fabs(lower), fabs(upper)), SHORTEST_LENGTH)) {
        return adabco_reject(
            context,
            "domain.lower and domain.upper: the box is too thin for double "
            "precision in coordinate %zu, from %.17g to %.17g; make them equal to fix it",
            index + 1, lower, upper);
    }
    return ADABCO_OK;
}

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    Box *box = state;
    const AdabcoVector lower = box->lower, upper = box->upper;
    const SizedKey keys[] = {{"lower", lower.count}, {"upper", upper.count}};
    ADABCO_TRY(settle_dim(context, keys, 2, default_dim, &box->dim));
    for (size_t i = 0; i < lower.count || i < upper.count; i++) {
        ADABCO_TRY(check_limits(context, i, lower.values[lower.count > 1 ? i : 0],
                                upper.values[upper.count > 1 ? i : 0]));
    }
    *size = (AdabcoDomainSize){.dim = box->dim};
    return ADABCO_OK;
}

extern const AdabcoDomain box_domain;

static AdabcoStatus fix_coordinates(AdabcoContext *context, size_t free_count, AdabcoBody *body) {
    if (free_count == 0) {
        return adabco_reject(context, "domain.lower equals domain.upper in every coordinate, so "
                                      "the box is flat: a single point");
    }
    size_t *indices = adabco_allocate(context, free_count, sizeof *indices);
    double *limits = adabco_doubles(context, 2 * free_count);
    AdabcoPart *part = adabco_allocate(context, 1, sizeof *part);
    AdabcoBoundDomain *domain = NULL;
    ADABCO_TRY(domain_allocate(context, &box_domain, &domain));
    for (size_t i = 0, k = 0; i < body->dim; i++) {
        if (body->lower[i] < body->upper[i]) {
            indices[k++] = i;
        }
    }
    part->coordinates = (AdabcoCoordinates){.count = free_count, .indices = indices};
    *(Box *)domain->state = (Box){
        free_count,
        {free_count, coordinates_gather(part->coordinates, body->lower, limits)},
        {free_count, coordinates_gather(part->coordinates, body->upper, limits + free_count)}};
    ADABCO_TRY(adabco_domain_measure(context, domain, 0, &(AdabcoDomainSize){0}));
    ADABCO_TRY(adabco_domain_build(context, domain, &part->body));
    body->parts = part;
    body->part_count = 1;
    return block_hull_create(context, body->dim, part, 1, &body->hull);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    const Box *box = state;
    const size_t dim = box->dim;
    const double *lower = whole_vector(context, box->lower, dim);
    const double *upper = whole_vector(context, box->upper, dim);
    double *center = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    bool uniform = true;
    size_t free_count = 0;
    for (size_t i = 0; i < dim; i++) {
        free_count += lower[i] < upper[i];
        uniform = uniform && lower[i] == lower[0] && upper[i] == upper[0];
        if (lower[i] != -upper[i]) { /* leaves the pages of a zero centre untouched */
            center[i] = (lower[i] + upper[i]) / 2;
        }
    }
    *body = (AdabcoBody){.shape = ADABCO_BOX,
                         .dim = dim,
                         .intrinsic_dim = dim,
                         .center = center,
                         .lower = lower,
                         .upper = upper,
                         .uniform = uniform,
                         .operations = &operations};
    return free_count < dim ? fix_coordinates(context, free_count, body) : ADABCO_OK;
}

static const AdabcoParameter parameters[] = {
    DIM_PARAMETER(Box),
    {"lower", ADABCO_VECTOR, offsetof(Box, lower), "-1", POSITION_RANGE, NULL,
     "the lower limit of every coordinate, or a list of them"},
    {"upper", ADABCO_VECTOR, offsetof(Box, upper), "1", POSITION_RANGE, NULL,
     "the upper limit of every coordinate, or a list of them; one that equals the lower limit "
     "fixes its coordinate"},
    {0}};

const AdabcoDomain box_domain = {.module = {.name = "box",
                                            .summary = "the points with lower <= x <= upper",
                                            .parameters = parameters,
                                            .state_size = sizeof(Box),
                                            .stateless = true},
                                 .measure = measure,
                                 .create = create};
