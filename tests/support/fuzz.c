#include "support/fuzz.h"

#include "core/context.h"
#include "io/polytopes/formats.h"
#include "job/settings.h"

#include <adabco/data.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fuzz_targets[] = {"job", "ine", "mps", "data", NULL};

static AdabcoStatus resolve(AdabcoContext *context, AdabcoJob *run, const char **text) {
    static const char *const defaults[] = {"polytope", "entropic", "quadratic", "fkm"};
    Registry *registry = NULL;
    Settings settings;
    JobSection sections[SETTINGS_SECTIONS + KIND_COUNT];
    settings_sections(&settings, sections);
    ADABCO_TRY(job_registry(context, run, &registry));
    for (ModuleKind kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = NULL;
        const AdabcoModule *module = NULL;
        ADABCO_TRY(job_kind(context, run, module_kind_names[kind], defaults[kind], &name));
        ADABCO_TRY(registry_find(context, registry, kind, name, &module));
        sections[SETTINGS_SECTIONS + kind] =
            (JobSection){module_kind_names[kind],
                         name,
                         {{module->parameters, adabco_allocate(context, 1, module->state_size)}}};
    }
    const size_t count = sizeof sections / sizeof *sections;
    for (size_t i = 0; i < count; i++) {
        ADABCO_TRY(job_bind(context, run, &sections[i]));
    }
    return job_resolved_text(context, run, sections, count, text);
}

static AdabcoStatus resolve_last_run(AdabcoContext *context, AdabcoJob *job, const char **text) {
    JobSweep sweep;
    AdabcoJob *run = NULL;
    ADABCO_TRY(job_sweep(context, job, &sweep));
    ADABCO_TRY(job_select(context, job, sweep.configurations * sweep.replicates - 1, &run));
    const AdabcoStatus status = resolve(context, run, text);
    adabco_job_destroy(run);
    return status;
}

/* A job's text, then overrides, each after a form feed. Storing must not change a valid job. */
static AdabcoStatus read_job(AdabcoContext *context, char *text, AdabcoJob *job, AdabcoJob *copy) {
    ADABCO_TRY(job_read_text(context, job, strsep(&text, "\f"), "job"));
    while (text) {
        ADABCO_TRY(adabco_job_set(job, strsep(&text, "\f"), &context->error));
    }
    ADABCO_TRY(adabco_job_set(job, "plugins=[]", &context->error)); /* never load a file */
    const char *stored = NULL, *before = NULL, *after = "";
    ADABCO_TRY(job_text(context, job, &stored));
    ADABCO_TRY(resolve_last_run(context, job, &before));
    if (job_read_text(context, copy, stored, "stored") != ADABCO_OK ||
        resolve_last_run(context, copy, &after) != ADABCO_OK || strcmp(before, after) != 0) {
        return adabco_fail(context, "%s\n%s\nbecame\n%s", context->error.message, before, after);
    }
    return ADABCO_OK;
}

static AdabcoStatus fuzz_job(AdabcoContext *context, char *text) {
    AdabcoJob *job = adabco_job_create(), *copy = adabco_job_create();
    const AdabcoStatus status = read_job(context, text, job, copy);
    adabco_job_destroy(job);
    adabco_job_destroy(copy);
    return status;
}

static AdabcoStatus fuzz_polytope(AdabcoContext *context, bool mps, char *text) {
    Constraints constraints = {0};
    ADABCO_TRY((mps ? parse_mps : parse_ine)(context, "polytope", text, &constraints));
    size_t *columns = adabco_allocate(context, constraints.dim, sizeof *columns);
    double *values = adabco_doubles(context, constraints.dim);
    ADABCO_TRY(adabco_allocated(context));
    bool sound = true;
    for (size_t i = 0; i < constraints.count; i++) {
        const size_t count = constraints.read_row(constraints.source, i, columns, values);
        sound = sound && isfinite(constraints.bounds[i]);
        for (size_t j = 0; j < count; j++) {
            sound = sound && isfinite(values[j]) && columns[j] < constraints.dim &&
                    (j == 0 || columns[j - 1] < columns[j]);
        }
    }
    return sound ? ADABCO_OK : adabco_fail(context, "the rows are not as promised");
}

/* The size of the input chooses the options, so that any file can serve as a seed. */
static AdabcoStatus fuzz_data(AdabcoContext *context, const char *text, size_t size) {
    const AdabcoDataSource source = {.file = "data",
                                     .labelled = size % 2,
                                     .header = (int)(size / 2 % 3),
                                     .decimal = (int)(size / 6 % 3),
                                     .two_classes = size % 4 == 1,
                                     .prices = size % 4 == 2,
                                     .missing = (int)(size / 18 % 3),
                                     .table = size / 54 % 3};
    AdabcoData data;
    ADABCO_TRY(adabco_data_parse(context, &source, text, size, &data));
    bool sound = data.rows > 0 && data.columns > 0;
    for (size_t i = 0; i < data.rows; i++) {
        const AdabcoDataRow row = adabco_data_row(&data, i);
        sound = sound && (!source.labelled || isfinite(data.labels[i]));
        for (size_t j = 0; j < row.count; j++) {
            sound = sound && isfinite(row.values[j]) &&
                    (!row.indices || (row.indices[j] < data.columns &&
                                      (j == 0 || row.indices[j - 1] < row.indices[j])));
        }
    }
    return sound ? ADABCO_OK : adabco_fail(context, "the table is not as promised");
}

AdabcoStatus fuzz_run(const char *target, const void *bytes, size_t size) {
    AdabcoContext context = context_open(NULL);
    char *text = calloc(size + 1, 1); /* with no padding, so that ASan sees an overrun */
    memcpy(text, bytes, size);
    AdabcoStatus status = ADABCO_OK;
    if (strcmp(target, "job") == 0) {
        status = fuzz_job(&context, text);
    } else if (strcmp(target, "data") == 0) {
        status = fuzz_data(&context, text, size);
    } else {
        status = fuzz_polytope(&context, strcmp(target, "mps") == 0, text);
    }
    if (status != ADABCO_OK && (status != ADABCO_BAD_INPUT || !context.error.message[0])) {
        fprintf(stderr, "%s: status %d: %s\n", target, (int)status, context.error.message);
        status = ADABCO_FAILED;
    }
    free(text);
    context_close(&context);
    return status;
}
