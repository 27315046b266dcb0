#include "archive/trust.h"

#include "archive/relocate.h"
#include "core/hash.h"
#include "io/output.h"
#include "job/programs.h"

#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Programs programs;
    char *text, *path; /* NULL for a job that runs nothing */
} Record;

/* As the XDG Base Directory Specification has it. */
static const char *state_directory(AdabcoContext *context) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0] == '/') {
        return state;
    }
    if (!home || home[0] != '/') {
        const struct passwd *user = getpwuid(geteuid());
        home = user ? user->pw_dir : "/nonexistent";
    }
    return context_format(context, "%s/.local/state", home);
}

static AdabcoStatus describe_record(AdabcoContext *context, const ArchiveHeader *header,
                                    Record *record) {
    *record = (Record){0};
    ADABCO_TRY(programs_of_job(context, header->job, &record->programs));
    if (record->programs.command_count + record->programs.plugins.count == 0) {
        return ADABCO_OK;
    }
    const char *directory = state_directory(context);
    record->text = context_format(context, "# %zu bytes\n%s# inputs: %s\n", strlen(header->job),
                                  header->job, header->inputs);
    ADABCO_TRY(adabco_allocated(context));
    record->path = context_format(context, "%s/adabco/own/%016" PRIx64 ".yaml", directory,
                                  hash_text(record->text));
    return adabco_allocated(context);
}

/* The hash in the file's name only finds it. It could be forged, so the bytes decide. */
static bool is_safe(const Record *record) {
    FILE *file = record->path ? fopen(record->path, "rbe") : NULL;
    if (!file) {
        return !record->path;
    }
    const char *next = record->text;
    while (*next && getc(file) == (unsigned char)*next) {
        next++;
    }
    const bool equal = !*next && getc(file) == EOF;
    fclose(file);
    return equal;
}

AdabcoStatus trust_is_safe(AdabcoContext *context, const ArchiveHeader *header, bool *safe) {
    Record record;
    ADABCO_TRY(describe_record(context, header, &record));
    *safe = is_safe(&record);
    return ADABCO_OK;
}

AdabcoStatus trust_record(AdabcoContext *context, const ArchiveHeader *header) {
    Record record;
    ADABCO_TRY(describe_record(context, header, &record));
    if (is_safe(&record)) {
        return ADABCO_OK;
    }
    for (char *slash = record.path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(record.path, S_IRWXU); /* a failure shows when the file is opened */
        *slash = '/';
    }
    Output output;
    ADABCO_TRY(output_open(context, record.path, &output));
    fputs(record.text, output.stream);
    return output_close(context, &output, ADABCO_OK);
}

/* Other bytes could move a terminal's cursor, and hide what came before. */
static void show_word(const char *word, FILE *stream) {
    const char *quote = !word[0] || strchr(word, ' ') ? "\"" : "";
    fprintf(stream, " %s", quote);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        fprintf(stream,
                *at == '"' || *at == '\\' ? "\\%c"
                : *at < ' ' || *at > '~'  ? "\\x%02x"
                                          : "%c",
                *at);
    }
    fputs(quote, stream);
}

static const char *list_programs(AdabcoContext *context, const char *path,
                                 const Programs *programs) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) {
        return NULL;
    }
    fputs("the job in", stream);
    show_word(path, stream);
    fputs(" would", stream);
    for (size_t i = 0; i < programs->plugins.count; i++) {
        fputs("\n  load the plugin", stream);
        show_word(programs->plugins.words[i], stream);
    }
    for (size_t i = 0; i < programs->command_count; i++) {
        const AdabcoWords *command = &programs->commands[i];
        fputs("\n  run", stream);
        for (size_t k = 0; k < command->count; k++) {
            show_word(command->words[k], stream);
        }
        fputs("\n    in the directory", stream);
        show_word(command->directory, stream);
    }
    const char *listing = fclose(stream) == 0 ? context_format(context, "%s", text) : NULL;
    free(text);
    return listing;
}

AdabcoStatus trust_admit(AdabcoContext *context, Archive *archive, bool trusted,
                         const char **listing) {
    *listing = NULL;
    /* First, since the same script in another directory may import other code. */
    ADABCO_TRY(archive_relocate(context, archive));
    Record record;
    ADABCO_TRY(describe_record(context, archive_header(archive), &record));
    if (trusted || is_safe(&record)) {
        return ADABCO_OK;
    }
    *listing = list_programs(context, archive_path(archive), &record.programs);
    return adabco_reject(context,
                         "nothing was run, because there is no record that you made this job with "
                         "these files in this place; if you trust them, add --trust");
}
