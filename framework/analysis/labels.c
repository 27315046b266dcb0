#include "analysis/labels.h"

#include "analysis/text.h"
#include "core/hash.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LONGEST_LIST = 60 };

/* The length of the directory that the absolute paths among the values share. */
static size_t shared_directory(const char *const *values, size_t count) {
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i][0] != '/') {
            continue;
        }
        if (!first) {
            first = values[i];
            length = strlen(first);
        }
        while (first[length - 1] != '/' || strncmp(first, values[i], length) != 0) {
            length--;
        }
    }
    return length;
}

AdabcoStatus study_values(AdabcoContext *context, const Study *study, const char *key,
                          const char ***values) {
    const char **texts = *values = adabco_allocate(context, study->count, sizeof *texts);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < study->count; i++) {
        texts[i] = configuration_value(&study->configurations[i], key);
    }
    const size_t directory = shared_directory(texts, study->count);
    for (size_t i = 0; i < study->count; i++) {
        char *text = single_line(context, texts[i] + (texts[i][0] == '/' ? directory : 0));
        ADABCO_TRY(adabco_allocated(context));
        const double number = text_number(text);
        if (!configuration_is_named_by(&study->configurations[i], key) && isfinite(number) &&
            (number != floor(number) || fabs(number) < 1e4)) {
            text = context_format(context, "%.4g", number); /* a derived default has 17 digits */
        } else if (text[0] == '[' && strlen(text) > LONGEST_LIST) {
            int end = LONGEST_LIST / 2;
            while (!starts_character(text[end])) {
                end--;
            }
            text = context_format(context, "%.*s...] #%08" PRIx32, end, text,
                                  (uint32_t)hash_text(text));
        }
        texts[i] = text;
    }
    return adabco_allocated(context);
}

const char *study_word(const Study *study, const char *name) {
    const char *label = entries_find(&study->labels, name);
    return label ? label : name;
}

static bool names_setting(const char *name, const char *key, const char *value) {
    const size_t length = strlen(key);
    return strncmp(name, key, length) == 0 && name[length] == ':' &&
           texts_agree(name + length + 1, value);
}

const char *study_value_word(const Study *study, const char *key, const char *value) {
    for (size_t i = 0; i < study->labels.count; i++) {
        if (names_setting(study->labels.items[i].name, key, value)) {
            return study->labels.items[i].value;
        }
    }
    return study_word(study, value);
}

const char *study_phrase(AdabcoContext *context, const Study *study, const char *key,
                         const char *value) {
    const char *word = study_value_word(study, key, value);
    if (word != value || key_is_within(key, "archive") ||
        (key_is_kind(key) && (key_is_within(key, "algorithm") || key_is_within(key, "domain")))) {
        return word;
    }
    return key_is_kind(key) ? context_format(context, "%s %.*s", value, (int)strcspn(key, "."), key)
                            : context_format(context, "%s = %s", study_word(study, key), value);
}

AdabcoStatus study_labels(AdabcoContext *context, const Study *study, const Entries *keys,
                          const Entries *omitted, const char ***labels) {
    const char **texts = *labels = adabco_allocate(context, study->count, sizeof *texts);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < study->count; i++) {
        texts[i] = "";
    }
    for (size_t k = 0; k < keys->count; k++) {
        const char *key = keys->items[k].name, **values = NULL;
        if (omitted && entries_find(omitted, key)) {
            continue;
        }
        ADABCO_TRY(study_values(context, study, key, &values));
        const bool derived = !entries_find(&study->varying, key);
        for (size_t i = 0; i < study->count; i++) {
            if (derived ? *values[i] != '\0'
                        : configuration_is_named_by(&study->configurations[i], key)) {
                ADABCO_TRY(
                    text_append(context, &texts[i], study_phrase(context, study, key, values[i])));
            }
        }
    }
    return ADABCO_OK;
}

AdabcoStatus study_read_labels(AdabcoContext *context, const AdabcoWords *labels, Study *study) {
    for (size_t i = 0; i < labels->count; i++) {
        char *name = single_line(context, labels->words[i]);
        ADABCO_TRY(adabco_allocated(context));
        char *equals = strchr(name, '=');
        if (!equals || equals == name) {
            return adabco_reject(context, "--label: '%.200s' is not NAME=TEXT, as in fkm=FKM",
                                 name);
        }
        *equals = '\0';
        ADABCO_TRY(entries_put(context, &study->labels, name, equals + 1));
    }
    return ADABCO_OK;
}
