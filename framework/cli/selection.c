#include "cli/selection.h"

#include "analysis/inputs.h"
#include "core/nearest.h"
#include "core/number.h"
#include "io/output.h"

#include <string.h>

AdabcoStatus invocation_runs(Invocation *invocation, bool several, Selection *selection) {
    AdabcoContext *context = &invocation->context;
    const AdabcoWords *paths = &invocation->operands;
    if (!paths->count) {
        return adabco_reject(context, "name an archive, such as OUT.h5");
    }
    if (paths->count > 1 && !several) {
        return adabco_reject(context, "this command reads one archive, and '%s' is a second",
                             paths->words[1]);
    }
    const AdabcoWords *words = &invocation->options[OPTION_RUN];
    uint64_t *runs = adabco_allocate(context, words->count, sizeof *runs);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < words->count; i++) {
        if (!number_read_count(words->words[i], &runs[i])) {
            return adabco_reject(context, "--run: '%.80s' is not a run's number", words->words[i]);
        }
    }
    *selection = (Selection){.paths = *paths, .run_count = words->count, .runs = runs};
    return ADABCO_OK;
}

AdabcoStatus invocation_with_study(Invocation *invocation, const AdabcoWords *labels,
                                   AdabcoStatus (*work)(Invocation *invocation,
                                                        const Study *study)) {
    Selection selection;
    ADABCO_TRY(invocation_runs(invocation, true, &selection));
    selection.conditions = invocation->options[OPTION_WHERE];
    selection.best = invocation->options[OPTION_BEST];
    selection.no_holdout = invocation_option(invocation, OPTION_NO_HOLDOUT);
    selection.separate = invocation_option(invocation, OPTION_SEPARATE);
    selection.labels = labels ? *labels : (AdabcoWords){0};
    Study study;
    AdabcoStatus status = study_open(&invocation->context, &selection, &study);
    if (status == ADABCO_OK) {
        status = work(invocation, &study);
    }
    study_close(&study);
    return status;
}

void print_notes(const Entries *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        fprintf(stderr, "%s\n", notes->items[i].name);
    }
}

AdabcoStatus write_output(AdabcoContext *context, const Study *study, const char *path,
                          TableWriter *write, const void *table) {
    if (!path) {
        return write(context, table, stdout);
    }
    Output output;
    ADABCO_TRY(study_check_output(context, study, path));
    ADABCO_TRY(output_open(context, path, &output));
    return output_close(context, &output, write(context, table, output.stream));
}

AdabcoStatus invocation_choice(Invocation *invocation, const Option *options, size_t option,
                               const char *const *names, size_t *choice) {
    Nearest nearest = {.word = invocation_option(invocation, option)};
    if (!nearest.word) {
        return ADABCO_OK;
    }
    for (*choice = 0; names[*choice]; ++*choice) {
        if (strcmp(names[*choice], nearest.word) == 0) {
            return ADABCO_OK;
        }
        nearest_offer(&nearest, names[*choice]);
    }
    return adabco_reject(&invocation->context, "--%s cannot be '%.80s'; %s", options[option].name,
                         nearest.word, nearest_advice(&nearest));
}

AdabcoStatus invocation_number(Invocation *invocation, const Option *options, size_t option,
                               const char *range, double *number) {
    const char *text = invocation_option(invocation, option);
    if (!text || (number_read(text, number) && number_in_range(*number, range))) {
        return ADABCO_OK;
    }
    return adabco_reject(&invocation->context, "--%s must be a number in %s, not '%.80s'",
                         options[option].name, range, text);
}
