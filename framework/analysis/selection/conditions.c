#include "analysis/selection/conditions.h"

#include "analysis/labels.h"
#include "analysis/text.h"
#include "core/nearest.h"
#include "io/output.h"

#include <string.h>

AdabcoStatus conditions_read(AdabcoContext *context, const char *option, const AdabcoWords *words,
                             const char *default_key, Conditions *conditions) {
    *conditions =
        (Conditions){option, words->count, adabco_allocate(context, words->count, sizeof(Entry))};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->words[i], *equals = strchr(word, '=');
        if (!equals && !default_key) {
            return adabco_reject(context, "%s: '%.200s' is not KEY=VALUE", option, word);
        }
        const char *key =
            equals ? context_format(context, "%.*s", (int)(equals - word), word) : default_key;
        ADABCO_TRY(adabco_allocated(context));
        conditions->items[i] = (Entry){key, equals ? equals + 1 : word};
    }
    return adabco_allocated(context);
}

AdabcoStatus conditions_take(AdabcoContext *context, Conditions *conditions, const char *key,
                             Conditions *taken) {
    const size_t count = conditions->count;
    *taken = (Conditions){conditions->option, 0, adabco_allocate(context, count, sizeof(Entry))};
    ADABCO_TRY(adabco_allocated(context));
    conditions->count = 0;
    for (size_t i = 0; i < count; i++) {
        Conditions *target = strcmp(conditions->items[i].name, key) == 0 ? taken : conditions;
        target->items[target->count++] = conditions->items[i];
    }
    return ADABCO_OK;
}

/* One key's conditions, on their way through a study. */
typedef struct {
    const Study *study;
    const char *option, *key;
    const char **printed;
    bool *met;
} KeyTest;

static bool equal_but_for_spaces(const char *first, const char *second) {
    for (;; first++, second++) {
        first += strspn(first, " ");
        second += strspn(second, " ");
        if (*first != *second || !*first) {
            return *first == *second;
        }
    }
}

static bool is_exact(const char *wanted, const char *value, const char *printed) {
    return texts_agree(wanted, value) || strcmp(wanted, *printed ? printed : "-") == 0 ||
           (*wanted == '[' && *value == '[' && equal_but_for_spaces(wanted, value));
}

/* A table of fewer rows may print less of a path. */
static bool is_same_path(const char *wanted, const char *value) {
    const size_t length = strlen(value), end = strlen(wanted);
    return *value == '/' &&
           (same_file(wanted, value) || (end < length && value[length - end - 1] == '/' &&
                                         strcmp(value + length - end, wanted) == 0));
}

static AdabcoStatus refuse_key(AdabcoContext *context, const KeyTest *test) {
    Entries names = {0};
    Nearest nearest = {.word = test->key};
    for (size_t i = 0; i < test->study->count; i++) {
        ADABCO_TRY(
            entries_add_all(context, &names, &test->study->configurations[i].stored->resolved));
    }
    for (size_t i = 0; i < names.count; i++) {
        nearest_offer(&nearest, names.items[i].name);
    }
    return adabco_reject(context, "%s: no configuration has the key %.200s; %s", test->option,
                         test->key, nearest_advice(&nearest));
}

static AdabcoStatus refuse_value(AdabcoContext *context, const KeyTest *test, const char *wanted) {
    enum { MOST_LISTED = 12 };
    Entries values = {0};
    for (size_t i = 0; i < test->study->count && values.count < MOST_LISTED; i++) {
        if (*test->printed[i]) {
            ADABCO_TRY(entries_add(context, &values, test->printed[i]));
        }
    }
    const char *list = "";
    for (size_t i = 0; i < values.count; i++) {
        ADABCO_TRY(text_append(context, &list, values.items[i].name));
    }
    return values.count
               ? adabco_reject(context, "%s: no configuration has %s=%.200s; the values %s %s",
                               test->option, test->key, wanted,
                               values.count < MOST_LISTED ? "are" : "include", list)
               : refuse_key(context, test);
}

static AdabcoStatus admit_value(AdabcoContext *context, const KeyTest *test, const char *wanted) {
    bool any = false;
    for (int exact = 1; exact >= 0 && !any; exact--) {
        for (size_t i = 0; i < test->study->count; i++) {
            const char *value = configuration_value(&test->study->configurations[i], test->key);
            if (exact ? is_exact(wanted, value, test->printed[i]) : is_same_path(wanted, value)) {
                test->met[i] = any = true;
            }
        }
    }
    return any ? ADABCO_OK : refuse_value(context, test, wanted);
}

/* A kind has the key if any of its configurations has a value for it. */
static AdabcoStatus admit_other_kinds(AdabcoContext *context, const KeyTest *test) {
    const Study *study = test->study;
    const char *kind =
        context_format(context, "%.*s.kind", (int)strcspn(test->key, "."), test->key);
    ADABCO_TRY(adabco_allocated(context));
    Entries having = {0};
    for (size_t i = 0; i < study->count; i++) {
        if (*test->printed[i]) {
            ADABCO_TRY(entries_add(context, &having,
                                   configuration_value(&study->configurations[i], kind)));
        }
    }
    for (size_t i = 0; i < study->count; i++) {
        test->met[i] |=
            !entries_find(&having, configuration_value(&study->configurations[i], kind));
    }
    return having.count ? ADABCO_OK : refuse_key(context, test);
}

AdabcoStatus conditions_test(AdabcoContext *context, const Conditions *conditions,
                             const Study *study, bool **met) {
    *met = adabco_allocate(context, study->count, sizeof **met);
    KeyTest test = {study, conditions->option,
                    .met = adabco_allocate(context, study->count, sizeof(bool))};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < study->count; i++) {
        (*met)[i] = true;
    }
    for (size_t k = 0; k < conditions->count; k++) {
        test.key = conditions->items[k].name;
        memset(test.met, 0, study->count * sizeof(bool));
        ADABCO_TRY(study_values(context, study, test.key, &test.printed));
        ADABCO_TRY(admit_other_kinds(context, &test));
        for (size_t j = 0; j < conditions->count; j++) {
            if (strcmp(conditions->items[j].name, test.key) == 0) {
                ADABCO_TRY(admit_value(context, &test, conditions->items[j].value));
            }
        }
        for (size_t i = 0; i < study->count; i++) {
            (*met)[i] &= test.met[i];
        }
    }
    return ADABCO_OK;
}
