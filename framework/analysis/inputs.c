#include "analysis/inputs.h"

#include "archive/inputs.h"
#include "core/hash.h"
#include "io/hdf5_input.h"
#include "io/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    AdabcoContext *context;
    const char *output;
    uint64_t hash;          /* of the output's present contents */
    char archive[PATH_MAX]; /* its real path */
} Guard;

static AdabcoStatus refuse(const Guard *guard, const char *input) {
    return adabco_reject(guard->context, "%s is the job's input %s, and is not overwritten",
                         guard->output, input);
}

/* A moved folder keeps the end of each path, somewhere above or beside the archive. */
static AdabcoStatus check_name(const Guard *guard, const char *input) {
    if (same_file(guard->output, input)) {
        return refuse(guard, input);
    }
    for (const char *slash = guard->archive; slash; slash = strchr(slash + 1, '/')) {
        for (const char *end = input; end && *end; end = strchr(end + 1, '/')) {
            char moved[2 * PATH_MAX];
            snprintf(moved, sizeof moved, "%.*s/%s", (int)(slash - guard->archive), guard->archive,
                     end);
            if (same_file(guard->output, moved)) {
                return refuse(guard, input);
            }
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus check_hashed_input(const Guard *guard, const char *input, const char *hash) {
    if (strtoull(hash, NULL, 16) == guard->hash || same_file(guard->output, input)) {
        return refuse(guard, input);
    }
    return access(input, F_OK) == 0 ? ADABCO_OK : check_name(guard, input);
}

static AdabcoStatus check_hashed_inputs(const Guard *guard, const char *text) {
    Entries inputs = {0};
    ADABCO_TRY(inputs_read(guard->context, text, &inputs));
    for (size_t i = 0; i < inputs.count; i++) {
        ADABCO_TRY(check_hashed_input(guard, inputs.items[i].name, inputs.items[i].value));
    }
    return ADABCO_OK;
}

static AdabcoStatus check_search_path(const Guard *guard, const char *program) {
    const char *directory = strchr(program, '/') ? NULL : getenv("PATH");
    while (directory && *directory) {
        char path[PATH_MAX];
        const size_t length = strcspn(directory, ":");
        snprintf(path, sizeof path, "%.*s/%s", (int)length, directory, program);
        if (same_file(guard->output, path)) {
            return refuse(guard, program);
        }
        directory += length + (directory[length] == ':');
    }
    return ADABCO_OK;
}

/* Any word of a program's command may name its script or its data. */
static AdabcoStatus check_programs(const Guard *guard, const Value *value) {
    const Value *words = value->type == VALUE_MAP ? value_item(value, "words") : NULL;
    const Value *directory = words ? value_item(value, "directory") : NULL;
    const bool single = directory && value_is_scalar(words);
    for (size_t i = 0; directory && i < (single ? 1 : words->count); i++) {
        const char *word = single ? words->text : words->items[i].text, *equals = strchr(word, '=');
        word = word[0] == '-' && equals ? equals + 1 : word;
        const char *path =
            *word == '/' ? word : context_format(guard->context, "%s/%s", directory->text, word);
        ADABCO_TRY(adabco_allocated(guard->context));
        ADABCO_TRY(check_name(guard, path));
        ADABCO_TRY(check_search_path(guard, word));
    }
    for (size_t i = 0; !directory && i < value->count; i++) {
        ADABCO_TRY(check_programs(guard, &value->items[i]));
    }
    return ADABCO_OK;
}

/* The job file is a word of one of the command lines, which are quoted as for a shell. */
static AdabcoStatus check_command_line(const Guard *guard, const char *line) {
    char *word = adabco_allocate(guard->context, strlen(line) + 1, 1);
    ADABCO_TRY(adabco_allocated(guard->context));
    for (; *line; line += *line != '\0') {
        size_t length = 0;
        for (bool quoted = false; *line && (quoted || !strchr(" \n", *line)); line++) {
            if (*line == '\'') {
                quoted = !quoted;
            } else {
                line += !quoted && *line == '\\' && line[1];
                word[length++] = *line;
            }
        }
        word[length] = '\0';
        if (word[strcspn(word, "=/")] != '=') {
            ADABCO_TRY(check_name(guard, word));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus check_archives(AdabcoContext *context, const Study *study, const char *path) {
    Guard guard = {.context = context, .output = path};
    ADABCO_TRY(hash_file(context, path, &guard.hash));
    for (size_t i = 0; i < study->archive_count; i++) {
        const ArchiveHeader *header = archive_header(study->archives[i]);
        if (!realpath(study->paths[i], guard.archive)) {
            return adabco_fail(context, "%s has gone", study->paths[i]);
        }
        Value job;
        ADABCO_TRY(stored_job_parse(context, header->job, &job));
        ADABCO_TRY(check_hashed_inputs(&guard, header->inputs));
        ADABCO_TRY(check_programs(&guard, &job));
        ADABCO_TRY(check_command_line(&guard, header->command_line));
    }
    return ADABCO_OK;
}

/* An archive does not know where its job file was, if that was named from another directory. */
static bool is_yaml(const char *path) {
    char real[PATH_MAX];
    const char *ending = realpath(path, real) ? strrchr(real, '.') : NULL;
    return ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
}

AdabcoStatus study_check_output(AdabcoContext *context, const Study *study, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return ADABCO_OK;
    }
    if (input_is_hdf5(path) || is_yaml(path)) {
        return adabco_reject(context, "%s is %s file, and is not overwritten", path,
                             is_yaml(path) ? "a job" : "an HDF5");
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, check_archives(&scratch, study, path));
}
