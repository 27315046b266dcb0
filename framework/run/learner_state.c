/* A caller's learner as a string of bytes: a checksum, and then its snapshot. */
#include "core/context.h"
#include "core/snapshot.h"
#include "run/learner.h"
#include "run/rules.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t add_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

/* It also covers all that the state must fit: the version, rules, job, constants and files. */
static AdabcoStatus checksum(AdabcoLearner *learner, const void *state, size_t size,
                             uint64_t *sum) {
    Problem *problem = learner->problem;
    AdabcoContext scratch = context_scratch(&problem->context);
    JobSection sections[SECTION_COUNT];
    const size_t count = problem_sections(problem, sections);
    const char *job = NULL;
    const AdabcoStatus status = job_resolved_text(&scratch, problem->job, sections, count, &job);
    if (status == ADABCO_OK) {
        const AdabcoConstants *given = &learner->constants;
        const double constants[] = {given->declared, given->loss_bound, given->lipschitz,
                                    given->smoothness, given->strong_convexity};
        *sum = XXH3_64bits_withSeed(state, size, XXH3_64bits(constants, sizeof constants));
        *sum = add_text(add_text(*sum ^ learner->inputs, ADABCO_VERSION), job);
        *sum = add_text(*sum, problem_revisions(problem).text);
    }
    return context_finish(&scratch, &problem->context, status);
}

size_t adabco_learner_save(AdabcoLearner *learner, void *bytes, size_t capacity) {
    uint64_t sum = 0;
    AdabcoSnapshot snapshot = {.mode = SNAPSHOT_MEASURE};
    if (bytes && capacity >= sizeof sum) {
        snapshot = (AdabcoSnapshot){.mode = SNAPSHOT_SAVE,
                                    .bytes = (unsigned char *)bytes + sizeof sum,
                                    .capacity = capacity - sizeof sum};
    }
    if (learner->asked || learner->broken || learner_visit(learner, &snapshot) != ADABCO_OK ||
        snapshot.incomplete) {
        return 0;
    }
    if (bytes && snapshot.bytes) {
        if (checksum(learner, snapshot.bytes, snapshot.size, &sum) != ADABCO_OK) {
            return 0;
        }
        memcpy(bytes, &sum, sizeof sum);
    }
    return sizeof sum + snapshot.size;
}

static AdabcoStatus restore(AdabcoLearner *learner, const unsigned char *bytes, size_t size) {
    AdabcoContext *context = &learner->problem->context;
    if (learner->round > 0 || learner->asked) {
        return adabco_reject(context, "only a learner that has not played can be restored");
    }
    uint64_t sum = 0;
    const bool fits = size > 0 && size == adabco_learner_save(learner, NULL, 0);
    if (fits) {
        ADABCO_TRY(checksum(learner, bytes + sizeof sum, size - sizeof sum, &sum));
    }
    if (!fits || memcmp(bytes, &sum, sizeof sum) != 0) {
        return adabco_reject(context, "the saved learner is damaged, or is of another job, other "
                                      "constants, files or rules, or another version");
    }
    AdabcoSnapshot snapshot = {.mode = SNAPSHOT_RESTORE,
                               .bytes = (unsigned char *)bytes + sizeof sum,
                               .capacity = size - sizeof sum};
    const AdabcoStatus status = learner_visit(learner, &snapshot);
    learner->broken = status != ADABCO_OK;
    return status;
}

AdabcoStatus adabco_learner_restore(AdabcoLearner *learner, const void *bytes, size_t size,
                                    AdabcoError *error) {
    return context_report(&learner->problem->context, restore(learner, bytes, size), error);
}

bool adabco_learner_awaits_feedback(const AdabcoLearner *learner) {
    return learner->asked && !learner->broken;
}

bool adabco_learner_needs_horizon(const AdabcoLearner *learner) {
    return !learner->algorithm->anytime;
}
