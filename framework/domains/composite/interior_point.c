/* Let x0 satisfy all the equalities, and move each part by s (x0 - its centre). At s = 1 all are
 * centred on x0, and at s = 0 they are back in place. The search lowers s, and follows the
 * minimiser of the moved parts' barriers. That minimum is a barrier for the interval of s in which
 * the parts overlap, so its slope shows when the interval ends above 0. */
#include "domains/composite/interior_point.h"

#include "core/context.h"
#include "domains/derived/newton.h"
#include "domains/sum_barrier.h"
#include "linalg/lapack.h"

#include <string.h>

enum { MOST_STEPS = 1000 };

static const double DEPENDENT = 1e-10, INCONSISTENT = 1e-9; /* for equalities */
static const double CENTERED = 0.01, STEP_SHARE = 0.8;

/* Parts that still do not overlap at this s only touch. A dense factor may give up at the second.
 */
static const double TOUCHING = 1e-11, NEARLY_TOUCHING = 1e-6;

/* Moves x the least distance to where normal . x = level, for `count` unit normals. */
static AdabcoStatus satisfy(AdabcoContext *context, size_t count, const double *normals,
                            const double *levels, double *x) {
    const size_t dim = context->body->dim, longer = count > dim ? count : dim;
    const int m = (int)count, n = (int)dim, stride = (int)longer, one = 1,
              work_size = 4 * (m + n) + 64;
    double *rows = adabco_doubles(context, count * dim), *move = adabco_doubles(context, longer);
    double *work = adabco_doubles(context, (size_t)work_size);
    int *pivots = adabco_allocate(context, dim, sizeof *pivots), rank = 0, info = 0;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < count; k++) {
        move[k] = levels[k] - adabco_dot(dim, normals + k * dim, x);
        for (size_t i = 0; i < dim; i++) {
            rows[k + i * count] = normals[k * dim + i];
        }
    }
    dgelsy_(&m, &n, &one, rows, &m, move, &stride, pivots, &DEPENDENT, &rank, work, &work_size,
            &info);
    const double size = adabco_norm(dim, x) + adabco_norm(count, levels);
    adabco_add_scaled(dim, x, 1, move, x);
    for (size_t k = 0; k < count; k++) {
        if (!(fabs(levels[k] - adabco_dot(dim, normals + k * dim, x)) <= INCONSISTENT * size)) {
            return adabco_reject(context, "domain.parts: the intersection is empty, because the "
                                          "equalities of its parts contradict each other");
        }
    }
    return ADABCO_OK;
}

/* Writes the `count` normals of all the parts, and moves x onto their equalities. */
static AdabcoStatus gather_equalities(AdabcoContext *context, size_t count, double *normals,
                                      double *x) {
    const AdabcoBody *body = context->body;
    double *levels = adabco_doubles(context, count);
    size_t row = 0;
    for (size_t k = 0; k < body->part_count; k++) {
        const Hull *hull = body->parts[k].body->hull;
        ADABCO_TRY(hull_explicit(context, body->dim, &hull));
        ADABCO_TRY(adabco_allocated(context));
        for (size_t j = 0; j < hull_codimension(hull); j++, row++) {
            memcpy(normals + row * body->dim, hull_normals(hull) + j * body->dim,
                   body->dim * sizeof *x);
            levels[row] =
                adabco_dot(body->dim, normals + row * body->dim, body->parts[k].body->center);
        }
    }
    return satisfy(context, count, normals, levels, x);
}

/* Sets the hull, and x to its point that is nearest to the mean of the centres. */
static AdabcoStatus join_equalities(AdabcoContext *context, AdabcoBody *body, double *x) {
    const size_t dim = body->dim;
    const AdabcoBody *flattest = body->parts->body;
    size_t count = 0;
    for (size_t k = 0; k < body->part_count; k++) {
        const AdabcoBody *part = body->parts[k].body;
        adabco_add_scaled(dim, x, 1 / (double)body->part_count, part->center, x);
        flattest = part->intrinsic_dim < flattest->intrinsic_dim ? part : flattest;
        count += hull_codimension(part->hull);
    }
    if (count > hull_codimension(flattest->hull)) {
        double *normals = adabco_doubles(context, count * dim);
        ADABCO_TRY(adabco_allocated(context));
        AdabcoContext scratch = context_scratch(context);
        ADABCO_TRY(
            context_finish(&scratch, context, gather_equalities(&scratch, count, normals, x)));
        ADABCO_TRY(hull_create(context, dim, count, normals, DEPENDENT, &body->hull));
        adabco_release(context, normals);
    }
    if (hull_codimension(body->hull) <= hull_codimension(flattest->hull)) {
        body->hull = flattest->hull; /* which keeps its pattern */
        adabco_add_scaled(dim, x, -1, flattest->center, x);
        hull_flatten(body->hull, dim, x);
        adabco_add_scaled(dim, x, 1, flattest->center, x);
    }
    body->intrinsic_dim = dim - hull_codimension(body->hull);
    return body->intrinsic_dim > 0
               ? ADABCO_OK
               : adabco_reject(context, "domain.parts: the intersection is flat, because the "
                                        "equalities of its parts leave a single point");
}

typedef struct {
    Newton newton;
    SumBarrier *sum;
    const double *start; /* x0 */
    double s;
    double *shifts;
    double *tangent; /* the change in the minimiser as s falls */
    double *point, *velocity, *work;
} Search;

/* Writes the change in a part's own point as s falls, if x stood still. */
static void drift_of(const Search *search, const AdabcoBody *part, double *out) {
    adabco_add_scaled(part->dim, search->start, -1, part->center, out);
}

static void place_parts(Search *search, const AdabcoBody *body) {
    for (size_t k = 0; k < body->part_count; k++) {
        double *shift = search->shifts + k * body->dim;
        drift_of(search, body->parts[k].body, shift);
        adabco_scale(body->dim, -search->s, shift, shift);
    }
}

static AdabcoStatus find_tangent(AdabcoContext *context, Search *search) {
    const AdabcoBody *body = context->body;
    memset(search->tangent, 0, body->dim * sizeof(double));
    for (size_t k = 0; k < body->part_count; k++) {
        drift_of(search, body->parts[k].body, search->velocity);
        ADABCO_TRY(adabco_matrix_apply(context, &search->sum->blocks[k].matrix, body->dim,
                                       search->velocity, search->work));
        adabco_add_scaled(body->dim, search->tangent, -1, search->work, search->tangent);
    }
    Factor *factor = search->newton.factor;
    factor->operations->solve(context, factor, search->tangent, search->tangent);
    return ADABCO_OK;
}

/* Along the tangent: how fast the barriers rise as s falls, and how far s can fall. */
static AdabcoStatus look_along_tangent(AdabcoContext *context, Search *search, double *rise,
                                       double *longest) {
    const AdabcoBody *body = context->body;
    *rise = 0;
    *longest = INFINITY;
    for (size_t k = 0; k < body->part_count; k++) {
        drift_of(search, body->parts[k].body, search->velocity);
        adabco_add_scaled(body->dim, search->velocity, 1, search->tangent, search->velocity);
        adabco_add_scaled(body->dim, search->newton.x, 1, search->shifts + k * body->dim,
                          search->point);
        ADABCO_TRY(adabco_barrier_gradient(context, &search->sum->parts[k], search->work));
        *rise += search->sum->multiples[k] * adabco_dot(body->dim, search->work, search->velocity);
        adabco_body_select(context, body->parts[k].body);
        *longest = fmin(*longest, adabco_body_chord(context, search->point, search->velocity));
        adabco_body_select(context, body);
    }
    return ADABCO_OK;
}

static AdabcoStatus bring_parts_back(AdabcoContext *context, Search *search) {
    Newton *newton = &search->newton;
    for (int steps = 0; steps < MOST_STEPS && search->s > TOUCHING; steps++) {
        place_parts(search, context->body);
        const AdabcoStatus status = newton_solve(context, newton, CENTERED);
        if (status != ADABCO_OK && status != ADABCO_BAD_INPUT && search->s < NEARLY_TOUCHING) {
            break;
        }
        ADABCO_TRY(
            status == ADABCO_OUTSIDE
                ? adabco_fail(context,
                              "domain.parts: the barrier of a part finds an interior point outside")
                : status);
        double rise = 0, longest = 0;
        ADABCO_TRY(find_tangent(context, search));
        ADABCO_TRY(look_along_tangent(context, search, &rise, &longest));
        /* At the exact minimiser s could fall by at most nu / rise; the rest allows for the
         * decrement. */
        if (search->s * rise > 2 * newton->barrier->traits.nu + 2) {
            return adabco_reject(context, "domain.parts: the intersection is empty, because its "
                                          "parts have no point in common");
        }
        const double fall = fmin(search->s, STEP_SHARE * longest);
        adabco_add_scaled(newton->dim, newton->x, fall, search->tangent, newton->x);
        search->s -= fall;
    }
    return search->s == 0
               ? ADABCO_OK
               : adabco_reject(context,
                               "domain.parts: the intersection is flat: its parts at most touch, "
                               "to within %.0e of "
                               "the distance between their centres, so it has no interior point",
                               search->s);
}

static AdabcoStatus search_from(AdabcoContext *context, double *x) {
    const AdabcoBody *body = context->body;
    Barrier *barrier = NULL;
    ADABCO_TRY(path_barrier_create(context, body, &barrier));
    Search search = {.sum = barrier_as_sum(barrier),
                     .start = x,
                     .s = 1,
                     .shifts = adabco_doubles(context, body->part_count * body->dim),
                     .tangent = adabco_doubles(context, body->dim),
                     .point = adabco_doubles(context, body->dim),
                     .velocity = adabco_doubles(context, body->dim),
                     .work = adabco_doubles(context, body->dim)};
    ADABCO_TRY(newton_create(context, barrier, &search.newton));
    search.sum->shifts = search.shifts;
    memcpy(search.newton.x, x, body->dim * sizeof *x);
    ADABCO_TRY(bring_parts_back(context, &search));
    memcpy(x, search.newton.x, body->dim * sizeof *x);
    return ADABCO_OK;
}

AdabcoStatus find_interior_point(AdabcoContext *context, AdabcoBody *body) {
    double *x = adabco_doubles(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(join_equalities(context, body, x));
    body->center = x;
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, search_from(&scratch, x));
}
