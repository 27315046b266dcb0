/* One run's job in YAML, from the structures that its keys were bound to. */
#include "job/emitter.h"
#include "job/parts.h"

#include <math.h>

enum { LONGEST_DERIVED_VECTOR = 1000 };

static void write_reals(Emitter *emitter, size_t count, const double *numbers) {
    emitter_open_list(emitter);
    for (size_t i = 0; i < count; i++) {
        write_real(emitter, numbers[i]);
    }
    emitter_close_list(emitter);
}

static bool is_present(const AdabcoParameter *parameter, const void *field, bool given) {
    const size_t longest = given ? SIZE_MAX : LONGEST_DERIVED_VECTOR;
    const AdabcoVector *vector = field;
    const AdabcoTable *table = field;
    switch (parameter->type) {
    case ADABCO_REAL:
        return isfinite(*(const double *)field);
    case ADABCO_COUNT:
        return *(const uint64_t *)field != 0 || given || !parameter_is_derived(parameter);
    case ADABCO_FLAG:
        return true;
    case ADABCO_CHOICE:
        return *(const int *)field >= 0;
    case ADABCO_WORDS:
        return ((const AdabcoWords *)field)->count > 0;
    case ADABCO_VECTOR:
        return vector->count > 0 && vector->count <= longest;
    case ADABCO_TABLE:
        return table->rows > 0 && table->rows * table->columns <= longest;
    case ADABCO_DOMAINS:
        return ((const AdabcoDomains *)field)->count > 0;
    default:
        return *(const char *const *)field != NULL;
    }
}

static void write_field(Emitter *emitter, const AdabcoParameter *parameter, const void *field,
                        bool as_scalar) {
    const AdabcoWords *words = field;
    const AdabcoVector *vector = field;
    const AdabcoTable *table = field;
    switch (parameter->type) {
    case ADABCO_REAL:
        write_real(emitter, *(const double *)field);
        break;
    case ADABCO_COUNT:
        write_count(emitter, *(const uint64_t *)field);
        break;
    case ADABCO_FLAG:
        write_plain(emitter, *(const bool *)field ? "true" : "false");
        break;
    case ADABCO_CHOICE:
        write_name(emitter, parameter->choices[*(const int *)field]);
        break;
    case ADABCO_WORDS:
        emitter_open_words(emitter, words->directory ? words->directory : ".");
        emitter_open_list(emitter);
        for (size_t i = 0; i < words->count; i++) {
            write_quoted(emitter, words->words[i]);
        }
        emitter_close_list(emitter);
        emitter_close_map(emitter);
        break;
    case ADABCO_VECTOR:
        if (as_scalar && vector->count == 1) {
            write_real(emitter, vector->values[0]);
        } else {
            write_reals(emitter, vector->count, vector->values);
        }
        break;
    case ADABCO_TABLE:
        emitter_open_list(emitter);
        for (size_t i = 0; i < table->rows; i++) {
            write_reals(emitter, table->columns, table->values + i * table->columns);
        }
        emitter_close_list(emitter);
        break;
    default:
        write_quoted(emitter, *(const char *const *)field);
    }
}

static void write_keys(Emitter *emitter, const JobSection *section);

static void write_parts(Emitter *emitter, const char *section, const char *name,
                        const AdabcoDomains *parts) {
    const AdabcoJob *job = emitter->job;
    emitter_open_list(emitter);
    for (size_t k = 0; k < parts->count && !emitter->failed; k++) {
        AdabcoJob *part = NULL;
        const JobSection own = domain_section(parts->items[k]);
        emitter->failed |= parts_job(&emitter->scratch, job, section, name, k, &part) != ADABCO_OK;
        emitter->job = emitter->failed ? job : part;
        emitter_open_map(emitter);
        write_keys(emitter, &own);
        emitter_close_map(emitter);
        emitter->job = job;
        adabco_release(&emitter->scratch, part);
    }
    emitter_close_list(emitter);
}

static void write_table(Emitter *emitter, const char *section, const AdabcoParameter *parameter,
                        const char *values) {
    for (; parameter && parameter->name; parameter++) {
        const Value *value = job_value(emitter->job, section, parameter->name);
        const bool given = value && !value_is_word(value, "auto");
        const void *field = values + parameter->offset;
        if (!is_present(parameter, field, given)) {
            continue;
        }
        write_name(emitter, parameter->name);
        if (parameter->type == ADABCO_DOMAINS) {
            write_parts(emitter, section, parameter->name, field);
        } else {
            write_field(emitter, parameter, field,
                        given ? value_is_scalar(value) : !parameter_is_derived(parameter));
        }
    }
}

static void write_keys(Emitter *emitter, const JobSection *section) {
    if (section->kind) {
        write_plain(emitter, "kind");
        write_name(emitter, section->kind);
    }
    for (size_t i = 0; i < 2; i++) {
        write_table(emitter, section->name ? section->name : "", section->tables[i].parameters,
                    section->tables[i].values);
    }
}

AdabcoStatus job_resolved_text(AdabcoContext *context, const AdabcoJob *job,
                               const JobSection *sections, size_t count, const char **text) {
    Emitter emitter;
    ADABCO_TRY(emitter_start(&emitter, context, job));
    for (const JobSection *section = sections; section < sections + count; section++) {
        const bool nested = section->name && (section->kind || section->tables[0].parameters);
        if (nested) {
            write_plain(&emitter, section->name);
            emitter_open_map(&emitter);
        }
        write_keys(&emitter, section);
        if (nested) {
            emitter_close_map(&emitter);
        }
    }
    write_plugins(&emitter);
    return emitter_finish(&emitter, context, text);
}
