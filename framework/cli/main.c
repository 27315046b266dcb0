/* Chooses the command, runs it, and ends every rank with one message and one status. */
#include "cli/command.h"

#include "cli/launch.h"
#include "core/context.h"
#include "core/group.h"
#include "core/nearest.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each is defined in the file of its name. */
// clang-format off
#define COMMANDS(X) X(run) X(resume) X(extend) X(merge) X(list) X(probe) X(check) X(inspect) X(export) X(plot) X(verify)
// clang-format on

#define DECLARE(name) extern const Command name##_command;
#define ADDRESS(name) &name##_command,
COMMANDS(DECLARE)
static const Command *const commands[] = {COMMANDS(ADDRESS) NULL};

static void print_overview(FILE *stream) {
    fputs("adabco: experiments in bandit convex optimisation\n\n"
          "Usage: adabco COMMAND [ARGUMENTS], alone or under mpirun or srun\n\nCommands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`adabco COMMAND --help` describes a command, and `adabco --version` gives the version."
          "\nExit status: 0 done; 1 a run or a check failed; 2 bad usage or input; 75 stopped early"
          " and can\nbe resumed.\n",
          stream);
}

static void print_help(const Command *command) {
    printf("Usage: adabco %s %s\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->summary);
    for (const Option *option = command->options; option && option->name; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->placeholder ? option->placeholder : "");
        printf("%*s %s\n", width < 28 ? 28 - width : 0, "", option->help);
    }
    printf("%-28s %s\n", "  -h, --help", "show this help");
}

static AdabcoStatus find_command(AdabcoContext *context, const char *name, const Command **found) {
    Nearest nearest = {.word = name};
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            *found = *command;
            return ADABCO_OK;
        }
        nearest_offer(&nearest, (*command)->name);
    }
    return adabco_reject(context, "unknown command '%.80s'; %s", name, nearest_advice(&nearest));
}

/* The words as a shell would take them back. The caller frees the text. */
static char *quote_words(char *const *words) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_-+=.,:/@%";
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (char *const *word = words; stream && *word; word++) {
        const char *quote = (*word)[0] && !(*word)[strspn(*word, safe)] ? "" : "'";
        fprintf(stream, "%s%s", word == words ? "" : " ", quote);
        for (const char *letter = *word; *letter; letter++) {
            fprintf(stream, *letter == '\'' ? "'\\'%c" : "%c", *letter);
        }
        fputs(quote, stream);
    }
    return stream && fclose(stream) == 0 ? text : NULL;
}

static bool is_one_of(const char *word, const char *name, const char *letter) {
    return strcmp(word, name) == 0 || strcmp(word, name + 2) == 0 || strcmp(word, letter) == 0;
}

/* What needs no ranks is left to the first, and the others end in silence. */
static AdabcoStatus dispatch(Invocation *invocation, char *const *words) {
    AdabcoContext *context = &invocation->context;
    const bool first = launch_rank() <= 0;
    bool wants_help = words[0] && is_one_of(words[0], "--help", "-h");
    words += wants_help;
    if (!words[0] || is_one_of(words[0], "--version", "-V")) {
        if (first && words[0]) {
            puts("adabco " ADABCO_VERSION);
        } else if (first) {
            print_overview(wants_help ? stdout : stderr);
        }
        return first && !words[0] && !wants_help ? ADABCO_BAD_INPUT : ADABCO_OK;
    }
    const Command *command = NULL;
    if (find_command(context, words[0], &command) != ADABCO_OK ||
        invocation_parse(invocation, command, words + 1, &wants_help) != ADABCO_OK) {
        return first ? ADABCO_BAD_INPUT : ADABCO_OK;
    }
    if (wants_help) {
        if (first) {
            print_help(command);
        }
        return ADABCO_OK;
    }
    if (!command->uses_ranks) {
        return first ? command->run(invocation) : ADABCO_OK;
    }
    ADABCO_TRY(launch_start(context, &invocation->launch));
    return command->run(invocation);
}

static int exit_status(const Invocation *invocation, AdabcoStatus status) {
    if (status == ADABCO_OK) {
        return invocation->resumable ? EXIT_RESUMABLE : EXIT_DONE;
    }
    return status == ADABCO_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
}

static int conclude(Invocation *invocation, AdabcoStatus status) {
    AdabcoContext *context = &invocation->context;
    errno = EIO; /* for a write that failed earlier */
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == ADABCO_OK) {
        status = adabco_fail(context, "cannot write to standard output: %s", strerror(errno));
    }
    if (!launch_meet(context, status != ADABCO_OK)) {
        fprintf(stderr, "adabco: rank %d: %s\n", context->rank, context->error.message);
        launch_abort(exit_status(invocation, status));
    }
    status = group_agree(context, status);
    if (status != ADABCO_OK && context->rank == 0 && context->error.message[0]) {
        fprintf(stderr, "adabco: %s\n", context->error.message);
    }
    context_close(context);
    adabco_launch_finish(&invocation->launch);
    return exit_status(invocation, status);
}

int main(int count, char **words) {
    launch_limit_threads();
    /* Otherwise glibc keeps a freed work space of up to 32 MB, which raises the peak of dense runs.
     */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    char *command_line = quote_words(words);
    Invocation invocation = {.context = context_open(NULL),
                             .command_line = command_line ? command_line : ""};
    const int status = conclude(&invocation, dispatch(&invocation, words + (count > 0)));
    free(command_line);
    return status;
}
