/* A loss and an algorithm with columns of their own. */
#include <adabco/plugin.h>

typedef struct {
    const char *name;
    double total;
} Sum;

static AdabcoStatus create_loss(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    Sum *self = state;
    traits->fixed = true;
    return adabco_record(context, self->name, "the sum of the first coordinates", &self->total);
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    (void)context, (void)state;
    *result = x[1];
    return ADABCO_OK;
}

static AdabcoStatus account(AdabcoContext *context, void *state, const AdabcoQuery *query) {
    (void)context;
    ((Sum *)state)->total += query->y[0];
    return ADABCO_OK;
}

static void visit_loss(void *state, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, ((Sum *)state)->total);
}

typedef struct {
    double round, square, y[2];
} Counter;

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)constants, (void)geometry, (void)reported;
    return adabco_record(context, "square", "the round, squared", &((Counter *)state)->square);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)context, (void)constants;
    Counter *self = state;
    self->round = (double)round;
    self->y[0] = 1 / (1 + self->round);
    query->x = query->y = self->y;
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    (void)context, (void)state, (void)feedback;
    return ADABCO_OK;
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context, (void)result;
    Counter *self = state;
    self->square = self->round * self->round;
    return ADABCO_OK;
}

static const AdabcoParameter parameters[] = {
    {"name", ADABCO_TEXT, offsetof(Sum, name), "first_sum", NULL, NULL, "of the column"}, {0}};

static const AdabcoLoss sum = {
    .module = {"summing", "a loss for tests", parameters, sizeof(Sum), .visit = visit_loss},
    .create = create_loss,
    .value = value,
    .account = account};

static const AdabcoAlgorithm counter = {
    .module = {"counting", "an algorithm for tests", NULL, sizeof(Counter), .stateless = true},
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report};

static const AdabcoLoss *const losses[] = {&sum, NULL};
static const AdabcoAlgorithm *const algorithms[] = {&counter, NULL};

ADABCO_PLUGIN(.losses = losses, .algorithms = algorithms);
