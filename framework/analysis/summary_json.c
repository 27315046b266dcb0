/* The summaries for programs. What is absent is null. */
#include "analysis/summary.h"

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
    for (size_t i = 0; i < study->swept.count; i++) {
        const char *name = study->swept.items[i].name;
        json_object_set_new(object, name, value_json(configuration_value(configuration, name)));
    }
    return object;
}

static json_t *failure_json(const Summary *summary) {
    if (!summary->runs[RUN_FAILED]) {
        return json_null();
    }
    return json_pack("{sI so?}", "run", (json_int_t)summary->first_failure, "message",
                     json_string(summary->failure.message));
}

static json_t *summary_json(const Study *study, const Summary *summary) {
    const Configuration *configuration = summary->configuration;
    json_t *runs = json_pack("{sI}", "total", (json_int_t)configuration->runs);
    for (RunStatus status = 0; status < RUN_STATUS_COUNT; status++) {
        json_object_set_new(runs, run_status_names[status],
                            json_integer((json_int_t)summary->runs[status]));
    }
    json_t *object = json_pack(
        "{sI so sI so so sI sI sI ss?}", "configuration", (json_int_t)configuration->index, "keys",
        keys_json(study, configuration), "first_run", (json_int_t)configuration->first_run, "runs",
        runs, "first_failure", failure_json(summary), "rounds", (json_int_t)summary->shape.rounds,
        "intrinsic_dim", (json_int_t)summary->shape.facts.intrinsic_dim, "fitted_horizons",
        (json_int_t)summary->fitted_horizons, "no_certificate_because", summary_objection(summary));
    for (Result result = 0; result < RESULT_COUNT; result++) {
        json_object_set_new(object, result_formats[result].name,
                            estimate_json(&summary->results[result]));
    }
    json_object_set_new(object, "regret_exponent",
                        estimate_json(&summary->exponents[RESULT_REGRET]));
    json_object_set_new(object, "dynamic_regret_exponent",
                        estimate_json(&summary->exponents[RESULT_DYNAMIC_REGRET]));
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

AdabcoStatus summary_write_json(AdabcoContext *context, const Study *study,
                                const Summary *summaries, FILE *stream) {
    json_t *configurations = json_array();
    bool complete = true;
    for (size_t i = 0; complete && i < study->count; i++) {
        complete = json_array_append_new(configurations, summary_json(study, &summaries[i])) == 0;
    }
    json_t *document =
        json_pack("{so so}", "provenance", provenance_json(archive_header(study->archives[0])),
                  "configurations", configurations);
    complete = complete && json_dumpf(document, stream, JSON_INDENT(2)) == 0;
    json_decref(document);
    fputc('\n', stream);
    return complete ? ADABCO_OK : adabco_fail(context, "the JSON could not be written");
}
