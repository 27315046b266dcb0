// An algorithm in C++ that follows the run's leader, written with the calls of release 0.1.
#include <adabco/plugin.h>

#include <algorithm>

namespace {

struct Follower {
    AdabcoGeometry *geometry;
    double delta, trace, eta;
};

AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                    AdabcoGeometry *geometry, AdabcoReport *) {
    auto *self = static_cast<Follower *>(state);
    if (constants->loss_bound > 100) {
        return adabco_reject(context, "a bound of %g is too loose", constants->loss_bound);
    }
    self->geometry = geometry;
    self->eta = 0.03 * adabco_inverse_root(4);
    ADABCO_TRY(adabco_record(context, "trace", "of the inverse metric", &self->trace));
    return adabco_geometry_start(context, geometry, 0, constants);
}

AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                 const AdabcoConstants *constants, AdabcoQuery *query) {
    auto *self = static_cast<Follower *>(state);
    double limit = 0;
    ADABCO_TRY(
        adabco_geometry_prepare(context, self->geometry, round, self->eta, constants, &limit));
    ADABCO_TRY(adabco_geometry_trace(context, self->geometry, nullptr, &self->trace));
    self->delta = std::min(0.9, 0.99 * limit);
    query->x = adabco_geometry_point(self->geometry);
    return adabco_geometry_play(context, self->geometry, self->delta, &query->y);
}

AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    auto *self = static_cast<Follower *>(state);
    const auto n = static_cast<double>(context->body->intrinsic_dim);
    return adabco_geometry_update(context, self->geometry, n * *feedback / self->delta, self->eta);
}

void visit(void *state, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, static_cast<Follower *>(state)->delta);
}

const AdabcoAlgorithm follower = {.module = {.name = "follower",
                                             .summary = "an algorithm for tests",
                                             .state_size = sizeof(Follower),
                                             .visit = visit},
                                  .needs = ADABCO_LOSS_BOUND,
                                  .uses_barrier = true,
                                  .create = create,
                                  .ask = ask,
                                  .tell = tell};

const AdabcoAlgorithm *const algorithms[] = {&follower, nullptr};

} // namespace

ADABCO_PLUGIN(.algorithms = algorithms);
