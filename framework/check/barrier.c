/* Tests the barrier at points on rays from the centre to the boundary. */
#include "check/point_tests.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum { RAYS = 6, SAMPLED_RAYS = 2, SAMPLED_STOPS = 3, RANDOM_LINES = 2 };

/* The share of a ray that is still ahead. */
static const double GAPS[] = {0.5, 0.1, 1e-3, 1e-5, 1e-7, 1e-9};

/* With more rounding error than this, differences say nothing. */
static const double MOST_NOISE = 1e-3;

static bool all_finite(size_t count, const double *numbers) {
    return isfinite(adabco_sum(count, numbers));
}

static AdabcoStatus test_outputs(PointTests *tests, bool *usable) {
    Tester *tester = &tests->tester;
    const Local *here = &tests->here;
    const AdabcoMatrix *hessian = &here->hessian;
    *usable = tester_expect(tester, "outputs", isfinite(here->value),
                            "the value is unwritten or not finite") &&
              tester_expect(tester, "outputs", all_finite(tester->dim, here->gradient),
                            "part of the gradient is unwritten or not finite") &&
              tester_expect(tester, "outputs", hessian->scale != 0,
                            "the Hessian's `scale` is unwritten") &&
              tester_expect(tester, "outputs",
                            (!hessian->rank || (hessian->vectors && hessian->weights)) &&
                                (!hessian->rows || hessian->row_weights),
                            "the Hessian's `vectors`, `weights` or `row_weights` is unwritten");
    if (*usable) {
        tester_direction(tester, tests->vector);
        ADABCO_TRY(
            adabco_matrix_apply(tester->context, hessian, tester->dim, tests->vector, tests->work));
        *usable = tester_expect(tester, "outputs", all_finite(tester->dim, tests->work),
                                "part of the Hessian is not finite");
    }
    return ADABCO_OK;
}

/* The squared length of a vector with the given sizes of entries and random signs. Rounding errors
 * have such signs, and so do not enjoy the cancellation that the vector itself may. */
static AdabcoStatus scrambled_form(PointTests *tests, const double *sizes, double *form) {
    Tester *tester = &tests->tester;
    *form = 0;
    for (int draw = 0; draw < 3; draw++) {
        double drawn = 0;
        tester_normals(tester, tests->vector);
        for (size_t i = 0; i < tester->dim; i++) {
            tests->vector[i] *= sizes[i];
        }
        ADABCO_TRY(tester_form(tester, &tests->here.hessian, tests->vector, tests->work, &drawn));
        *form = fmax(*form, fabs(drawn));
    }
    return ADABCO_OK;
}

static AdabcoStatus draw_line(PointTests *tests) {
    Factor *factor = tests->here.factor;
    tester_normals(&tests->tester, tests->direction);
    return factor->operations->sample(tests->tester.context, factor, 1, tests->direction,
                                      tests->dual);
}

static AdabcoStatus estimate_noise(PointTests *tests, double gap) {
    const Local *here = &tests->here;
    double point = 0, matrix = 0;
    ADABCO_TRY(scrambled_form(tests, here->x, &point));
    for (int draw = 0; draw < 2; draw++) {
        double drawn = 0;
        ADABCO_TRY(draw_line(tests));
        ADABCO_TRY(scrambled_form(tests, tests->direction, &drawn));
        matrix = fmax(matrix, drawn);
    }
    const double size = sqrt((double)tests->tester.dim);
    tests->matrix_noise = 30 * DBL_EPSILON * size * matrix;
    tests->noise = 1e-11 + 30 * DBL_EPSILON * (sqrt(point) + size / gap) + tests->matrix_noise;
    if (tests->barrier->traits.approximate) {
        tests->sampling = isnan(here->sampling_error) ? 0.5 : 0.1 + 3 * here->sampling_error;
    }
    return ADABCO_OK;
}

static AdabcoStatus test_line(PointTests *tests, bool *fits) {
    Tester *tester = &tests->tester;
    const double *x = tests->here.x;
    adabco_scale(tester->dim, -1, tests->direction, tests->vector);
    const double chord = fmin(adabco_body_chord(tester->context, x, tests->direction),
                              adabco_body_chord(tester->context, x, tests->vector));
    tester_expect(tester, "Dikin ellipsoid",
                  chord >= 1 - RESOLUTION - tests->noise - tests->sampling,
                  "the boundary is at distance %.6g in the Hessian's norm, below 1", chord);
    *fits = chord > 0.2;
    return *fits ? test_along_line(tests) : ADABCO_OK;
}

/* The length of H h - dual for one description of the Hessian. */
static AdabcoStatus product_error(PointTests *tests, const AdabcoMatrix *hessian, double *error) {
    Tester *tester = &tests->tester;
    ADABCO_TRY(adabco_matrix_apply(tester->context, hessian, tester->dim, tests->direction,
                                   tests->vector));
    adabco_add_scaled(tester->dim, tests->vector, -1, tests->dual, tests->vector);
    adabco_body_flatten(tester->body, tests->vector);
    *error = point_dual_length(tests, tests->vector);
    return ADABCO_OK;
}

/* A factor reads the upper triangle, or the tiles; a product reads all, or calls `multiply`. */
static AdabcoStatus test_forms(PointTests *tests) {
    const Local *here = &tests->here;
    AdabcoMatrix by_tiles = here->hessian;
    by_tiles.multiply = NULL;
    double error = 0, tile_error = 0;
    here->factor->operations->solve(tests->tester.context, here->factor, tests->dual,
                                    tests->direction);
    ADABCO_TRY(product_error(tests, &here->hessian, &error));
    ADABCO_TRY(product_error(tests, &by_tiles, &tile_error));
    tester_expect(&tests->tester, "symmetry", error + tile_error <= RESOLUTION + 10 * tests->noise,
                  "the Hessian is not symmetric, or `multiply` and `tile` disagree, by %.3g",
                  fmax(error, tile_error));
    return ADABCO_OK;
}

/* The ray itself, which near the boundary is almost all along the nearest face's normal. */
static AdabcoStatus take_radial_line(PointTests *tests, bool *exists) {
    Tester *tester = &tests->tester;
    double form = 0;
    adabco_add_scaled(tester->dim, tests->here.x, -1, tester->body->center, tests->direction);
    ADABCO_TRY(tester_form(tester, &tests->here.hessian, tests->direction, tests->dual, &form));
    *exists = form > 1e-6;
    adabco_scale(tester->dim, 1 / sqrt(form), tests->direction, tests->direction);
    adabco_scale(tester->dim, 1 / sqrt(form), tests->dual, tests->dual);
    return ADABCO_OK;
}

static AdabcoStatus test_calculus(PointTests *tests) {
    Tester *tester = &tests->tester;
    const Local *here = &tests->here;
    const double nu = tests->barrier->traits.nu;
    bool fits = false;
    ADABCO_TRY(test_forms(tests));
    bool radial = false;
    ADABCO_TRY(take_radial_line(tests, &radial));
    if (radial) {
        ADABCO_TRY(test_line(tests, &fits));
    }
    const double slope = point_dual_length(tests, here->gradient);
    tester_expect(tester, "nu",
                  slope * slope <= nu * (1 + RESOLUTION + 10 * tests->noise + tests->sampling),
                  "g' H^-1 g is %.9g, above nu = %.9g", slope * slope, nu);
    /* Newton's direction is the one in which the bound by nu is tight. */
    if (slope > 1e-3) {
        adabco_scale(tester->dim, 1 / slope, tests->work, tests->direction);
        adabco_scale(tester->dim, 1 / slope, here->gradient, tests->dual);
        ADABCO_TRY(test_line(tests, &fits));
    }
    for (int line = 0; line < RANDOM_LINES; line++) {
        ADABCO_TRY(draw_line(tests));
        ADABCO_TRY(test_line(tests, &fits));
    }
    return fits ? test_conjugate(tests) : ADABCO_OK;
}

/* `resolved` says on entry whether to expect a Hessian that can be factored, and is cleared once
 * rounding error takes over. */
static AdabcoStatus test_point(PointTests *tests, double gap, bool *resolved) {
    Tester *tester = &tests->tester;
    bool usable = false;
    ADABCO_TRY(local_load(tester->context, &tests->here));
    ADABCO_TRY(test_outputs(tests, &usable));
    if (!usable || !*resolved) {
        return ADABCO_OK;
    }
    const AdabcoStatus factored = local_factor(tester->context, &tests->here);
    if (factored == ADABCO_BAD_INPUT || !tester_expect(tester, "convexity", factored == ADABCO_OK,
                                                       "the Hessian is not positive definite")) {
        return factored == ADABCO_BAD_INPUT ? factored : ADABCO_OK;
    }
    ADABCO_TRY(estimate_noise(tests, gap));
    *resolved = tests->noise < MOST_NOISE;
    return *resolved ? test_calculus(tests) : ADABCO_OK;
}

static AdabcoStatus visit(PointTests *tests, double gap, bool *resolved) {
    Tester *tester = &tests->tester;
    const AdabcoStatus status = test_point(tests, gap, resolved);
    if (status == ADABCO_BAD_INPUT) {
        return status;
    }
    /* A barrier may give up, with a message, where its Hessian is singular to working precision. */
    const bool excused = status == ADABCO_FAILED && !*resolved;
    tester_expect(tester, "interior points", status == ADABCO_OK || excused, "%s",
                  status == ADABCO_OUTSIDE ? "an interior point was taken to be outside"
                                           : tester->context->error.message);
    tester->findings->points++;
    tester->findings->unresolved += !*resolved;
    return ADABCO_OK;
}

static void test_outside(PointTests *tests, const double *ray, double excess) {
    Tester *tester = &tests->tester;
    const Barrier *barrier = tests->barrier;
    adabco_add_scaled(tester->dim, tester->body->center, 1 + excess, ray, tests->here.x);
    snprintf(tester->place, sizeof tester->place, "%g of the radius beyond the boundary", excess);
    if (barrier->type->load && adabco_body_gauge(tester->context, tests->here.x) > 1 + excess / 2) {
        tester_expect(tester, "exterior points",
                      barrier->type->load(tester->context, barrier->state, tests->here.x) ==
                          ADABCO_OUTSIDE,
                      "`load` did not return ADABCO_OUTSIDE");
    }
}

static AdabcoStatus test_ray(PointTests *tests, const double *ray) {
    Tester *tester = &tests->tester;
    const size_t stops =
        tests->barrier->traits.approximate ? SAMPLED_STOPS : sizeof GAPS / sizeof *GAPS;
    bool resolved = true;
    for (size_t stop = 0; stop < stops; stop++) {
        const double gap = GAPS[stop];
        if (stop > 0) {
            /* The Hessian's condition grows at most as the inverse square of the gap. */
            resolved =
                resolved && tests->matrix_noise * pow(GAPS[stop - 1] / gap, 2) < 10 * MOST_NOISE;
        }
        adabco_add_scaled(tester->dim, tester->body->center, 1 - gap, ray, tests->here.x);
        /* On a small body far from the origin, rounding may move the point by more than the gap. */
        if (1 - adabco_body_gauge(tester->context, tests->here.x) < gap / 2) {
            break;
        }
        snprintf(tester->place, sizeof tester->place, "%g of the radius from the boundary", gap);
        ADABCO_TRY(visit(tests, gap, &resolved));
    }
    test_outside(tests, ray, 1e-6);
    test_outside(tests, ray, 1);
    return ADABCO_OK;
}

AdabcoStatus check_barrier(Problem *problem, Findings *findings) {
    AdabcoContext *context = &problem->context;
    const size_t dim = context->body->dim;
    PointTests tests = {.barrier = &problem->barrier,
                        .direction = adabco_doubles(context, dim),
                        .dual = adabco_doubles(context, dim),
                        .vector = adabco_doubles(context, dim),
                        .work = adabco_doubles(context, dim)};
    double *ray = adabco_doubles(context, dim);
    ADABCO_TRY(local_create(context, &problem->barrier, &tests.here));
    ADABCO_TRY(local_create(context, &problem->barrier, &tests.ahead));
    ADABCO_TRY(local_create(context, &problem->barrier, &tests.behind));
    Tester *tester = &tests.tester;
    tester_start(tester, context, findings);
    tester->point = memcpy(tests.here.x, context->body->center, dim * sizeof *ray);
    snprintf(tester->place, sizeof tester->place, "at the centre");
    ADABCO_TRY(visit(&tests, 1, &(bool){true}));
    for (int i = 0; i < (problem->barrier.traits.approximate ? SAMPLED_RAYS : RAYS); i++) {
        tester_direction(tester, ray);
        ADABCO_TRY(tester_to_boundary(tester, i % 2, ray));
        ADABCO_TRY(test_ray(&tests, ray));
    }
    return adabco_allocated(context);
}
