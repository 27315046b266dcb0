/* The user's own program: a point goes to it as a line of numbers, and its loss comes back. */
#include "child.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_WIDTH = 26 };

typedef struct {
    AdabcoWords command;
    double timeout;
    bool send_round, stateless;
    double loss_bound, lipschitz, smoothness, strong_convexity, minimum;

    Child child;
    uint64_t round;
    char *line;
    locale_t plain;
} External;

/* Only rank 0 meets the program, so the others take its status and message with its answer. */
static AdabcoStatus share(AdabcoContext *context, AdabcoStatus status, double *answer) {
    if (context->ranks == 1) {
        return status;
    }
    double outcome[] = {status, context->rank == 0 && status == ADABCO_OK ? *answer : 0};
    adabco_sum_over_ranks(context, outcome, 2);
    *answer = outcome[1];
    if (outcome[0] != ADABCO_OK && context->rank != 0) {
        adabco_set_message(context, "loss.command failed on the run's first rank");
    }
    return (AdabcoStatus)outcome[0];
}

static double declare(double value, unsigned constant, AdabcoConstants *constants) {
    constants->declared |= isnan(value) ? 0 : constant;
    return isnan(value) ? 0 : value;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    External *external = state;
    AdabcoConstants *constants = &traits->constants;
    if (external->strong_convexity > external->smoothness) {
        return adabco_reject(context, "loss.strong_convexity, %g, is above loss.smoothness, %g",
                             external->strong_convexity, external->smoothness);
    }
    constants->loss_bound = declare(external->loss_bound, ADABCO_LOSS_BOUND, constants);
    constants->lipschitz = declare(external->lipschitz, ADABCO_LIPSCHITZ, constants);
    constants->smoothness = declare(external->smoothness, ADABCO_SMOOTHNESS, constants);
    constants->strong_convexity = declare(external->strong_convexity, ADABCO_CURVATURE, constants);
    traits->regret_by_least = !isnan(external->minimum);
    external->line = adabco_allocate(context, context->body->dim + 1, NUMBER_WIDTH);
    ADABCO_TRY(adabco_allocated(context));
    external->plain = newlocale(LC_ALL_MASK, "C", NULL);
    double nothing = 0;
    return share(context,
                 context->rank == 0 ? child_prepare(context, &external->command, external->timeout,
                                                    &external->child)
                                    : ADABCO_OK,
                 &nothing);
}

static AdabcoStatus begin(AdabcoContext *context, void *state, uint64_t round,
                          AdabcoConstants *constants) {
    (void)context;
    (void)constants;
    ((External *)state)->round = round;
    return ADABCO_OK;
}

static size_t write_point(const External *external, size_t dim, const double *x) {
    const locale_t callers = uselocale(external->plain);
    char *next = external->line;
    if (external->send_round) {
        next += snprintf(next, NUMBER_WIDTH, "%" PRIu64 " ", external->round);
    }
    for (size_t i = 0; i < dim; i++) {
        next += snprintf(next, NUMBER_WIDTH, "%.17g%c", x[i], i + 1 < dim ? ' ' : '\n');
    }
    uselocale(callers);
    return (size_t)(next - external->line);
}

static AdabcoStatus ask(AdabcoContext *context, External *external, const double *x,
                        double *answer) {
    char reply[CHILD_REPLY_SIZE] = "";
    const size_t length = write_point(external, context->body->dim, x);
    ADABCO_TRY(child_ask(context, &external->child, external->line, length, reply));
    char *end = NULL;
    *answer = strtod_l(reply, &end, external->plain);
    if (end != reply && end[strspn(end, " \t\r")] == '\0' && isfinite(*answer)) {
        return ADABCO_OK;
    }
    for (char *at = reply; *at; at++) {
        *at = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    }
    return adabco_fail(context, "the program %s answered '%.80s', which is not one finite number",
                       external->child.name, reply);
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    return share(context, context->rank == 0 ? ask(context, state, x, result) : ADABCO_OK, result);
}

static AdabcoStatus least(AdabcoContext *context, void *state, double *result) {
    (void)context;
    *result = ((const External *)state)->minimum;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    if (!((const External *)state)->stateless) {
        adabco_cannot_keep(snapshot);
    }
}

static void destroy(void *state) {
    External *external = state;
    child_stop(&external->child);
    if (external->plain) {
        freelocale(external->plain);
    }
}

static const AdabcoParameter parameters[] = {
    {"command", ADABCO_WORDS, offsetof(External, command), NULL, NULL, NULL,
     "the program and its arguments, run in the job file's directory"},
    {"timeout", ADABCO_REAL, offsetof(External, timeout), "60", "(0, inf)", NULL,
     "seconds to wait for an answer"},
    {"send_round", ADABCO_FLAG, offsetof(External, send_round), "false", NULL, NULL,
     "start each line with the round's number"},
    {"stateless", ADABCO_FLAG, offsetof(External, stateless), "false", NULL, NULL,
     "an answer depends on its line alone, so a run can resume where it stopped"},
    {"minimum", ADABCO_REAL, offsetof(External, minimum), NULL, NULL, NULL,
     "the least mean loss of a fixed point, which gives the run a regret"},
    {"loss_bound", ADABCO_REAL, offsetof(External, loss_bound), NULL, "(0, inf)", NULL,
     "C: no answer is larger in size"},
    {"lipschitz", ADABCO_REAL, offsetof(External, lipschitz), NULL, "[0, inf)", NULL,
     "L: no gradient is longer"},
    {"smoothness", ADABCO_REAL, offsetof(External, smoothness), NULL, "[0, inf)", NULL,
     "no second derivative is larger"},
    {"strong_convexity", ADABCO_REAL, offsetof(External, strong_convexity), NULL, "[0, inf)", NULL,
     "no second derivative is smaller"},
    {0}};

const AdabcoLoss external_loss = {
    .module = {"external", "your own program, which reads points and writes their losses",
               parameters, sizeof(External), .visit = visit, .destroy = destroy},
    .create = create,
    .value = value,
    .least = least,
    .begin = begin};
