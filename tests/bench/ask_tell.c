/* A caller's own loop through the shared library, on a loss |y - c|^2 / 2. It prints the seconds a
 * round.
 *
 *     ask_tell KEY=VALUE ...        for a body within 1000 of the origin, and c near the origin
 *     ask_tell JOB_FILE LOSS_FILE   whose doubles are the loss's bound, its Lipschitz constant and
 * c */
#include <adabco/adabco.h>
#include <adabco/kernel.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static AdabcoStatus play(AdabcoLearner *learner, double *target, AdabcoError *error) {
    const size_t dim = adabco_learner_dim(learner);
    const AdabcoFeedback kind = adabco_learner_feedback(learner);
    double *feedback = target + dim;
    AdabcoQuery query;
    ADABCO_TRY(adabco_learner_ask(learner, NULL, &query, error));
    if (kind == ADABCO_GRADIENT) {
        adabco_add_scaled(dim, query.y, -1, target, feedback);
    } else {
        feedback[0] = adabco_squared_distance(dim, query.y, target) / 2;
    }
    if (kind == ADABCO_TWO_VALUES) {
        feedback[1] = adabco_squared_distance(dim, query.second_y, target) / 2;
    }
    return adabco_learner_tell(learner, feedback, error);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static AdabcoStatus time_rounds(AdabcoLearner *learner, FILE *loss, AdabcoError *error) {
    const size_t dim = adabco_learner_dim(learner);
    double *target = calloc(2 * dim + 1, sizeof *target);
    if (!target) {
        return ADABCO_FAILED;
    }
    for (size_t i = 0; i < dim; i++) {
        target[i] = 0.1 / sqrt((double)dim);
    }
    AdabcoStatus status =
        !loss || fread(target, sizeof *target, dim, loss) == dim ? ADABCO_OK : ADABCO_BAD_INPUT;
    const uint64_t rounds = adabco_learner_rounds(learner);
    const double start = seconds();
    for (uint64_t round = 0; round < rounds && status == ADABCO_OK; round++) {
        status = play(learner, target, error);
    }
    printf("%g\n", (seconds() - start) / (double)rounds);
    free(target);
    return status;
}

int main(int count, char **words) {
    FILE *loss = count == 3 ? fopen(words[2], "rb") : NULL;
    double bounds[] = {5e5, 2e3};
    AdabcoError error = {"out of memory, or the loss's file is too short"};
    AdabcoJob *job = adabco_job_create();
    AdabcoStatus status =
        job && (!loss || fread(bounds, sizeof bounds, 1, loss) == 1) ? ADABCO_OK : ADABCO_FAILED;
    for (int k = 1; k < (loss ? 2 : count) && status == ADABCO_OK; k++) {
        status = (loss ? adabco_job_read : adabco_job_set)(job, words[k], &error);
    }
    const AdabcoConstants constants = {.declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ |
                                                   ADABCO_SMOOTHNESS | ADABCO_CURVATURE,
                                       .loss_bound = bounds[0],
                                       .lipschitz = bounds[1],
                                       .smoothness = 1,
                                       .strong_convexity = 1};
    AdabcoLearner *learner = NULL;
    status = status ? status : adabco_learner_create(job, &constants, NULL, &learner, &error);
    status = status ? status : time_rounds(learner, loss, &error);
    if (status != ADABCO_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    if (loss) {
        fclose(loss);
    }
    adabco_learner_destroy(learner);
    adabco_job_destroy(job);
    return (int)status;
}
