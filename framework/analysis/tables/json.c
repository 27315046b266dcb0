/* The summaries for programs. What is absent is null. */
#include "analysis/tables/writers.h"

#include <jansson.h>
#include <math.h>

static json_t *number_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *estimate_json(const Estimate *estimate) {
    if (isnan(estimate->mean)) {
        return json_null();
    }
    return json_pack("{so so so}", "mean", number_json(estimate->mean), "low",
                     number_json(estimate->low), "high", number_json(estimate->high));
}

/* Numbers, flags and lists of them keep their type. */
static json_t *value_json(const char *value) {
    json_t *parsed = json_loads(value, JSON_DECODE_ANY, NULL);
    if (json_is_number(parsed) || json_is_boolean(parsed) || json_is_array(parsed)) {
        return parsed;
    }
    json_decref(parsed);
    const double number = text_number(value);
    if (fabs(number) < 0x1p53) {
        return json_real(number);
    }
    return *value ? json_string(value) : json_null();
}

static json_t *keys_json(const Study *study, const Configuration *configuration) {
    json_t *object = json_object();
    for (size_t i = 0; i < study->keys.count; i++) {
        const char *name = study->keys.items[i].name;
        json_object_set_new(object, name, value_json(configuration_value(configuration, name)));
    }
    return object;
}

static json_t *names_json(const Entries *names) {
    json_t *list = json_array();
    for (size_t i = 0; i < names->count; i++) {
        json_array_append_new(list, json_string(names->items[i].name));
    }
    return list;
}

static json_t *failure_json(const Run *run) {
    return run ? json_pack("{sI so? so?}", "run", (json_int_t)run->stored.index, "archive",
                           json_string(run->path), "message", json_string(run->stored.message))
               : json_null();
}

static json_t *summary_json(const Table *table, size_t row) {
    const Study *study = table->report->study;
    const Summary *summary = &table->report->summaries[row];
    const Configuration *configuration = summary->configuration;
    json_t *runs = json_pack("{sI}", "total", (json_int_t)configuration->run_count);
    for (RunStatus status = 0; status < RUN_STATUS_COUNT; status++) {
        json_object_set_new(runs, run_status_names[status],
                            json_integer((json_int_t)summary->runs[status]));
    }
    json_t *object = json_pack(
        "{sI so sI so so sI sI sI ss? so so? sI}", "configuration",
        (json_int_t)configuration->index, "keys", keys_json(study, configuration), "first_run",
        (json_int_t)configuration->runs->stored.index, "runs", runs, "first_failure",
        failure_json(summary->first_failure), "rounds",
        (json_int_t)configuration->stored->shape.rounds, "intrinsic_dim",
        (json_int_t)configuration->stored->shape.facts.intrinsic_dim, "fitted_horizons",
        (json_int_t)summary->fitted_points, "no_certificate_because", summary_objection(summary),
        "on_edge", names_json(&configuration->edges), "reference",
        summary->reference ? json_integer((json_int_t)summary->reference->index) : NULL, "pairs",
        (json_int_t)summary->pairs);
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (!json_object_get(object, column->name)) {
            json_object_set_new(object, column->name, estimate_json(&column->cells[row]));
        }
    }
    return object;
}

static json_t *provenance_json(const ArchiveHeader *header) {
    json_t *object = json_pack(
        "{ss? so? so? sI}", "read", header->read, "created", json_string(header->created),
        "command_line", json_string(header->command_line), "ranks", (json_int_t)header->ranks);
    for (ProvenanceItem item = 0; item < PROVENANCE_COUNT; item++) {
        json_object_set_new(object, provenance_names[item],
                            json_string(header->provenance.items[item]));
    }
    return object;
}

AdabcoStatus write_json_table(AdabcoContext *context, const Table *table, FILE *stream) {
    const Report *report = table->report;
    const Study *study = report->study;
    json_t *configurations = json_array();
    bool complete = true;
    for (size_t row = 0; complete && row < study->count; row++) {
        complete = json_array_append_new(configurations, summary_json(table, row)) == 0;
    }
    json_t *document = json_pack("{so so sb ss? so so}", "provenance",
                                 provenance_json(archive_header(study->archives[0])), "tuned",
                                 names_json(&study->tuned), "held_out", study->held_out,
                                 "exponent_key", report->exponent_key, "notes",
                                 names_json(&report->notes), "configurations", configurations);
    complete = complete && json_dumpf(document, stream, JSON_INDENT(2)) == 0;
    json_decref(document);
    fputc('\n', stream);
    return complete ? ADABCO_OK : adabco_fail(context, "the JSON could not be written");
}
