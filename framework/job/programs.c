#include "job/programs.h"

#include "job/keys.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool same_command(const AdabcoWords *first, const AdabcoWords *second) {
    bool same = first->count == second->count && strcmp(first->directory, second->directory) == 0;
    for (size_t i = 0; same && i < first->count; i++) {
        same = strcmp(first->words[i], second->words[i]) == 0;
    }
    return same;
}

static AdabcoStatus add_command(AdabcoContext *context, const char *section, const Value *value,
                                Programs *programs) {
    if (!value || value_is_null(value) || value_is_word(value, "auto")) {
        return ADABCO_OK;
    }
    AdabcoWords *command = &programs->commands[programs->command_count];
    ADABCO_TRY(job_bind_words(context, section, "command", value, command));
    const AdabcoWords *first = programs->commands;
    while (!same_command(first, command)) {
        first++;
    }
    programs->command_count += first == command;
    return ADABCO_OK;
}

static AdabcoStatus find_commands(AdabcoContext *context, const AdabcoJob *job,
                                  Programs *programs) {
    size_t most = job->given.count;
    for (size_t i = 0; i < job->swept.count; i++) {
        most += job->swept.keys[i].value.count;
    }
    programs->commands = adabco_allocate(context, most, sizeof *programs->commands);
    ADABCO_TRY(adabco_allocated(context));
    for (const Key *key = job->given.keys; key < job->given.keys + job->given.count; key++) {
        ADABCO_TRY(add_command(context, key->section,
                               strcmp(key->name, "command") == 0 ? &key->value : NULL, programs));
    }
    for (const Key *axis = job->swept.keys; axis < job->swept.keys + job->swept.count; axis++) {
        for (size_t i = 0; i < axis->value.count; i++) {
            const Value *item = &axis->value.items[i];
            ADABCO_TRY(add_command(
                context, axis->section,
                strcmp(axis->name, "command") == 0 ? item : value_item(item, "command"), programs));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus find_programs(AdabcoContext *context, AdabcoJob *job, const char *text,
                                  Programs *programs) {
    ADABCO_TRY(job_read_text(context, job, text, "the archive's job"));
    const Value *names = &job->plugin_names;
    const char **paths = adabco_allocate(context, names->count, sizeof *paths);
    for (size_t i = 0; paths && i < names->count; i++) {
        paths[i] = value_path(context, &names->items[i]);
    }
    *programs = (Programs){.plugins = {.count = names->count, .words = paths}};
    return find_commands(context, job, programs);
}

AdabcoStatus programs_of_job(AdabcoContext *context, const char *job, Programs *programs) {
    AdabcoJob *parsed = adabco_job_create();
    const AdabcoStatus status = parsed ? find_programs(context, parsed, job, programs)
                                       : adabco_fail(context, "out of memory");
    adabco_job_destroy(parsed);
    return status;
}

static bool lies_in(const char *path, const char *directory) {
    char file[PATH_MAX], home[PATH_MAX];
    return realpath(path, file) && realpath(directory, home) &&
           strncmp(file, home, strlen(home)) == 0 && file[strlen(home)] == '/';
}

bool word_is_script(const AdabcoWords *command, size_t index, const char *path) {
    static const char *const endings[] = {".py", ".sh", ".r",   ".jl",  ".m",  ".pl",
                                          ".rb", ".js", ".lua", ".awk", ".jar"};
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return false;
    }
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            return true;
        }
    }
    /* An interpreter belongs to the machine, and may be upgraded. */
    return index == 0 && strchr(command->words[0], '/') && lies_in(path, command->directory);
}

AdabcoStatus programs_files(AdabcoContext *context, const Programs *programs, bool scripts_only,
                            AdabcoWords *paths) {
    size_t most = 0;
    for (size_t i = 0; i < programs->command_count; i++) {
        most += programs->commands[i].count;
    }
    const char **words = adabco_allocate(context, most, sizeof *words);
    *paths = (AdabcoWords){.words = words};
    for (size_t i = 0; i < programs->command_count; i++) {
        const AdabcoWords *command = &programs->commands[i];
        for (size_t k = 0; k < command->count; k++) {
            const char *word = command->words[k], *equals = strchr(word, '=');
            const char *path =
                path_from(context, command->directory,
                          !scripts_only && word[0] == '-' && equals ? equals + 1 : word);
            ADABCO_TRY(adabco_allocated(context));
            if (!scripts_only || word_is_script(command, k, path)) {
                words[paths->count++] = path;
            }
        }
    }
    return adabco_allocated(context);
}
