#include "run/learner.h"

#include "core/column.h"
#include "core/context.h"
#include "core/hash.h"
#include "core/snapshot.h"
#include "domains/shape.h"
#include "run/noise.h"

#include <inttypes.h>
#include <stdlib.h>

/* A feedback may pass a tight bound by rounding alone. */
static const double BOUND_SLACK = 1 + 1e-12;

/* Sums of squares of larger losses overflow, and those of losses below its inverse vanish. A
 * declared bound must leave room for the tails of noise. */
static const double LARGEST_LOSS = 1e130;

static const double START_ROUNDING = 1e-6;

static const struct {
    unsigned flag;
    size_t offset;
    const char *name;
} constant_table[] = {
    {ADABCO_LOSS_BOUND, offsetof(AdabcoConstants, loss_bound), "bound on the loss"},
    {ADABCO_LIPSCHITZ, offsetof(AdabcoConstants, lipschitz), "Lipschitz constant"},
    {ADABCO_SMOOTHNESS, offsetof(AdabcoConstants, smoothness),
     "smoothness constant (a loss with kinks has none)"},
    {ADABCO_CURVATURE, offsetof(AdabcoConstants, strong_convexity), "strong convexity"}};

static AdabcoStatus check_constants(AdabcoLearner *learner, const AdabcoConstants *constants,
                                    unsigned needs, const char *teller) {
    AdabcoContext *context = &learner->problem->context;
    for (size_t k = 0; k < sizeof constant_table / sizeof *constant_table; k++) {
        const double value = *(const double *)((const char *)constants + constant_table[k].offset);
        if (!(constants->declared & constant_table[k].flag)) {
            if (needs & constant_table[k].flag) {
                return adabco_reject(context, "algorithm.kind: %s declares no %s, which %s needs",
                                     teller, constant_table[k].name,
                                     learner->algorithm->module.name);
            }
        } else if (!(value >= 0 && value < INFINITY)) {
            return adabco_reject(context, "%s declares %g as its %s; it must be finite and >= 0",
                                 teller, value, constant_table[k].name);
        }
    }
    return ADABCO_OK;
}

static void copy_constants(AdabcoLearner *learner, const AdabcoConstants *constants) {
    learner->constants = *constants;
    if (constants->smoothness_matrix) {
        learner->smoothness = *constants->smoothness_matrix;
        learner->constants.smoothness_matrix = &learner->smoothness;
    }
    if (constants->curvature_matrix) {
        learner->curvature = *constants->curvature_matrix;
        learner->constants.curvature_matrix = &learner->curvature;
    }
}

/* A typed point satisfies the equalities only to so many digits, and is moved onto them. */
static AdabcoStatus take_start(AdabcoContext *context, const AdabcoAlgorithm *algorithm,
                               AdabcoVector given) {
    const AdabcoBody *body = context->body;
    if (!algorithm->uses_barrier && !algorithm->takes_start) {
        return adabco_reject(context, "start: %s chooses its own first point",
                             algorithm->module.name);
    }
    if (given.count != 1 && given.count != body->dim) {
        return adabco_reject(context, "start has %zu numbers, but the domain has %zu coordinates",
                             given.count, body->dim);
    }
    double *start = adabco_doubles(context, body->dim), *moved = adabco_doubles(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < body->dim; i++) {
        start[i] = given.values[given.count == 1 ? 0 : i];
    }
    if (body->intrinsic_dim < body->dim) {
        dilate_on_hull(body, start, 1, moved);
        const double miss = sqrt(adabco_squared_distance(body->dim, start, moved));
        if (!(miss <= START_ROUNDING * adabco_norm(body->dim, moved))) {
            return adabco_reject(context, "start: the point is %.3g from the domain's equalities",
                                 miss);
        }
        start = moved;
    }
    if (!(adabco_body_gauge(context, start) < 1)) {
        return adabco_reject(context, "start: the point must be strictly inside the domain");
    }
    context->start = start;
    return ADABCO_OK;
}

AdabcoStatus learner_create(Problem *problem, const AdabcoConstants *constants, const char *teller,
                            AdabcoLearner *learner) {
    AdabcoContext *context = &problem->context;
    const AdabcoAlgorithm *algorithm = (const AdabcoAlgorithm *)problem->modules[KIND_ALGORITHM];
    *learner =
        (AdabcoLearner){.problem = problem,
                        .algorithm = algorithm,
                        .state = problem->states[KIND_ALGORITHM],
                        .reported = {.eta = NAN, .delta = NAN, .bound = NAN, .printed_bound = NAN}};
    learner->threads = threads_start(problem->settings.threads, context->body->dim);
    copy_constants(learner, constants);
    ADABCO_TRY(check_constants(learner, constants, algorithm->needs, teller));
    if (algorithm->needs & ADABCO_LOSS_BOUND && constants->loss_bound == 0) {
        return adabco_reject(context, "%s declares a bound of 0, so there is nothing to learn",
                             teller);
    }
    if (problem->settings.start.count > 0) {
        ADABCO_TRY(take_start(context, algorithm, problem->settings.start));
    }
    const double size = constants->declared & ADABCO_LOSS_BOUND ? constants->loss_bound : 0;
    if (size > LARGEST_LOSS / 1e10 || (size > 0 && size < 1 / LARGEST_LOSS)) {
        return adabco_reject(context,
                             "%s has values of size %.3g, outside the limits of %g and %g; change "
                             "its units, or set loss.scale",
                             teller, size, 1 / LARGEST_LOSS, LARGEST_LOSS / 1e10);
    }
    if (algorithm->uses_barrier) {
        ADABCO_TRY(problem_build_barrier(problem));
        ADABCO_TRY(geometry_create(context, &problem->barrier, (FactorKind)problem->settings.factor,
                                   problem->settings.drift, &learner->geometry));
    } else {
        ADABCO_TRY(problem_bind_barrier(problem));
    }
    ADABCO_TRY(algorithm->create(context, learner->state, &learner->constants, learner->geometry,
                                 &learner->reported));
    if (learner->geometry && !learner->geometry->leader) {
        return adabco_reject(context,
                             "algorithm.kind: %s uses a barrier, so its `create` must "
                             "call adabco_geometry_start, or make a leader or a mirror",
                             algorithm->module.name);
    }
    problem->settings.factor =
        learner->geometry ? (int)learner->geometry->metric->factor->kind : problem->settings.factor;
    return ADABCO_OK;
}

/* A caller's learner owns its problem. */
typedef struct {
    AdabcoLearner learner;
    Problem problem;
} OwnedLearner;

/* Taken at once, since the files may change or go before the learner is saved. */
static AdabcoStatus hash_inputs(Problem *problem, uint64_t *inputs) {
    JobSection sections[SECTION_COUNT];
    const size_t count = problem_sections(problem, sections);
    AdabcoWords paths;
    ADABCO_TRY(job_input_files(&problem->context, problem->job, sections, count, &paths));
    for (size_t i = 0; i < paths.count; i++) {
        uint64_t hash = 0;
        ADABCO_TRY(hash_file(&problem->context, paths.words[i], &hash));
        *inputs = 31 * *inputs + hash;
    }
    return ADABCO_OK;
}

static AdabcoStatus create_owned(OwnedLearner *owned, AdabcoJob *job,
                                 const AdabcoConstants *constants, AdabcoGroup *group) {
    Problem *problem = &owned->problem;
    JobSweep sweep;
    ADABCO_TRY(problem_open(problem, job, group, NULL, false));
    ADABCO_TRY(job_sweep(&problem->context, job, &sweep));
    if (sweep.keys.count > 0) {
        return adabco_reject(&problem->context, "sweep: a learner plays a single configuration");
    }
    ADABCO_TRY(problem_build_body(problem));
    const AdabcoConstants none = {0};
    ADABCO_TRY(
        learner_create(problem, constants ? constants : &none, "the caller", &owned->learner));
    return hash_inputs(problem, &owned->learner.inputs);
}

AdabcoStatus adabco_learner_create(AdabcoJob *job, const AdabcoConstants *constants,
                                   AdabcoGroup *group, AdabcoLearner **learner,
                                   AdabcoError *error) {
    *learner = NULL;
    OwnedLearner *owned = calloc(1, sizeof *owned);
    if (!owned) {
        AdabcoContext context = context_open(NULL);
        return context_report(&context, adabco_fail(&context, "out of memory"), error);
    }
    const AdabcoStatus status = create_owned(owned, job, constants, group);
    if (context_report(&owned->problem.context, status, error) == ADABCO_OK) {
        *learner = &owned->learner;
    } else {
        adabco_learner_destroy(&owned->learner);
    }
    return status;
}

void adabco_learner_destroy(AdabcoLearner *learner) {
    if (learner) {
        problem_close(&((OwnedLearner *)learner)->problem);
        free(learner);
    }
}

size_t adabco_learner_dim(const AdabcoLearner *learner) {
    return learner->problem->context.body->dim;
}

uint64_t adabco_learner_rounds(const AdabcoLearner *learner) {
    return learner->problem->context.rounds;
}

AdabcoFeedback adabco_learner_feedback(const AdabcoLearner *learner) {
    return learner->algorithm->feedback;
}

static AdabcoStatus check_turn(AdabcoLearner *learner, bool asked) {
    AdabcoContext *context = &learner->problem->context;
    if (learner->broken) {
        return adabco_fail(context, "the learner failed in an earlier call and cannot go on");
    }
    if (learner->asked != asked) {
        return adabco_reject(context, asked ? "no round is open: ask before telling"
                                            : "a round is open: tell its feedback first");
    }
    return ADABCO_OK;
}

static AdabcoStatus check_query(AdabcoLearner *learner, AdabcoQuery *query) {
    const AdabcoFeedback kind = learner->algorithm->feedback;
    if (kind == ADABCO_ONE_VALUE && query->x && query->y) {
        query->second_y = NULL;
        learner->points = query->count = 1;
        return ADABCO_OK;
    }
    if (kind != ADABCO_MANY_VALUES) {
        query->count = kind == ADABCO_TWO_VALUES ? 2 : 1;
    }
    if (kind != ADABCO_TWO_VALUES) {
        query->second_y = NULL;
    }
    if (!query->x || !query->y || (kind == ADABCO_TWO_VALUES && !query->second_y) ||
        query->count == 0 || query->count > ADABCO_MOST_POINTS) {
        return adabco_fail(&learner->problem->context,
                           "%s gave a query that does not fit its feedback: it needs x, y and, for "
                           "two values, second_y; or, for many, a count from 1 to %d",
                           learner->algorithm->module.name, ADABCO_MOST_POINTS);
    }
    learner->points = query->count;
    return ADABCO_OK;
}

static AdabcoStatus ask(AdabcoLearner *learner, const AdabcoConstants *constants,
                        AdabcoQuery *query) {
    AdabcoContext *context = &learner->problem->context;
    ADABCO_TRY(check_turn(learner, false));
    if (learner->round == context->rounds) {
        return adabco_reject(context, "rounds: all %" PRIu64 " have been played", context->rounds);
    }
    if (constants) { /* C is the run's; a round may leave out curvature */
        const unsigned needs = learner->constants.declared & (ADABCO_LIPSCHITZ | ADABCO_SMOOTHNESS);
        ADABCO_TRY(check_constants(learner, constants, needs, "the round"));
    }
    *query = (AdabcoQuery){0};
    AdabcoStatus status =
        learner->algorithm->ask(context, learner->state, learner->round + 1,
                                constants ? constants : &learner->constants, query);
    if (status == ADABCO_OK) {
        status = check_query(learner, query);
    }
    learner->asked = true;
    learner->broken = status != ADABCO_OK;
    return status;
}

static AdabcoStatus check_feedback(AdabcoLearner *learner, const double *feedback) {
    AdabcoContext *context = &learner->problem->context;
    const AdabcoFeedback kind = learner->algorithm->feedback;
    if (kind == ADABCO_GRADIENT) {
        const double total = adabco_dot(context->body->dim, feedback, feedback);
        return isfinite(total) ? ADABCO_OK : adabco_fail(context, "the gradient is not finite");
    }
    const AdabcoConstants *constants = &learner->constants;
    for (size_t k = 0; k < learner->points; k++) {
        if (!isfinite(feedback[k])) {
            return adabco_fail(context, "the feedback is %s",
                               isnan(feedback[k]) ? "NaN" : "infinite");
        }
        /* Learners square the feedback. Later values may rightly approach 0. */
        if (fabs(feedback[k]) > LARGEST_LOSS ||
            (learner->round == 0 && !constants->declared && feedback[k] != 0 &&
             fabs(feedback[k]) < 1 / LARGEST_LOSS)) {
            return adabco_fail(
                context, "the feedback %.3g is outside the sizes from %g to %g; change its units",
                feedback[k], 1 / LARGEST_LOSS, LARGEST_LOSS);
        }
        if (constants->declared & ADABCO_LOSS_BOUND &&
            !noise_has_tails(&learner->problem->loss_settings) &&
            fabs(feedback[k]) > constants->loss_bound * BOUND_SLACK) {
            return adabco_fail(context, "the feedback %.9g is beyond the declared bound %.9g",
                               feedback[k], constants->loss_bound);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoLearner *learner, const double *feedback) {
    ADABCO_TRY(check_turn(learner, true));
    ADABCO_TRY(check_feedback(learner, feedback));
    const AdabcoStatus status =
        learner->algorithm->tell(&learner->problem->context, learner->state, feedback);
    learner->asked = false;
    learner->round++;
    learner->broken = status != ADABCO_OK;
    return status;
}

static AdabcoStatus describe(AdabcoLearner *learner, AdabcoReport *report) {
    ADABCO_TRY(check_turn(learner, false));
    *report = (AdabcoReport){.eta = NAN, .delta = NAN, .bound = NAN, .printed_bound = NAN};
    if (!learner->algorithm->report || learner->round == 0) {
        return ADABCO_OK;
    }
    AdabcoContext *context = &learner->problem->context;
    ADABCO_TRY(learner->algorithm->report(context, learner->state, report));
    const AdabcoColumn *printed = column_find(context, "printed_bound");
    report->printed_bound = printed ? *printed->value : NAN;
    return ADABCO_OK;
}

const AdabcoColumn *adabco_learner_columns(const AdabcoLearner *learner, size_t *count) {
    *count = learner->problem->context.column_count;
    return learner->problem->context.columns;
}

static AdabcoStatus reported(const AdabcoLearner *learner, AdabcoStatus status,
                             AdabcoError *error) {
    return status == ADABCO_OK ? status : context_report(&learner->problem->context, status, error);
}

AdabcoStatus adabco_learner_ask(AdabcoLearner *learner, const AdabcoConstants *constants,
                                AdabcoQuery *query, AdabcoError *error) {
    const int outer = threads_enter(&learner->threads);
    const AdabcoStatus status = ask(learner, constants, query);
    geometry_settle(learner->geometry);
    threads_leave(&learner->threads, outer);
    return reported(learner, status, error);
}

AdabcoStatus adabco_learner_tell(AdabcoLearner *learner, const double *feedback,
                                 AdabcoError *error) {
    const int outer = threads_enter(&learner->threads);
    const AdabcoStatus status = tell(learner, feedback);
    geometry_settle(learner->geometry);
    threads_leave(&learner->threads, outer);
    return reported(learner, status, error);
}

AdabcoStatus adabco_learner_report(AdabcoLearner *learner, AdabcoReport *report,
                                   AdabcoError *error) {
    return reported(learner, describe(learner, report), error);
}

AdabcoStatus learner_visit(AdabcoLearner *learner, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, learner->round);
    snapshot_visit_module(snapshot, &learner->algorithm->module, learner->state);
    return learner->geometry
               ? geometry_visit(&learner->problem->context, learner->geometry, snapshot)
               : ADABCO_OK;
}
