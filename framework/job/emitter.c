#include "job/emitter.h"

#include "core/context.h"
#include "core/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void emit(Emitter *emitter, int initialized) {
    if (initialized && emitter->failed) {
        yaml_event_delete(&emitter->event);
    } else if (!initialized || !yaml_emitter_emit(&emitter->yaml, &emitter->event)) {
        emitter->failed = true;
    }
}

static void write_scalar(Emitter *emitter, const char *text, yaml_scalar_style_t style) {
    emit(emitter, text && yaml_scalar_event_initialize(&emitter->event, NULL, NULL,
                                                       (const yaml_char_t *)text, -1, 1, 1, style));
}

void write_plain(Emitter *emitter, const char *text) {
    write_scalar(emitter, text, YAML_PLAIN_SCALAR_STYLE);
}

void write_quoted(Emitter *emitter, const char *text) {
    write_scalar(emitter, text, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

/* A kind or a choice, quoted only if YAML might take it for a number, a truth value or null. */
void write_name(Emitter *emitter, const char *name) {
    static const char *const reserved[] = {"true", "false", "yes", "no", "on", "off", "null"};
    bool plain = name[0] >= 'a' && name[0] <= 'z';
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++) {
        plain = plain && strcasecmp(name, reserved[i]) != 0;
    }
    (plain ? write_plain : write_quoted)(emitter, name);
}

void write_real(Emitter *emitter, double number) {
    char text[NUMBER_SIZE];
    number_write(number, text);
    write_plain(emitter, text);
}

void write_count(Emitter *emitter, uint64_t count) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, count);
    write_plain(emitter, text);
}

void emitter_open_list(Emitter *emitter) {
    emit(emitter, yaml_sequence_start_event_initialize(&emitter->event, NULL, NULL, 1,
                                                       YAML_FLOW_SEQUENCE_STYLE));
}

void emitter_close_list(Emitter *emitter) {
    emit(emitter, yaml_sequence_end_event_initialize(&emitter->event));
}

void emitter_open_map(Emitter *emitter) {
    emit(emitter, yaml_mapping_start_event_initialize(&emitter->event, NULL, NULL, 1,
                                                      YAML_BLOCK_MAPPING_STYLE));
}

void emitter_close_map(Emitter *emitter) {
    emit(emitter, yaml_mapping_end_event_initialize(&emitter->event));
}

AdabcoStatus emitter_start(Emitter *emitter, AdabcoContext *context, const AdabcoJob *job) {
    if (!job->verbatim) {
        ADABCO_TRY(job_load_plugins(context, job));
    }
    *emitter = (Emitter){.scratch = context_scratch(context), .job = job};
    emitter->stream = open_memstream(&emitter->text, &emitter->length);
    if (!emitter->stream) {
        return adabco_fail(context, "out of memory");
    }
    emitter->failed = !yaml_emitter_initialize(&emitter->yaml);
    yaml_emitter_set_output_file(&emitter->yaml, emitter->stream);
    yaml_emitter_set_unicode(&emitter->yaml, 1);
    yaml_emitter_set_width(&emitter->yaml, -1);
    emit(emitter, yaml_stream_start_event_initialize(&emitter->event, YAML_UTF8_ENCODING));
    emit(emitter, yaml_document_start_event_initialize(&emitter->event, NULL, NULL, NULL, 1));
    emitter_open_map(emitter);
    return ADABCO_OK;
}

AdabcoStatus emitter_finish(Emitter *emitter, AdabcoContext *context, const char **text) {
    emitter_close_map(emitter);
    emit(emitter, yaml_document_end_event_initialize(&emitter->event, 1));
    emit(emitter, yaml_stream_end_event_initialize(&emitter->event));
    yaml_emitter_delete(&emitter->yaml);
    emitter->failed |= fclose(emitter->stream) != 0;
    *text = emitter->failed ? NULL : context_format(context, "%s", emitter->text);
    free(emitter->text);
    context_close(&emitter->scratch);
    return emitter->failed ? adabco_reject(context, "the job cannot be stored: its text and paths "
                                                    "must be UTF-8, and its lists shallow")
                           : adabco_allocated(context);
}

void write_plugins(Emitter *emitter) {
    const Plugins *plugins = emitter->job->plugins;
    write_plain(emitter, "plugins");
    emitter_open_list(emitter);
    for (size_t i = 0; emitter->job->verbatim && i < emitter->job->plugin_names.count; i++) {
        write_quoted(emitter, emitter->job->plugin_names.items[i].text);
    }
    for (size_t i = 0; i < plugins->count; i++) {
        write_quoted(emitter, plugins->paths[i]);
    }
    emitter_close_list(emitter);
}

void emitter_open_words(Emitter *emitter, const char *directory) {
    emitter_open_map(emitter);
    write_plain(emitter, "directory");
    write_quoted(emitter, directory);
    write_plain(emitter, "words");
}
