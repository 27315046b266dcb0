// Minimises |x - (0.3, -0.5)|^2 through the library, and prints the points a round and the answer.
// Its arguments are further settings.
#include <adabco/adabco.h>

#include <cstdio>
#include <memory>
#include <vector>

static AdabcoStatus play(AdabcoJob *job, AdabcoError *error) {
    AdabcoLearner *made = nullptr;
    ADABCO_TRY(adabco_job_set(job, "domain={kind: box, dim: 2}", error));
    ADABCO_TRY(adabco_job_set(job, "rounds=2000", error));
    ADABCO_TRY(adabco_learner_create(job, nullptr, nullptr, &made, error));
    const std::unique_ptr<AdabcoLearner, decltype(&adabco_learner_destroy)> learner(
        made, adabco_learner_destroy);
    for (uint64_t round = 1; round <= adabco_learner_rounds(made); round++) {
        AdabcoQuery query;
        ADABCO_TRY(adabco_learner_ask(made, nullptr, &query, error));
        std::vector<double> values;
        for (size_t k = 0; k < query.count; k++) {
            const double *y = adabco_query_point(&query, 2, k);
            values.push_back((y[0] - 0.3) * (y[0] - 0.3) + (y[1] + 0.5) * (y[1] + 0.5));
        }
        if (round == adabco_learner_rounds(made)) {
            std::printf("%zu %g %g\n", query.count, query.x[0], query.x[1]);
        }
        ADABCO_TRY(adabco_learner_tell(made, values.data(), error));
    }
    return ADABCO_OK;
}

int main(int count, char **arguments) {
    const std::unique_ptr<AdabcoJob, decltype(&adabco_job_destroy)> job(adabco_job_create(),
                                                                        adabco_job_destroy);
    AdabcoError error = {};
    AdabcoStatus status = ADABCO_OK;
    for (int k = 1; k < count && status == ADABCO_OK; k++) {
        status = adabco_job_set(job.get(), arguments[k], &error);
    }
    status = status == ADABCO_OK ? play(job.get(), &error) : status;
    std::fputs(error.message, stderr);
    return status;
}
