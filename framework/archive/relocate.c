#include "archive/relocate.h"

#include "archive/inputs.h"
#include "job/programs.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* No real path is deeper, and a forged one could make the search long. */
enum { DEEPEST_PATH = 64 };

typedef struct {
    AdabcoContext *context;
    const char *home; /* the archive's directory */
    Entries inputs, moves;

    /* What is being sought. */
    const char *hash;
    const AdabcoWords *command;
} Search;

typedef bool Test(const Search *search, const char *candidate);

/* The longest ending first, and for each the nearest directory first. The last ending is empty.
 * NULL if no candidate passes. */
static const char *seek(const Search *search, const char *stored, Test *passes) {
    const char *ending = stored;
    for (int depth = 0; stored[0] == '/' && ending && depth < DEEPEST_PATH; depth++) {
        for (const char *end = strchr(search->home, '\0'); end;
             end = memrchr(search->home, '/', (size_t)(end - search->home))) {
            char candidate[2 * PATH_MAX];
            snprintf(candidate, sizeof candidate, "%.*s%s", (int)(end - search->home), search->home,
                     ending);
            if (passes(search, candidate)) {
                return context_format(search->context, "%s", candidate);
            }
        }
        ending = *ending ? strchrnul(ending + 1, '/') : NULL;
    }
    return NULL;
}

static bool has_hash(const Search *search, const char *candidate) {
    return input_matches(candidate, search->hash);
}

static bool is_directory(const Search *search, const char *candidate) {
    (void)search;
    struct stat file;
    return stat(candidate, &file) == 0 && S_ISDIR(file.st_mode);
}

/* The hash of the script that a word names from the command's stored directory, else NULL. */
static const char *script_hash(const Search *search, const char *word) {
    const char *path =
        word[0] == '/' ? NULL : path_from(search->context, search->command->directory, word);
    return path ? entries_find(&search->inputs, path) : NULL;
}

/* Release 0.1 recorded no hash of a script, so then its name must do. */
static bool holds_scripts(const Search *search, const char *candidate) {
    const AdabcoWords *command = search->command;
    const AdabcoWords there = {command->count, command->words, candidate};
    bool found = false;
    for (size_t i = 0; candidate[0] && i < command->count; i++) {
        const char *word = command->words[i], *hash = script_hash(search, word);
        char path[3 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", candidate, word);
        if (hash && !input_matches(path, hash)) {
            return false;
        }
        found |= hash || (word[0] != '/' && word_is_script(&there, i, path));
    }
    return found;
}

static AdabcoStatus find_directory(Search *search, const AdabcoWords *command) {
    AdabcoContext *context = search->context;
    const char *stored = command->directory;
    search->command = command;
    bool hashed = false;
    for (size_t i = 0; i < command->count; i++) {
        hashed |= script_hash(search, command->words[i]) != NULL;
    }
    if (hashed ? holds_scripts(search, stored) : is_directory(search, stored)) {
        return ADABCO_OK;
    }
    const char *found = seek(search, stored, holds_scripts);
    found = found || hashed ? found : seek(search, stored, is_directory);
    for (size_t i = 0; found && i < command->count; i++) {
        const char *word = command->words[i];
        if (script_hash(search, word)) {
            ADABCO_TRY(entries_put(context, &search->moves, path_from(context, stored, word),
                                   path_from(context, found, word)));
        }
    }
    return found ? entries_put(context, &search->moves, stored, found) : ADABCO_OK;
}

static AdabcoStatus find_files(Search *search, const Programs *programs) {
    AdabcoWords words;
    ADABCO_TRY(programs_files(search->context, programs, false, &words));
    for (size_t i = 0; i < search->inputs.count; i++) {
        const Entry *input = &search->inputs.items[i];
        search->hash = input->value;
        /* A script that is named from its directory moves only with that. */
        bool follows = false;
        for (size_t k = 0, at = 0; k < programs->command_count; k++) {
            for (size_t w = 0; w < programs->commands[k].count; w++, at++) {
                follows |= programs->commands[k].words[w][0] != '/' &&
                           programs->commands[k].words[w][0] != '-' &&
                           strcmp(words.words[at], input->name) == 0;
            }
        }
        const char *found =
            follows || has_hash(search, input->name) ? NULL : seek(search, input->name, has_hash);
        if (found) {
            ADABCO_TRY(entries_put(search->context, &search->moves, input->name, found));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus archive_relocate(AdabcoContext *context, Archive *archive) {
    const ArchiveHeader *header = archive_header(archive);
    char path[PATH_MAX];
    if (!realpath(archive_path(archive), path)) {
        return adabco_reject(context, "%s has gone", archive_path(archive));
    }
    *strrchr(path, '/') = '\0';
    Search search = {.context = context, .home = path};
    Programs programs;
    ADABCO_TRY(inputs_read(context, header->inputs, &search.inputs));
    ADABCO_TRY(programs_of_job(context, header->job, &programs));
    for (size_t i = 0; i < programs.command_count; i++) {
        ADABCO_TRY(find_directory(&search, &programs.commands[i]));
    }
    ADABCO_TRY(find_files(&search, &programs));
    ADABCO_TRY(adabco_allocated(context));
    return archive_move(context, archive, &search.moves);
}
