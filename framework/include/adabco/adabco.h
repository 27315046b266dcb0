/* The library for callers who own the loop: describe a job, then ask for points and tell losses. */
#ifndef ADABCO_ADABCO_H
#define ADABCO_ADABCO_H

#include <adabco/column.h>
#include <adabco/constants.h>
#include <adabco/query.h>
#include <adabco/status.h>

ADABCO_BEGIN_C

typedef struct AdabcoJob AdabcoJob;
typedef struct AdabcoLearner AdabcoLearner;

/* An empty job, or NULL without memory. Later settings override earlier ones. */
AdabcoJob *adabco_job_create(void);
AdabcoStatus adabco_job_read(AdabcoJob *job, const char *path, AdabcoError *error);
AdabcoStatus adabco_job_set(AdabcoJob *job, const char *key_equals_value, AdabcoError *error);
void adabco_job_destroy(AdabcoJob *job);

/* A learner for the job's rounds, domain, barrier and algorithm; its loss is ignored. `constants`
 * are the worst case over the run. `group` is NULL, or ranks that will all make the same calls (see
 * <adabco/ranks.h>). The job must outlive the learner. */
AdabcoStatus adabco_learner_create(AdabcoJob *job, const AdabcoConstants *constants,
                                   AdabcoGroup *group, AdabcoLearner **learner, AdabcoError *error);
void adabco_learner_destroy(AdabcoLearner *learner);

size_t adabco_learner_dim(const AdabcoLearner *learner);
uint64_t adabco_learner_rounds(const AdabcoLearner *learner);
AdabcoFeedback adabco_learner_feedback(const AdabcoLearner *learner);

/* Starts the next round. `constants` are this round's, or NULL for the run's. */
AdabcoStatus adabco_learner_ask(AdabcoLearner *learner, const AdabcoConstants *constants,
                                AdabcoQuery *query, AdabcoError *error);

/* Ends the round with a value for each point of the query, or a gradient. Feedback that is not
 * finite, or is above the declared bound, is refused and leaves the round open. */
AdabcoStatus adabco_learner_tell(AdabcoLearner *learner, const double *feedback,
                                 AdabcoError *error);

AdabcoStatus adabco_learner_report(AdabcoLearner *learner, AdabcoReport *report,
                                   AdabcoError *error);

/* The algorithm's own columns. Their values are those of the latest adabco_learner_report. */
const AdabcoColumn *adabco_learner_columns(const AdabcoLearner *learner, size_t *count);

/* Whether a round is open, and whether the plays depend on the job's `rounds`. */
bool adabco_learner_awaits_feedback(const AdabcoLearner *learner);
bool adabco_learner_needs_horizon(const AdabcoLearner *learner);

/* Between rounds, writes the learner's state and returns its size; with a capacity of 0, only the
 * size. It returns 0 in an open round, if the state does not fit, or if a module cannot save. */
size_t adabco_learner_save(AdabcoLearner *learner, void *bytes, size_t capacity);

/* Gives a saved state to a new learner of the same job and constants, which then goes on with the
 * same numbers. Any other bytes are refused. */
AdabcoStatus adabco_learner_restore(AdabcoLearner *learner, const void *bytes, size_t size,
                                    AdabcoError *error);

ADABCO_END_C

#endif
