/* A body's operations against its own barrier, which says which points are inside and leads to the
 * extreme ones. */
#include "check/tester.h"
#include "domains/derived/newton.h"
#include "domains/sum_barrier.h"

#include <stdio.h>
#include <string.h>

enum { RANDOM_DIRECTIONS = 6, AXES = 4 };

/* Extreme points are sought to within this share of the body's width. */
static const double PATH_GAP = 1e-7;

/* The share of a length by which a point is put inside or outside the boundary. */
static const double MARGIN = 1e-6;

/* An operation that should be exact may miss by this share of the body's width. */
static const double LOOSENESS = 1e-4;

typedef struct {
    Tester tester;
    Newton newton;
    double *direction;
    double *extreme,
        *earlier; /* interior points near the maximum along this direction and the last */
    double *point, *offset;
} BodyTests;

/* Whether origin + step direction is interior. */
static bool is_inside(BodyTests *tests, const double *origin, double step,
                      const double *direction) {
    adabco_add_scaled(tests->tester.dim, origin, step, direction, tests->newton.trial);
    return adabco_barrier_load(tests->tester.context, tests->newton.barrier, tests->newton.trial) !=
           ADABCO_OUTSIDE;
}

/* Whether a point is in the closed body and satisfies its equalities. */
static bool is_member(BodyTests *tests, const double *point) {
    const AdabcoBody *body = tests->tester.body;
    double *along = tests->newton.step;
    adabco_add_scaled(body->dim, point, -1, body->center, tests->offset);
    memcpy(along, tests->offset, body->dim * sizeof *along);
    adabco_body_flatten(body, along);
    return sqrt(adabco_squared_distance(body->dim, along, tests->offset)) <=
               MARGIN * adabco_norm(body->dim, tests->offset) &&
           is_inside(tests, body->center, 1 - MARGIN, tests->offset);
}

/* Follows the central path as far as rounding allows. */
static AdabcoStatus find_extreme(BodyTests *tests, double width) {
    Newton *newton = &tests->newton;
    memcpy(tests->earlier, tests->extreme, newton->dim * sizeof(double));
    memcpy(newton->x, tests->tester.body->center, newton->dim * sizeof(double));
    newton->pull = tests->direction;
    newton->weight = 0.1 / width;
    newton->growth = 0;
    AdabcoStatus status = ADABCO_OK;
    while (status == ADABCO_OK && newton->weight * width * PATH_GAP < newton->barrier->traits.nu) {
        status = newton_advance(tests->tester.context, newton);
    }
    memcpy(tests->extreme, newton->x, newton->dim * sizeof(double));
    return status == ADABCO_BAD_INPUT ? status : ADABCO_OK;
}

static bool ends_at_boundary(BodyTests *tests, const double *origin, double step) {
    return isfinite(step) && is_inside(tests, origin, (1 - MARGIN) * step, tests->direction) &&
           !is_inside(tests, origin, (1 + MARGIN) * step, tests->direction);
}

/* Returns the chord. */
static double test_chords(BodyTests *tests, const double *origin) {
    Tester *tester = &tests->tester;
    double forward = NAN, backward = NAN;
    const double chord = adabco_body_chord(tester->context, origin, tests->direction);
    adabco_body_chords(tester->context, origin, tests->direction, &forward, &backward);
    tester->point = origin;
    tester_expect(tester, "chord", ends_at_boundary(tests, origin, chord),
                  "the chord %.9g does not end where the barrier's boundary is", chord);
    tester_expect(tester, "chord",
                  ends_at_boundary(tests, origin, forward) &&
                      ends_at_boundary(tests, origin, -backward),
                  "the chords %.9g and %.9g do not both end where the barrier's boundary is",
                  forward, backward);
    return chord;
}

static void test_gauge(BodyTests *tests, double chord) {
    Tester *tester = &tests->tester;
    tester->point = tests->point;
    for (int thirds = 2; thirds <= 4; thirds += 2) {
        adabco_add_scaled(tester->dim, tester->body->center, thirds * chord / 3, tests->direction,
                          tests->point);
        const double gauge = adabco_body_gauge(tester->context, tests->point);
        tester_expect(tester, "gauge", fabs(gauge - thirds / 3.0) <= MARGIN,
                      "the gauge is %.9g at %d/3 of the way to the boundary", gauge, thirds);
    }
}

static AdabcoStatus test_support(BodyTests *tests, double *rise) {
    Tester *tester = &tests->tester;
    const size_t dim = tester->dim;
    const double *direction = tests->direction;
    double bound = NAN, again = NAN, low = NAN, high = NAN;
    ADABCO_TRY(adabco_body_support(tester->context, direction, &again, NULL));
    ADABCO_TRY(adabco_body_support(tester->context, direction, &bound, tests->point));
    ADABCO_TRY(adabco_body_range(tester->context, (AdabcoSparseVector){dim, NULL, direction}, &low,
                                 &high));
    const double reached = adabco_dot(dim, direction, tests->extreme),
                 middle = adabco_dot(dim, direction, tester->body->center);
    *rise = reached - middle;
    tester->point = tests->extreme;
    tester_expect(tester, "support", bound >= reached,
                  "a point of the body reaches %.9g, above the bound %.9g", reached, bound);
    tester_expect(tester, "range", low <= middle && reached <= high,
                  "the values %.9g and %.9g are not both within %.9g and %.9g", middle, reached,
                  low, high);
    tester_expect(tester, "repeatability", bound == again,
                  "the same direction had the bounds %.17g and %.17g", again, bound);
    tester->point = tests->point;
    const double gap = bound - adabco_dot(dim, direction, tests->point);
    tester_expect(tester, "supporting point", is_member(tests, tests->point),
                  "it is not in the body");
    tester_expect(tester, "supporting point", gap <= LOOSENESS * *rise,
                  "it falls short of the bound by %.3g", gap);
    return ADABCO_OK;
}

static AdabcoStatus test_sizes(BodyTests *tests, double rise) {
    Tester *tester = &tests->tester;
    AdabcoContext *context = tester->context;
    const double *lower = NULL, *upper = NULL, *x = tester->point = tests->extreme;
    double farthest = NAN, farthest_l1 = NAN, diameter = NAN, radius = NAN, l1 = 0;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    ADABCO_TRY(adabco_body_farthest(context, tests->earlier, &farthest));
    ADABCO_TRY(adabco_body_farthest_l1(context, tests->earlier, &farthest_l1));
    ADABCO_TRY(adabco_body_diameter(context, &diameter));
    ADABCO_TRY(adabco_body_inner_radius(context, &radius));
    size_t stray = 0;
    for (size_t i = 0; i < tester->dim; i++) {
        stray =
            x[i] >= lower[i] - MARGIN * rise && x[i] <= upper[i] + MARGIN * rise ? stray : i + 1;
        l1 += fabs(x[i] - tests->earlier[i]);
    }
    const double apart = sqrt(adabco_squared_distance(tester->dim, x, tests->earlier));
    tester_expect(tester, "extent", stray == 0, "coordinate %zu of a point is beyond its limits",
                  stray);
    tester_expect(tester, "farthest", apart <= farthest,
                  "a point is %.9g away, above the bound %.9g", apart, farthest);
    tester_expect(tester, "farthest", l1 <= farthest_l1,
                  "a point is %.9g away in the l1 norm, above the bound %.9g", l1, farthest_l1);
    tester_expect(tester, "diameter", apart <= diameter,
                  "two points are %.9g apart, above the bound %.9g", apart, diameter);
    tester_expect(tester, "inner radius",
                  radius > 0 && is_inside(tests, tester->body->center, (1 - MARGIN) * radius,
                                          tests->direction),
                  "a ball of radius %.9g does not fit", radius);
    return ADABCO_OK;
}

/* The projection of z is the point x of the body for which no (z - x) . (y - x) is positive. */
static AdabcoStatus test_projection(BodyTests *tests, AdabcoProjector *projector, double chord) {
    Tester *tester = &tests->tester;
    const size_t dim = tester->dim;
    const double *center = tester->body->center, shrink = 0.8;
    double *x = tests->point, bound = NAN;
    adabco_add_scaled(dim, center, 2 * chord * shrink, tests->direction, x);
    ADABCO_TRY(adabco_project(tester->context, projector, shrink, x));
    for (size_t i = 0; i < dim; i++) {
        x[i] = center[i] + (x[i] - center[i]) / shrink;
    }
    tester->point = x;
    tester_expect(tester, "projection", is_member(tests, x),
                  "its result is not in the shrunken body");
    double *normal = tests->offset;
    adabco_add_scaled(dim, center, 2 * chord, tests->direction, normal);
    adabco_add_scaled(dim, normal, -1, x, normal);
    ADABCO_TRY(adabco_body_support(tester->context, normal, &bound, NULL));
    tester_expect(tester, "projection",
                  bound - adabco_dot(dim, normal, x) <=
                      LOOSENESS * (bound - adabco_dot(dim, normal, center)),
                  "another point is nearer");
    return ADABCO_OK;
}

static AdabcoStatus test_facets(BodyTests *tests, const AdabcoFacets *facets, double chord) {
    Tester *tester = &tests->tester;
    double *slacks = adabco_doubles(tester->context, facets->count);
    ADABCO_TRY(adabco_allocated(tester->context));
    tester->point = tests->point;
    for (int side = -1; side <= 1; side += 2) {
        adabco_add_scaled(tester->dim, tester->body->center, (1 + side * MARGIN) * chord,
                          tests->direction, tests->point);
        tester_expect(tester, "facets",
                      adabco_facets_slacks(tester->context, facets, tests->point, slacks) ==
                          (side < 0),
                      "they bound another set than the barrier does");
    }
    adabco_release(tester->context, slacks);
    return ADABCO_OK;
}

/* For a unit direction within the affine hull. */
static AdabcoStatus test_direction(BodyTests *tests, AdabcoProjector *projector,
                                   const AdabcoFacets *facets) {
    Tester *tester = &tests->tester;
    const double *center = tester->body->center;
    const double chord = test_chords(tests, center);
    double rise = NAN;
    tester->findings->points++;
    if (!(chord > 0 && isfinite(chord))) {
        return ADABCO_OK;
    }
    test_gauge(tests, chord);
    ADABCO_TRY(find_extreme(tests, chord));
    for (size_t i = 0; i < tester->dim; i++) {
        tests->point[i] = (tests->extreme[i] + tests->earlier[i]) / 2;
    }
    tester->point = tests->point;
    tester_expect(tester, "convexity", is_inside(tests, tests->point, 0, center),
                  "the middle of two points is outside");
    for (size_t i = 0; i < tester->dim; i++) {
        tests->point[i] = 0.1 * center[i] + 0.9 * tests->earlier[i];
    }
    test_chords(tests, tests->point);
    ADABCO_TRY(test_support(tests, &rise));
    ADABCO_TRY(test_sizes(tests, rise));
    ADABCO_TRY(test_projection(tests, projector, chord));
    return facets->count ? test_facets(tests, facets, chord) : ADABCO_OK;
}

/* A random direction, or then a coordinate's. False if the equalities fix that coordinate. */
static bool choose_direction(BodyTests *tests, size_t index) {
    Tester *tester = &tests->tester;
    if (index < RANDOM_DIRECTIONS) {
        tester_normals(tester, tests->direction);
        snprintf(tester->place, sizeof tester->place, "along a random direction");
    } else {
        const size_t axis = (index - RANDOM_DIRECTIONS) * (tester->dim - 1) / (AXES - 1);
        memset(tests->direction, 0, tester->dim * sizeof(double));
        tests->direction[axis] = 1;
        snprintf(tester->place, sizeof tester->place, "along coordinate %zu", axis + 1);
    }
    adabco_body_flatten(tester->body, tests->direction);
    const double length = adabco_norm(tester->dim, tests->direction);
    adabco_scale(tester->dim, 1 / length, tests->direction, tests->direction);
    return length > MARGIN;
}

AdabcoStatus check_body(Problem *problem, Findings *findings) {
    AdabcoContext *context = &problem->context;
    const AdabcoBody *body = context->body;
    BodyTests tests = {.direction = adabco_doubles(context, body->dim),
                       .extreme = adabco_doubles(context, body->dim),
                       .earlier = adabco_doubles(context, body->dim),
                       .point = adabco_doubles(context, body->dim),
                       .offset = adabco_doubles(context, body->dim)};
    Barrier *barrier = NULL;
    AdabcoProjector *projector = NULL;
    AdabcoFacets facets = {0};
    ADABCO_TRY(path_barrier_create(context, body, &barrier));
    ADABCO_TRY(newton_create(context, barrier, &tests.newton));
    ADABCO_TRY(adabco_projector_create(context, &projector));
    ADABCO_TRY(adabco_body_has_facets(body) ? adabco_body_facets(context, &facets) : ADABCO_OK);
    Tester *tester = &tests.tester;
    tester_start(tester, context, findings);
    tester->point = memcpy(tests.extreme, body->center, body->dim * sizeof(double));
    snprintf(tester->place, sizeof tester->place, "at the centre");
    const bool usable =
        tester_expect(tester, "centre", is_inside(&tests, body->center, 0, body->center),
                      "the barrier takes it to be outside");
    for (size_t k = 0; usable && k < RANDOM_DIRECTIONS + AXES; k++) {
        if (choose_direction(&tests, k)) {
            ADABCO_TRY(test_direction(&tests, projector, &facets));
            adabco_scale(body->dim, -1, tests.direction, tests.direction);
            ADABCO_TRY(test_direction(&tests, projector, &facets));
        }
    }
    return adabco_allocated(context);
}
