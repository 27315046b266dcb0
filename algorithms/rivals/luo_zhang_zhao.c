/* Luo, Zhang and Zhao's method, which adapts to the curvature sigma_t by adding a curvature
 * lambda_t of its own. It follows the leader of the barrier times k, where k is 400 as printed.
 * Their lift to n + 1 dimensions only ever samples the ellipsoid of its Hessian's leading block,
 * so it need not be built.
 *
 * The paper has |f| <= 1 and a body of radius 1. Its formulas are used here with losses in a unit
 * U, which is C as printed and otherwise the residuals' measured size, and lengths in the unit R.
 */
#include "common.h"

enum { RULE_AUTO, RULE_SMOOTH, RULE_LIPSCHITZ };

static const double PRINTED_BARRIER_WEIGHT = 400;

/* The practical schedule multiplies eta by this. Its U counts one residual of PRIOR_SIZE L R. */
static const double PRACTICAL_STEP = 2, PRIOR_SIZE = 0.25;

typedef struct {
    AdabcoParts parts;
    int schedule, rule;
    double curvature_factor;

    double n, outer, lipschitz, smoothness;
    double barrier_weight; /* k */
    double horizon_term;   /* what T adds inside eta's root */
    AdabcoLeader *leader;
    AdabcoExplorer *explorer;
    double *first; /* x_1, the centre of the added curvature */
    double added;  /* the round's lambda |y - x_1|^2 / 2 */

    AdabcoEstimator estimator;
    struct {
        double unit, squares; /* U, and the sum of the squared residuals */
        double curvature;     /* S, in the user's units */
        double eta, delta;
        uint64_t clamped;
    } kept;
} Adaptive;

/* H + 1 or L + 1, in the paper's units. */
static double regularity(const Adaptive *self) {
    const double size =
        self->rule == RULE_SMOOTH ? self->smoothness * self->outer : self->lipschitz;
    return 1 + size * self->outer / self->kept.unit;
}

/* The paper's unit of curvature, in the user's. */
static double curvature_unit(const Adaptive *self) {
    return self->kept.unit / (self->outer * self->outer);
}

/* lambda_0, which as printed is at least a large constant rho. */
static double first_curvature(const Adaptive *self, double nu) {
    const double n = self->n, r = regularity(self);
    const bool smooth = self->rule == RULE_SMOOTH;
    const double least = n * n * (smooth ? r : r * r);
    if (self->schedule == SCHEDULE_PRACTICAL) {
        return least;
    }
    return greater(least, smooth ? r * 512 * pow(1 + 32 * sqrt(nu), 2)
                                 : 65536 / n *
                                       pow(16 * sqrt(nu) * cbrt(n * (4 * r - 3)) + cbrt(r * r), 3));
}

/* Solves lambda = a / (total + lambda)^p by substitution, in the paper's units. */
static double next_curvature(const Adaptive *self, double total) {
    const double n = self->n, r = regularity(self);
    const bool smooth = self->rule == RULE_SMOOTH;
    const double top = n * n * (smooth ? r : r * r); /* a^(1/p) */
    double lambda = 0, previous = -1;
    for (int k = 0; k < 40 && fabs(lambda - previous) > 1e-9 * (total + lambda); k++) {
        previous = lambda;
        const double ratio = top / (total + lambda);
        lambda = self->curvature_factor * (smooth ? sqrt(ratio) : cbrt(ratio));
    }
    return lambda;
}

/* The leader's step, which is the paper's eta over k, in the user's units. */
static double leader_step(const Adaptive *self, double curvature) {
    const double n = self->n, r = regularity(self), inverse = curvature_unit(self) / curvature;
    const double eta = self->rule == RULE_SMOOTH
                           ? sqrt(r * inverse + self->horizon_term) / (2 * n)
                           : cbrt(r * r * (inverse + self->horizon_term) / n) / n;
    const double factor = self->schedule == SCHEDULE_PRACTICAL ? PRACTICAL_STEP : 1;
    return self->parts.step_factor * factor * eta / (self->barrier_weight * self->kept.unit);
}

static AdabcoStatus settle(AdabcoContext *context, Adaptive *self, const AdabcoConstants *constants,
                           double nu) {
    const bool printed = self->schedule == SCHEDULE_DECLARED;
    const bool smooth = constants->declared & ADABCO_SMOOTHNESS;
    if (self->rule == RULE_AUTO) {
        self->rule = smooth ? RULE_SMOOTH : RULE_LIPSCHITZ;
    } else if (self->rule == RULE_SMOOTH && !smooth) {
        return adabco_reject(context, "algorithm.rule: smooth needs a loss that declares its "
                                      "smoothness, and one with kinks has none");
    }
    ADABCO_TRY(adabco_body_farthest(context, context->body->center, &self->outer));
    self->n = (double)context->body->intrinsic_dim;
    self->lipschitz = constants->lipschitz;
    self->smoothness = constants->smoothness;
    self->kept.unit = printed ? rival_constant(constants, ADABCO_LOSS_BOUND)
                              : PRIOR_SIZE * self->lipschitz * self->outer;
    if (self->kept.unit == 0) {
        return adabco_reject(context,
                             "algorithm.kind: luo-zhang-zhao needs a loss that declares a "
                             "positive %s",
                             printed ? "bound" : "Lipschitz constant");
    }
    const double rounds = greater(3, (double)context->rounds);
    self->horizon_term = (self->rule == RULE_SMOOTH ? nu / log(rounds) : 1) / rounds;
    self->barrier_weight = printed ? PRINTED_BARRIER_WEIGHT : 1;
    self->kept.squares = self->kept.unit * self->kept.unit;
    self->kept.curvature = first_curvature(self, nu) * curvature_unit(self);
    return ADABCO_OK;
}

static AdabcoConstants with_curvature(double curvature) {
    return (AdabcoConstants){
        .declared = ADABCO_CURVATURE, .varying = ADABCO_CURVATURE, .strong_convexity = curvature};
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    Adaptive *self = state;
    ADABCO_TRY(settle(context, self, constants, adabco_geometry_nu(geometry)));
    self->estimator = rival_estimator(&self->parts, self->schedule, ADABCO_BASELINE_NONE);
    const AdabcoConstants curved = with_curvature(self->kept.curvature);
    const AdabcoLeaderOptions options = {.curvature = &curved,
                                         .uses_chord = self->parts.reach == ADABCO_REACH_BODY};
    ADABCO_TRY(adabco_leader_create(context, geometry, &options, &self->leader));
    ADABCO_TRY(adabco_explorer_create(context, geometry, self->leader, constants, &self->parts,
                                      (AdabcoExplorerOptions){.rule = ADABCO_BIAS_UNKNOWN},
                                      &self->explorer));
    self->first = adabco_doubles(context, context->body->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(context->body->dim, 1, adabco_leader_point(self->leader), self->first);
    reported->eta = reported->delta = 0;
    return ADABCO_OK;
}

/* The leader takes a round's curvature before the play, and the paper after it. Scaling the step
 * gives the paper's metric. lambda_0 goes in with the first round's. */
static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    Adaptive *self = state;
    const double before = self->kept.curvature, unit = curvature_unit(self);
    const double sigma = constants->declared & ADABCO_CURVATURE ? constants->strong_convexity : 0;
    const double lambda = unit * next_curvature(self, (before + sigma) / unit);
    if (round == 1) {
        self->kept.eta = leader_step(self, before);
    }
    self->kept.curvature += sigma + lambda;
    const AdabcoConstants curved = with_curvature(sigma + lambda + (round == 1 ? before : 0));
    ADABCO_TRY(adabco_leader_prepare(context, self->leader, round,
                                     self->kept.eta * (before / self->kept.curvature), &curved));
    const double delta =
        self->parts.radius_factor * lesser(ADABCO_DELTA_MAX, 1 / sqrt(self->barrier_weight));
    self->kept.clamped += delta > adabco_explorer_max_radius(self->explorer);
    ADABCO_TRY(adabco_explorer_play(context, self->explorer, round, constants, delta, 1, query));
    self->kept.delta = adabco_explorer_radius(self->explorer);
    self->added = lambda * adabco_squared_distance(context->body->dim, query->y, self->first) / 2;
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Adaptive *self = state;
    const double residual = adabco_estimator_residual(&self->estimator, *feedback + self->added);
    if (self->schedule == SCHEDULE_PRACTICAL) {
        self->kept.squares += residual * residual;
        self->kept.unit = sqrt(self->kept.squares / self->estimator.rounds);
    }
    self->kept.eta = leader_step(self, self->kept.curvature);
    /* The printed constants keep every move short. Other steps need a limit. */
    const double most = adabco_explorer_chord(self->explorer) / self->kept.eta;
    const double weight = clamp(adabco_explorer_estimate(self->explorer, residual), -most, most);
    return adabco_leader_update(context, self->leader, weight, self->kept.eta);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Adaptive *self = state;
    result->eta = self->kept.eta;
    result->delta = self->kept.delta;
    result->clamped = self->kept.clamped;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Adaptive *self = state;
    ADABCO_KEEP(snapshot, self->estimator);
    ADABCO_KEEP(snapshot, self->kept);
    adabco_explorer_visit(self->explorer, snapshot);
}

static const char *const rules[] = {"auto", "smooth", "lipschitz", NULL};

static const AdabcoParameter parameters[] = {
    PRINTED_SCHEDULE_KEY(Adaptive),
    {"rule", ADABCO_CHOICE, offsetof(Adaptive, rule), "auto", NULL, rules,
     "which of the paper's two algorithms (auto: smooth, if the loss is)"},
    {"curvature_factor", ADABCO_REAL, offsetof(Adaptive, curvature_factor), "1", "[0, 1e6]", NULL,
     "multiplies a, and so the curvature lambda that each round adds"},
    RIVAL_BASELINE_KEY(Adaptive),
    ADABCO_DIRECTIONS_KEY(Adaptive, "sphere"),
    ADABCO_REACH_KEY(Adaptive, "dikin"),
    ADABCO_STEP_FACTOR_KEY(Adaptive),
    ADABCO_RADIUS_FACTOR_KEY(Adaptive),
    {0}};

const AdabcoAlgorithm luo_zhang_zhao_algorithm = {
    .module = {.name = "luo-zhang-zhao",
               .summary = "Luo, Zhang and Zhao's barrier method, which adapts to curvature",
               .parameters = parameters,
               .state_size = sizeof(Adaptive),
               .visit = visit},
    .needs = ADABCO_LIPSCHITZ,
    .uses_barrier = true,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report};
