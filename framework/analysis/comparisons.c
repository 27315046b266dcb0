#include "analysis/comparisons.h"

#include "analysis/labels.h"
#include "analysis/selection/conditions.h"

#include <math.h>
#include <string.h>

static bool is_fitted(const Summary *summary, const char *key) {
    return summary->runs[RUN_FINISHED] == summary->configuration->run_count &&
           text_number(configuration_value(summary->configuration, key)) > 0;
}

static void fit_group(const Study *study, const Groups *groups, size_t group, const char *key,
                      Term *terms, Summary *summaries) {
    for (size_t result = 0; result < GROWING_RESULTS; result++) {
        size_t count = 0;
        for (size_t i = groups->first[group]; i < study->count; i = groups->next[i]) {
            if (is_fitted(&summaries[i], key)) {
                terms[count++] =
                    (Term){.x = text_number(configuration_value(&study->configurations[i], key)),
                           .samples = summaries[i].samples[result]};
            }
        }
        const Estimate exponent = fit_exponent(count, terms);
        for (size_t i = groups->first[group]; i < study->count; i = groups->next[i]) {
            if (is_fitted(&summaries[i], key)) {
                summaries[i].exponents[result] = exponent;
                summaries[i].fitted_points = count;
            }
        }
    }
}

AdabcoStatus summaries_fit_exponents(AdabcoContext *context, const Study *study, const char *key,
                                     Summary *summaries) {
    const char *given = strcmp(key, "n") == 0 ? "domain.dim" : key;
    ADABCO_TRY(study_expect_key(context, &study->varying, "--exponent", given));
    bool numeric = false;
    for (size_t i = 0; i < study->count; i++) {
        numeric |= text_number(configuration_value(&study->configurations[i], key)) > 0;
    }
    if (!numeric) {
        return adabco_reject(context, "--exponent: the values of %s are not positive numbers", key);
    }
    Entries omitted = {0};
    Groups groups;
    Term *terms = adabco_allocate(context, study->count, sizeof *terms);
    ADABCO_TRY(entries_add(context, &omitted, given));
    ADABCO_TRY(study_groups(context, study, &omitted, &groups));
    for (size_t group = 0; group < groups.count; group++) {
        fit_group(study, &groups, group, key, terms, summaries);
    }
    return ADABCO_OK;
}

/* Another kind has other keys, and another algorithm may have no barrier. */
static bool follows_from(const char *key, const char *chosen) {
    const bool of_method = key_is_within(key, "barrier") || key_is_within(key, "geometry");
    return strcmp(key, chosen) == 0 ||
           (key_is_kind(chosen) &&
            (keys_share_section(key, chosen) || (of_method && key_is_within(chosen, "algorithm"))));
}

static size_t count_agreements(const Entries *keys, const Configuration *first,
                               const Configuration *second) {
    size_t count = 0;
    for (size_t k = 0; k < keys->count; k++) {
        const char *key = keys->items[k].name;
        count += texts_agree(configuration_value(first, key), configuration_value(second, key));
    }
    return count;
}

typedef struct {
    const Study *study;
    bool *is_reference;
    Entries free; /* the keys in which a configuration may differ from its reference */
    Groups groups;
} Pairing;

/* The reference in its group that is most like configuration i, or study->count. */
static AdabcoStatus find_reference(AdabcoContext *context, const Pairing *pairing, size_t i,
                                   size_t *reference) {
    const Study *study = pairing->study;
    const Groups *groups = &pairing->groups;
    size_t most = 0, tied = study->count;
    *reference = study->count;
    for (size_t j = groups->first[groups->of[i]]; j < study->count; j = groups->next[j]) {
        const size_t likeness =
            pairing->is_reference[j]
                ? 1 + count_agreements(&pairing->free, &study->configurations[i],
                                       &study->configurations[j])
                : 0;
        if (likeness > most) {
            most = likeness;
            *reference = j;
            tied = study->count;
        } else if (likeness && likeness == most) {
            tied = j;
        }
    }
    if (tied == study->count) {
        return ADABCO_OK;
    }
    const char **labels = NULL;
    ADABCO_TRY(study_labels(context, study, &study->varying, NULL, &labels));
    return adabco_reject(
        context,
        "--against: both (%s) and (%s) could be the reference; choose with --best KEY, or with a "
        "further --against KEY=VALUE",
        labels[*reference], labels[tied]);
}

static AdabcoStatus start_pairing(AdabcoContext *context, const AdabcoWords *against,
                                  Pairing *pairing) {
    const Study *study = pairing->study;
    Conditions conditions;
    ADABCO_TRY(conditions_read(context, "--against", against, "algorithm.kind", &conditions));
    ADABCO_TRY(conditions_test(context, &conditions, study, &pairing->is_reference));
    for (size_t c = 0; c < conditions.count; c++) {
        const char *chosen = conditions.items[c].name;
        for (size_t k = 0; k < study->varying.count; k++) {
            if (follows_from(study->varying.items[k].name, chosen)) {
                ADABCO_TRY(entries_add(context, &pairing->free, study->varying.items[k].name));
            }
        }
    }
    return study_groups(context, study, &pairing->free, &pairing->groups);
}

AdabcoStatus summaries_subtract(AdabcoContext *context, const Study *study,
                                const AdabcoWords *against, Summary *summaries) {
    Pairing pairing = {.study = study};
    ADABCO_TRY(start_pairing(context, against, &pairing));
    bool any = false;
    for (size_t i = 0; i < study->count; i++) {
        size_t j = study->count;
        if (!pairing.is_reference[i]) {
            ADABCO_TRY(find_reference(context, &pairing, i, &j));
        }
        if (j < study->count) {
            const Configuration *own = &study->configurations[i],
                                *other = &study->configurations[j];
            const Result result =
                own->stored->shape.facts.has_regret && other->stored->shape.facts.has_regret
                    ? RESULT_REGRET
                    : RESULT_CUMULATIVE_LOSS;
            const Moments moments =
                paired_differences(&summaries[i].samples[result], &summaries[j].samples[result]);
            summaries[i].reference = other;
            summaries[i].difference = moments_estimate(&moments);
            summaries[i].pairs = moments.count;
            any = true;
        }
    }
    return any ? ADABCO_OK
               : adabco_reject(
                     context,
                     "--against: no other configuration meets the same problem as the reference");
}
