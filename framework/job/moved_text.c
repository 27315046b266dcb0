#include "job/moved_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

static bool copy_events(yaml_parser_t *parser, const Entries *moves, yaml_emitter_t *emitter) {
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return false;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        const char *path = event.type == YAML_SCALAR_EVENT
                               ? entries_find(moves, (const char *)event.data.scalar.value)
                               : NULL;
        if (path) {
            yaml_event_delete(&event);
            if (!yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)path, -1, 1,
                                              1, YAML_DOUBLE_QUOTED_SCALAR_STYLE)) {
                return false;
            }
        }
        if (!yaml_emitter_emit(emitter, &event)) {
            return false;
        }
    }
    return true;
}

AdabcoStatus job_text_move(AdabcoContext *context, const Entries *moves, const char **text) {
    if (moves->count == 0) {
        return ADABCO_OK;
    }
    yaml_parser_t parser = {0};
    yaml_emitter_t emitter = {0};
    char *moved = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&moved, &length);
    bool copied = stream && yaml_parser_initialize(&parser) && yaml_emitter_initialize(&emitter);
    if (copied) {
        yaml_parser_set_input_string(&parser, (const unsigned char *)*text, strlen(*text));
        yaml_emitter_set_output_file(&emitter, stream);
        yaml_emitter_set_unicode(&emitter, 1);
        yaml_emitter_set_width(&emitter, -1);
        copied = copy_events(&parser, moves, &emitter);
    }
    yaml_parser_delete(&parser);
    yaml_emitter_delete(&emitter);
    copied = stream && fclose(stream) == 0 && copied;
    *text = copied ? context_format(context, "%s", moved) : *text;
    free(moved);
    return copied
               ? adabco_allocated(context)
               : adabco_reject(
                     context, "a job in the archive is damaged, or the folder's name is not UTF-8");
}
