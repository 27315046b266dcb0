#include "run/rules.h"

#include "linalg/factor.h"

/* Raise one, once a release, when the same job would give other numbers through a change to the
 * framework. Choose the narrowest, since archived runs that follow it can no longer be extended. */

/* Every run: random numbers, the feedback and the accounts. */
enum { FRAMEWORK_REVISION = 0 };

/* Runs whose comparator the framework may have to find, from their loss's `total`. */
enum { COMPARATOR_REVISION = 0 };

/* Runs on a body with no formula for its support, where a loss draws its points otherwise. */
enum { SEEDED_POINTS_REVISION = 1 };

/* Runs that use a barrier: sampling, mirror descent, the leader and the certificate. */
enum { GEOMETRY_REVISION = 0 };

/* Revisions only rise, so their sum changes whenever one does. */
static unsigned parts_revision(const AdabcoModule *module, const void *state) {
    unsigned sum = 0;
    for (const AdabcoParameter *key = module->parameters; key && key->name; key++) {
        const AdabcoDomains *parts = (const void *)((const char *)state + key->offset);
        for (size_t k = 0; key->type == ADABCO_DOMAINS && k < parts->count; k++) {
            const AdabcoModule *part = &parts->items[k]->type->module;
            sum += part->revision + parts_revision(part, parts->items[k]->state);
        }
    }
    return sum;
}

Revisions problem_revisions(const Problem *problem) {
    Revisions revisions = {0};
    const bool geometric =
        ((const AdabcoAlgorithm *)problem->modules[KIND_ALGORITHM])->uses_barrier;
    for (ModuleKind kind = 0; kind < KIND_COUNT; kind++) {
        if (problem->modules[kind] && (kind != KIND_BARRIER || geometric)) {
            revisions_add(&revisions, module_kind_names[kind], problem->modules[kind]->revision);
        }
    }
    const AdabcoLoss *loss = (const AdabcoLoss *)problem->modules[KIND_LOSS];
    unsigned factor_revision = 0;
    const char *factor = factor_rules((FactorKind)problem->settings.factor, &factor_revision);
    const unsigned parts =
        parts_revision(problem->modules[KIND_DOMAIN], problem->states[KIND_DOMAIN]);
    const struct {
        const char *name;
        unsigned revision;
        bool followed;
    } rules[] = {{"framework", FRAMEWORK_REVISION, true},
                 {"parts", parts, parts > 0},
                 {"comparator", COMPARATOR_REVISION, loss && loss->total},
                 {"seeded_points", SEEDED_POINTS_REVISION,
                  loss && loss->least && loss->account && problem->context.body->support_cost > 0},
                 {"geometry", GEOMETRY_REVISION, geometric},
                 {factor, factor_revision, geometric && factor}};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].followed) {
            revisions_add(&revisions, rules[i].name, rules[i].revision);
        }
    }
    return revisions;
}
