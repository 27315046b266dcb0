#include "analysis/study.h"

#include "analysis/text.h"
#include "core/nearest.h"

#include <math.h>
#include <string.h>

const char *configuration_value(const Configuration *configuration, const char *key) {
    const char *value = entries_find(&configuration->stored->given, key);
    value = value ? value : entries_find(&configuration->stored->resolved, key);
    return value ? value : "";
}

bool configuration_is_named_by(const Configuration *configuration, const char *key) {
    return entries_find(&configuration->stored->given, key) ||
           (key_is_kind(key) && entries_find(&configuration->stored->resolved, key));
}

bool study_varies(const Study *study, const char *key) {
    const char *first = configuration_value(study->configurations, key);
    for (size_t i = 1; i < study->count; i++) {
        if (!texts_agree(first, configuration_value(&study->configurations[i], key))) {
            return true;
        }
    }
    return false;
}

static AdabcoStatus find_given_keys(AdabcoContext *context, Study *study) {
    Entries candidates = {0};
    for (size_t i = 0; i < study->count; i++) {
        const ArchiveConfiguration *stored = study->configurations[i].stored;
        const Entries swept = {.items = stored->given.items, .count = stored->swept};
        ADABCO_TRY(entries_add_all(context, &study->keys, &swept));
    }
    ADABCO_TRY(entries_add_all(context, &candidates, &study->keys));
    for (size_t i = 0; i < study->count; i++) {
        const Entries *given = &study->configurations[i].stored->given;
        for (size_t j = 0; j < given->count; j++) {
            const char *name = given->items[j].name;
            /* Only a sweep makes seeds into rows. Otherwise they are further replicates. */
            if (!key_is_bookkeeping(name) && strcmp(name, "seed") != 0) {
                ADABCO_TRY(entries_add(context, &candidates, name));
            }
        }
    }
    for (size_t i = 0; i < candidates.count; i++) {
        const char *name = candidates.items[i].name;
        if (!entries_find(&study->tuned, name) && study_varies(study, name)) {
            ADABCO_TRY(entries_add(context, &study->varying, name));
        }
    }
    ADABCO_TRY(entries_add_all(context, &study->keys, &study->varying));
    return entries_add_all(context, &study->keys, &study->tuned);
}

static bool shows_dimension(const Study *study) {
    bool shown = entries_find(&study->keys, "domain.dim");
    for (size_t i = 0; shown && i < study->count; i++) {
        shown = *configuration_value(&study->configurations[i], "domain.dim");
    }
    return shown;
}

/* A data file, say, sets these without the job's giving them. */
static AdabcoStatus find_derived_keys(AdabcoContext *context, Study *study) {
    static const char *const keys[] = {"algorithm.kind", "barrier.kind", "domain.kind", "loss.kind",
                                       "rounds"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (study_varies(study, keys[i])) {
            ADABCO_TRY(entries_add(context, &study->keys, keys[i]));
        }
    }
    return study_varies(study, "n") && !shows_dimension(study)
               ? entries_add(context, &study->keys, "n")
               : ADABCO_OK;
}

static AdabcoStatus find_declared_columns(AdabcoContext *context, Study *study) {
    ADABCO_TRY(entries_add(context, &study->declared, "printed_bound")); /* scripts expect it */
    for (size_t i = 0; i < study->count; i++) {
        const Configuration *configuration = &study->configurations[i];
        for (size_t j = 0; j < configuration->run_count; j++) {
            const ExperimentFacts *facts = &configuration->runs[j].stored.shape.facts;
            for (size_t k = 0; k < facts->declared_count; k++) {
                ADABCO_TRY(entries_add(context, &study->declared, facts->declared[k].name));
            }
        }
    }
    return ADABCO_OK;
}

AdabcoStatus study_find_keys(AdabcoContext *context, Study *study) {
    study->keys = study->varying = study->declared = (Entries){0};
    ADABCO_TRY(find_given_keys(context, study));
    ADABCO_TRY(find_derived_keys(context, study));
    return find_declared_columns(context, study);
}

AdabcoStatus study_expect_key(AdabcoContext *context, const Entries *keys, const char *option,
                              const char *key) {
    if (entries_find(keys, key)) {
        return ADABCO_OK;
    }
    Nearest nearest = {.word = key};
    for (size_t i = 0; i < keys->count; i++) {
        nearest_offer(&nearest, keys->items[i].name);
    }
    return adabco_reject(context, "%s: the configurations do not differ in %.200s%s%s", option, key,
                         keys->count ? "; " : "", keys->count ? nearest_advice(&nearest) : "");
}

/* Equal for two configurations just when they agree in the keys that are not omitted. */
static AdabcoStatus signature(AdabcoContext *context, const Study *study, const Entries *omitted,
                              const Configuration *configuration, const char **text) {
    *text = "";
    for (size_t k = 0; k < study->varying.count; k++) {
        const char *key = study->varying.items[k].name;
        if (entries_find(omitted, key) || !configuration_is_named_by(configuration, key)) {
            continue;
        }
        const char *value = configuration_value(configuration, key);
        const double number = text_number(value);
        ADABCO_TRY(text_append(context, text,
                               fabs(number) < 0x1p53 ? context_format(context, "%zu=%a", k, number)
                                                     : context_format(context, "%zu:%zu:%s", k,
                                                                      strlen(value), value)));
    }
    return ADABCO_OK;
}

AdabcoStatus study_groups(AdabcoContext *context, const Study *study, const Entries *omitted,
                          Groups *groups) {
    const char **texts = adabco_allocate(context, study->count, sizeof *texts);
    groups->first = adabco_allocate(context, study->count, sizeof *groups->first);
    groups->next = adabco_allocate(context, study->count, sizeof *groups->next);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < study->count; i++) {
        ADABCO_TRY(signature(context, study, omitted, &study->configurations[i], &texts[i]));
        groups->first[i] = study->count;
    }
    ADABCO_TRY(number_texts(context, study->count, texts, &groups->of, &groups->count));
    for (size_t i = study->count; i-- > 0;) {
        groups->next[i] = groups->first[groups->of[i]];
        groups->first[groups->of[i]] = i;
    }
    return ADABCO_OK;
}
