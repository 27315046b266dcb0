#include "run/experiment.h"

#include "archive/format.h"
#include "core/clock.h"
#include "core/column.h"
#include "core/context.h"
#include "core/snapshot.h"
#include "core/sum.h"
#include "run/comparator.h"
#include "run/fixed_points.h"
#include "run/learner.h"
#include "run/oracle.h"
#include "run/regret_split.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Projected points lie on the boundary, up to a solver's tolerance. */
static const double LARGEST_GAUGE = 1 + 1e-7;

/* Compensation keeps sums over 10^12 rounds accurate. */
typedef struct {
    CompensatedSum loss, regret, dynamic_regret;
} Accounts;

struct Experiment {
    Problem *problem;
    Oracle oracle;
    AdabcoLearner learner;
    ExperimentFacts facts;
    ExperimentSeconds seconds;
    Accounts accounts;
    FixedPoints fixed_points;
    RegretSplit split;
    const double *declared[ADABCO_MOST_COLUMNS]; /* the values of facts.declared */

    bool ready; /* the comparator is known */
    double *comparator, comparator_gap;
    double comparator_loss; /* in the latest round */

    AdabcoSnapshot first_state; /* of the learner and the loss, to return to after a rehearsal */
    double *x, *y, *gradient;

    /* Of the latest round that used its metric, where factors are not reused. A restore does not
     * make such a factor again, and the next round may do without one. Else NULL. */
    double *spectrum;

    double *feedback; /* a value for each point of the round */
    size_t feedback_size;
    double queries; /* the points so far */
};

static double single_constant(const AdabcoConstants *constants, unsigned flag, double value) {
    return constants->declared & flag && !(constants->varying & flag) ? value : NAN;
}

static ExperimentFacts gather_facts(const Experiment *self) {
    const Problem *problem = self->problem;
    const AdabcoConstants *constants = &self->learner.constants;
    const AdabcoReport *reported = &self->learner.reported;
    const AdabcoGeometry *geometry = self->learner.geometry;
    const AdabcoLoss *loss = self->oracle.loss;
    const bool flat = !(constants->declared & ADABCO_CURVATURE);
    return (ExperimentFacts){
        .dim = problem->context.body->dim,
        .intrinsic_dim = problem->context.body->intrinsic_dim,
        .nu = geometry ? problem->barrier.traits.nu : NAN,
        .loss_bound = constants->declared & ADABCO_LOSS_BOUND ? constants->loss_bound : NAN,
        .lipschitz = single_constant(constants, ADABCO_LIPSCHITZ, constants->lipschitz),
        .smoothness = constants->smoothness_matrix
                          ? NAN
                          : single_constant(constants, ADABCO_SMOOTHNESS, constants->smoothness),
        .strong_convexity =
            flat ? 0
            : constants->curvature_matrix
                ? NAN
                : single_constant(constants, ADABCO_CURVATURE, constants->strong_convexity),
        .approximate = geometry && problem->barrier.traits.approximate,
        .reactive = problem->loss_traits.reactive,
        .has_regret = loss->minimize || loss->total || problem->loss_traits.regret_by_least,
        .has_dynamic_regret = problem->loss_traits.moving,
        .has_mean_iterate = true,
        .has_eta = !isnan(reported->eta),
        .has_delta = !isnan(reported->delta),
        .has_bound = !isnan(reported->bound),
        .has_spectrum =
            geometry && geometry->metric->factor->operations->spectrum && !isnan(reported->delta)};
}

static void add_column(Experiment *self, const AdabcoColumn *column) {
    DeclaredColumn *copy = &self->facts.declared[self->facts.declared_count];
    snprintf(copy->name, sizeof copy->name, "%s", column->name);
    snprintf(copy->description, sizeof copy->description, "%s", column->description);
    self->declared[self->facts.declared_count++] = column->value;
}

static AdabcoStatus gather_columns(Experiment *self) {
    AdabcoContext *context = &self->problem->context;
    for (size_t k = 0; k < context->column_count; k++) {
        if (field_name_is_reserved(context->columns[k].name)) {
            return adabco_reject(context, "the column `%s` has one of the framework's own names",
                                 context->columns[k].name);
        }
        add_column(self, &context->columns[k]);
    }
    return ADABCO_OK;
}

AdabcoStatus experiment_match_columns(Experiment *experiment, const ExperimentFacts *stored) {
    AdabcoContext *context = &experiment->problem->context;
    experiment->facts.declared_count = 0;
    experiment->facts.has_mean_iterate = stored->has_mean_iterate;
    for (size_t k = 0; k < stored->declared_count; k++) {
        const AdabcoColumn *column = column_find(context, stored->declared[k].name);
        if (!column) {
            return adabco_reject(context, "the dataset %s is not one of this job's",
                                 stored->declared[k].name);
        }
        add_column(experiment, column);
    }
    return ADABCO_OK;
}

static AdabcoStatus visit_players(Experiment *self, AdabcoSnapshot *snapshot) {
    snapshot_visit_module(snapshot, &self->oracle.loss->module, self->oracle.state);
    return learner_visit(&self->learner, snapshot);
}

/* Without a way back to round 0 there is no rehearsal, and so no comparator. */
static AdabcoStatus keep_first_state(Experiment *self) {
    AdabcoContext *context = &self->problem->context;
    AdabcoSnapshot measured = {.mode = SNAPSHOT_MEASURE};
    ADABCO_TRY(visit_players(self, &measured));
    self->facts.has_regret = !measured.incomplete;
    self->first_state = (AdabcoSnapshot){.mode = SNAPSHOT_SAVE,
                                         .bytes = adabco_allocate(context, measured.size, 1),
                                         .capacity = measured.size};
    ADABCO_TRY(adabco_allocated(context));
    return visit_players(self, &self->first_state);
}

AdabcoStatus experiment_create(Problem *problem, Experiment **experiment) {
    AdabcoContext *context = &problem->context;
    const double start = clock_seconds();
    Experiment *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    self->problem = problem;
    ADABCO_TRY(problem_build_body(problem));
    ADABCO_TRY(oracle_create(problem, &self->oracle));
    const AdabcoModule *algorithm = problem->modules[KIND_ALGORITHM];
    const char *teller = context_format(context, "the %s loss", self->oracle.loss->module.name);
    self->comparator = adabco_doubles(context, context->body->dim);
    self->x = adabco_doubles(context, context->body->dim);
    self->y = adabco_doubles(context, context->body->dim);
    self->feedback_size = 1;
    self->feedback = adabco_doubles(context, self->feedback_size);
    self->gradient = adabco_doubles(context, context->body->dim);
    ADABCO_TRY(adabco_allocated(context));
    if (((const AdabcoAlgorithm *)algorithm)->feedback == ADABCO_GRADIENT &&
        !self->oracle.loss->gradient) {
        return adabco_reject(context, "algorithm.kind: %s has no gradient, which %s needs", teller,
                             algorithm->name);
    }
    ADABCO_TRY(learner_create(problem, &self->oracle.whole_run.constants, teller, &self->learner));
    self->facts = gather_facts(self);
    if (self->facts.has_spectrum && problem->settings.drift == 1) {
        self->spectrum = adabco_doubles(context, self->facts.intrinsic_dim);
    }
    if (self->facts.reactive && self->facts.has_regret) {
        ADABCO_TRY(keep_first_state(self));
    }
    ADABCO_TRY(fixed_points_create(&self->oracle, self->facts.has_regret, &self->fixed_points));
    ADABCO_TRY(regret_split_create(
        &self->oracle, self->fixed_points.scored && self->facts.has_delta, &self->split));
    if (self->learner.algorithm->feedback == ADABCO_MANY_VALUES) {
        ADABCO_TRY(adabco_record(context, "queries", "the points played so far", &self->queries));
    }
    ADABCO_TRY(gather_columns(self));
    self->seconds.setup = clock_seconds() - start;
    *experiment = self;
    return ADABCO_OK;
}

const ExperimentFacts *experiment_facts(const Experiment *experiment) {
    return &experiment->facts;
}

ExperimentSeconds experiment_seconds(const Experiment *experiment) {
    ExperimentSeconds seconds = experiment->seconds;
    const AdabcoGeometry *geometry = experiment->learner.geometry;
    seconds.factor = geometry ? geometry_factor_seconds(geometry) : 0;
    return seconds;
}

const double *experiment_comparator(const Experiment *experiment, double *gap) {
    *gap = experiment->comparator_gap;
    return experiment->comparator;
}

const double *experiment_mean_iterate(const Experiment *experiment) {
    return fixed_points_mean(&experiment->fixed_points, experiment->learner.round);
}

AdabcoStatus experiment_loss(Experiment *experiment, const double *point, double *loss) {
    ADABCO_TRY(oracle_value(&experiment->oracle, point, loss));
    *loss += experiment->problem->loss_settings.offset;
    return ADABCO_OK;
}

uint64_t experiment_round(const Experiment *experiment) {
    return experiment->ready ? experiment->learner.round : 0;
}

static AdabcoStatus settle_accounts(Experiment *self, double loss) {
    Accounts *accounts = &self->accounts;
    sum_add(&accounts->loss, loss);
    if (self->facts.has_regret) {
        if (self->problem->loss_traits.regret_by_least) {
            ADABCO_TRY(oracle_least(&self->oracle, &self->comparator_loss));
        } else if (!self->problem->loss_traits.fixed || self->learner.round == 0) {
            ADABCO_TRY(oracle_value(&self->oracle, self->comparator, &self->comparator_loss));
        }
        sum_add(&accounts->regret, loss - self->comparator_loss);
    }
    if (self->facts.has_dynamic_regret) {
        double least = 0;
        ADABCO_TRY(oracle_least(&self->oracle, &least));
        sum_add(&accounts->dynamic_regret, loss - least);
    }
    return ADABCO_OK;
}

/* The part of a row that must be taken before the learner moves on. */
static AdabcoStatus describe_query(Experiment *self, const AdabcoQuery *query, Row *row) {
    AdabcoContext *context = &self->problem->context;
    const Barrier *barrier = &self->problem->barrier;
    for (size_t k = 0; k < query->count; k++) {
        const double *y = adabco_query_point(query, self->facts.dim, k);
        if (!(adabco_body_gauge(context, y) <= LARGEST_GAUGE)) {
            return adabco_fail(context, "the played point is outside the body; `adabco check` "
                                        "tests whether a barrier is at fault");
        }
    }
    row->x = memcpy(self->x, query->x, self->facts.dim * sizeof *self->x);
    row->y = memcpy(self->y, query->y, self->facts.dim * sizeof *self->y);
    row->spectrum = self->spectrum;
    if (self->facts.has_spectrum && !self->spectrum) {
        row->spectrum = metric_spectrum(self->learner.geometry->metric);
    }
    row->sampling_error = NAN;
    if (self->facts.approximate && barrier->type->sampling_error) {
        return barrier->type->sampling_error(context, barrier->state, &row->sampling_error);
    }
    return ADABCO_OK;
}

static AdabcoStatus describe_outcome(Experiment *self, Row *row) {
    const Accounts *accounts = &self->accounts;
    const AdabcoGeometry *geometry = self->learner.geometry;
    row->round = self->learner.round;
    row->cumulative_loss =
        fma((double)row->round, self->problem->loss_settings.offset, accounts->loss.rounded) +
        accounts->loss.error;
    row->regret = self->facts.has_regret ? sum_value(accounts->regret) : NAN;
    row->dynamic_regret =
        self->facts.has_dynamic_regret ? sum_value(accounts->dynamic_regret) : NAN;
    row->factorizations = geometry ? geometry_factorizations(geometry) : 0;
    ADABCO_TRY(adabco_learner_report(&self->learner, &row->report, NULL));
    for (size_t k = 0; k < ADABCO_MOST_COLUMNS; k++) {
        row->declared[k] = k < self->facts.declared_count ? *self->declared[k] : NAN;
    }
    return ADABCO_OK;
}

/* Fills in the feedback, and gives the mean loss of the query's points. */
static AdabcoStatus evaluate(Experiment *self, const AdabcoQuery *query, double *loss) {
    AdabcoContext *context = &self->problem->context;
    if (self->learner.algorithm->feedback == ADABCO_ONE_VALUE) {
        ADABCO_TRY(oracle_value(&self->oracle, query->y, loss));
        *self->feedback = oracle_feedback(&self->oracle, self->learner.round + 1, 0, *loss);
        return ADABCO_OK;
    }
    if (query->count > self->feedback_size) {
        adabco_release(context, self->feedback);
        self->feedback_size = 2 * query->count;
        self->feedback = adabco_doubles(context, self->feedback_size);
        ADABCO_TRY(adabco_allocated(context));
    }
    double sum = 0;
    for (size_t k = 0; k < query->count; k++) {
        double value = 0;
        ADABCO_TRY(
            oracle_value(&self->oracle, adabco_query_point(query, self->facts.dim, k), &value));
        self->feedback[k] =
            oracle_feedback(&self->oracle, self->learner.round + 1, (unsigned)k, value);
        sum += value;
    }
    *loss = sum / (double)query->count;
    self->queries += self->ready ? (double)query->count : 0;
    return ADABCO_OK;
}

static AdabcoStatus play_round(Experiment *self, Row *row) {
    Oracle *oracle = &self->oracle;
    const uint64_t round = self->learner.round + 1;
    const AdabcoFeedback kind = self->learner.algorithm->feedback;
    const AdabcoConstants *constants = NULL;
    AdabcoQuery query;
    double loss = 0;
    ADABCO_TRY(oracle_begin(oracle, round, &constants));
    ADABCO_TRY(adabco_learner_ask(&self->learner, constants, &query, NULL));
    if (self->spectrum && self->learner.geometry->metric->round == round) {
        memcpy(self->spectrum, metric_spectrum(self->learner.geometry->metric),
               self->facts.intrinsic_dim * sizeof *self->spectrum);
    }
    ADABCO_TRY(evaluate(self, &query, &loss));
    if (kind == ADABCO_GRADIENT) {
        ADABCO_TRY(oracle_gradient(oracle, query.y, self->gradient));
    }
    if (self->ready) {
        ADABCO_TRY(settle_accounts(self, loss));
        ADABCO_TRY(fixed_points_add(&self->fixed_points, round, query.x, self->comparator_loss));
        ADABCO_TRY(regret_split_add(&self->split, round, query.x, self->comparator_loss,
                                    sum_value(self->accounts.regret)));
    }
    if (row) {
        ADABCO_TRY(fixed_points_report(&self->fixed_points, round, self->comparator_loss));
        ADABCO_TRY(describe_query(self, &query, row));
        row->loss = loss + self->problem->loss_settings.offset;
        row->feedback = adabco_sum(query.count, self->feedback) / (double)query.count;
    }
    if (oracle->loss->account) {
        ADABCO_TRY(oracle->loss->account(&self->problem->context, oracle->state, &query));
    }
    if (self->facts.reactive && oracle->loss->observe) {
        oracle->loss->observe(&self->problem->context, oracle->state, query.y);
    }
    ADABCO_TRY(adabco_learner_tell(
        &self->learner, kind == ADABCO_GRADIENT ? self->gradient : self->feedback, NULL));
    return row ? describe_outcome(self, row) : ADABCO_OK;
}

static AdabcoStatus play_until(Experiment *self, uint64_t last, Row *row) {
    AdabcoContext *context = &self->problem->context;
    for (uint64_t round = self->learner.round + 1; round <= last; round++) {
        const int outer = threads_enter(&self->learner.threads);
        const AdabcoStatus status = play_round(self, round == last ? row : NULL);
        threads_leave(&self->learner.threads, outer);
        if (status != ADABCO_OK) {
            return adabco_fail(context, "round %" PRIu64 ": %s", round, context->error.message);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus experiment_play(Experiment *experiment, uint64_t last, Row *row) {
    const double start = clock_seconds();
    const AdabcoStatus status = play_until(experiment, last, row);
    experiment->seconds.rounds += clock_seconds() - start;
    return status;
}

static AdabcoStatus prepare(Experiment *self, uint64_t rounds) {
    AdabcoContext *context = &self->problem->context;
    const bool rehearse = self->facts.reactive && self->facts.has_regret;
    if (rehearse && rounds < context->rounds - self->learner.round) {
        return play_until(self, self->learner.round + rounds, NULL);
    }
    if (rehearse) {
        ADABCO_TRY(play_until(self, context->rounds, NULL));
    }
    if (self->problem->loss_traits.regret_by_least) { /* no point is known */
        adabco_scale(self->facts.dim, NAN, self->comparator, self->comparator);
    } else if (self->facts.has_regret) {
        ADABCO_TRY(comparator_find(context, self->oracle.loss, self->oracle.state, self->comparator,
                                   &self->comparator_gap));
        self->comparator_gap *= self->problem->loss_settings.scale;
    }
    if (rehearse) {
        self->first_state.mode = SNAPSHOT_RESTORE;
        self->first_state.size = 0;
        ADABCO_TRY(visit_players(self, &self->first_state));
    }
    self->ready = true;
    return ADABCO_OK;
}

AdabcoStatus experiment_prepare(Experiment *experiment, uint64_t rounds, bool *ready) {
    const double start = clock_seconds();
    const AdabcoStatus status = experiment->ready ? ADABCO_OK : prepare(experiment, rounds);
    experiment->seconds.comparator += clock_seconds() - start;
    *ready = experiment->ready;
    return status;
}

AdabcoStatus experiment_visit(Experiment *experiment, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, experiment->accounts);
    ADABCO_KEEP(snapshot, experiment->queries);
    ADABCO_KEEP(snapshot, experiment->ready);
    ADABCO_KEEP(snapshot, experiment->comparator_gap);
    ADABCO_KEEP(snapshot, experiment->comparator_loss);
    adabco_keep(snapshot, experiment->comparator, experiment->facts.dim * sizeof(double));
    adabco_keep(snapshot, experiment->spectrum,
                experiment->spectrum ? experiment->facts.intrinsic_dim * sizeof(double) : 0);
    ADABCO_KEEP(snapshot, experiment->split.kept);
    fixed_points_visit(&experiment->fixed_points, snapshot);
    return visit_players(experiment, snapshot);
}
