/* A loss with one step that never ends while the file named by STALL_FILE exists. Like a long
 * LAPACK call, it pays no attention to signals. It writes to that file when it gets there. */
#include <adabco/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STEP_CREATE, STEP_COMPARATOR, STEP_ROUND, STEP_NONE };

static const char *const steps[] = {"create", "comparator", "round", "none", NULL};

static const AdabcoParameter parameters[] = {
    {"step", ADABCO_CHOICE, 0, "create", NULL, steps, "which step stalls"}, {0}};

static void stall(const void *state, int step) {
    const char *path = getenv("STALL_FILE");
    FILE *file = path && *(const int *)state == step ? fopen(path, "r+") : NULL;
    if (file) {
        fputs("stalled", file);
        fclose(file);
        while (access(path, F_OK) == 0) {
            usleep(10000);
        }
    }
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    (void)context;
    stall(state, STEP_CREATE);
    traits->constants = (AdabcoConstants){
        .declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ, .loss_bound = 1, .lipschitz = 1};
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    (void)context;
    stall(state, STEP_ROUND);
    *result = x[0];
    return ADABCO_OK;
}

static AdabcoStatus minimize(AdabcoContext *context, void *state, double *x, double *gap,
                             bool *solved) {
    (void)context;
    stall(state, STEP_COMPARATOR);
    x[0] = -1;
    *gap = 0;
    *solved = true;
    return ADABCO_OK;
}

static const AdabcoLoss slow = {
    .module = {"slow", "a loss for tests", parameters, sizeof(int), .stateless = true},
    .create = create,
    .value = value,
    .minimize = minimize};

static const AdabcoLoss *const losses[] = {&slow, NULL};

ADABCO_PLUGIN(.losses = losses);
