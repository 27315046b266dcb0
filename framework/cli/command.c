#include "cli/command.h"

#include "core/context.h"
#include "core/nearest.h"

#include <string.h>
#include <unistd.h>

static size_t count_options(const Command *command) {
    size_t count = 0;
    while (command->options && command->options[count].name) {
        count++;
    }
    return count;
}

/* For --name, --name=VALUE, -n or -nVALUE. `attached` is NULL if the word holds no value. */
static AdabcoStatus find_option(AdabcoContext *context, const Command *command, const char *word,
                                size_t *index, const char **attached) {
    const bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long, *end = start + strcspn(start, "=");
    const char *name = context_format(context, "%.*s", (int)(end - start), start);
    ADABCO_TRY(adabco_allocated(context));
    Nearest nearest = {.word = name};
    for (*index = 0; *index < count_options(command); ++*index) {
        const Option *option = &command->options[*index];
        if (strcmp(option->name, name) == 0) {
            *attached = *end ? end + 1 : NULL;
            return ADABCO_OK;
        }
        if (!is_long && option->letter == *start) {
            *attached = start[1] ? start + 1 + (start[1] == '=') : NULL;
            return ADABCO_OK;
        }
        nearest_offer(&nearest, option->name);
    }
    nearest_offer(&nearest, "help");
    if (nearest.best) {
        return adabco_reject(context, "%s has no option '%.80s'; did you mean '--%s'?",
                             command->name, word, nearest.best);
    }
    return adabco_reject(context, "%s has no option '%.80s'; see `adabco %s --help`", command->name,
                         word, command->name);
}

static AdabcoStatus append(AdabcoContext *context, AdabcoWords *list, size_t room,
                           const char *word) {
    if (!list->words) {
        list->words = adabco_allocate(context, room + 1, sizeof *list->words);
        ADABCO_TRY(adabco_allocated(context));
    }
    ((const char **)list->words)[list->count++] = word;
    return ADABCO_OK;
}

static AdabcoStatus check_repetition(AdabcoContext *context, const Option *option,
                                     const AdabcoWords *earlier, const char *value) {
    if (!value || !earlier->count || strstr(option->placeholder, "...") ||
        strcmp(earlier->words[0], value) == 0) {
        return ADABCO_OK;
    }
    return adabco_reject(context, "--%s is given twice, as '%.200s' and as '%.200s'", option->name,
                         earlier->words[0], value);
}

AdabcoStatus invocation_parse(Invocation *invocation, const Command *command, char *const *words,
                              bool *wants_help) {
    AdabcoContext *context = &invocation->context;
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    AdabcoWords *options = adabco_allocate(context, count_options(command), sizeof *options);
    ADABCO_TRY(adabco_allocated(context));
    invocation->options = options;
    bool operands_only = false;
    for (size_t i = 0; i < count && !*wants_help; i++) {
        const char *word = words[i], *value = NULL;
        size_t index = 0;
        if (operands_only || word[0] != '-' || !word[1]) {
            ADABCO_TRY(append(context, &invocation->operands, count, word));
        } else if (strcmp(word, "--") == 0) {
            operands_only = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            *wants_help = true;
        } else {
            ADABCO_TRY(find_option(context, command, word, &index, &value));
            const Option *option = &command->options[index];
            if (!option->placeholder && value) {
                return adabco_reject(context, "--%s takes no value", option->name);
            }
            if (option->placeholder && !value && words[i + 1] &&
                strncmp(words[i + 1], "--", 2) != 0) {
                value = words[++i];
            }
            if (option->placeholder && (!value || !value[0])) {
                return adabco_reject(context, "--%s needs a value: %s", option->name,
                                     option->placeholder);
            }
            ADABCO_TRY(check_repetition(context, option, &options[index], value));
            ADABCO_TRY(append(context, &options[index], count, value ? value : ""));
        }
    }
    return ADABCO_OK;
}

const char *invocation_option(const Invocation *invocation, size_t option) {
    const AdabcoWords *values = &invocation->options[option];
    return values->count ? values->words[values->count - 1] : NULL;
}

/* A file's name may hold a = too, as in n=10/job.yaml. */
static bool is_override(const char *word) {
    return word[strcspn(word, "=/")] == '=' && !(strchr(word, '/') && access(word, F_OK) == 0);
}

AdabcoStatus invocation_edit(Invocation *invocation, size_t first, size_t plugin_option,
                             JobEdit *edit) {
    AdabcoContext *context = &invocation->context;
    const AdabcoWords *operands = &invocation->operands;
    *edit = (JobEdit){.plugins = invocation->options[plugin_option]};
    for (size_t i = first; i < operands->count; i++) {
        const char *word = operands->words[i];
        if (is_override(word)) {
            ADABCO_TRY(append(context, &edit->settings, operands->count, word));
        } else if (edit->file) {
            return adabco_reject(context,
                                 "'%.200s' is not KEY=VALUE, and the job file is already '%.200s'; "
                                 "quote a setting that has spaces",
                                 word, edit->file);
        } else {
            edit->file = word;
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus fill_job(Invocation *invocation, size_t plugin_option, AdabcoJob *job) {
    JobEdit edit;
    ADABCO_TRY(invocation_edit(invocation, 0, plugin_option, &edit));
    return job_edit(&invocation->context, job, &edit);
}

AdabcoStatus invocation_job(Invocation *invocation, size_t plugin_option, AdabcoJob **job) {
    AdabcoContext *context = &invocation->context;
    *job = adabco_job_create();
    return job_agree(context, *job,
                     *job ? fill_job(invocation, plugin_option, *job)
                          : adabco_fail(context, "out of memory"));
}

AdabcoStatus invocation_with_job(Invocation *invocation, size_t plugin_option,
                                 AdabcoStatus (*work)(Invocation *invocation, AdabcoJob *job)) {
    AdabcoJob *job = NULL;
    AdabcoStatus status = invocation_job(invocation, plugin_option, &job);
    if (status == ADABCO_OK) {
        status = work(invocation, job);
    }
    adabco_job_destroy(job);
    return status;
}
