#include "analysis/inputs.h"
#include "cli/selection.h"
#include "figures/figure.h"

#include <errno.h>
#include <string.h>

enum {
    OPTION_OUTPUT = SELECTION_OPTIONS,
    OPTION_KIND,
    OPTION_X,
    OPTION_Y,
    OPTION_LOG,
    OPTION_CERTIFICATE,
    OPTION_TITLE,
    OPTION_WIDTH,
    OPTION_PLUGIN,
    OPTION_COUNT
};

static const Option options[] = {
    RUN_OPTION,
    WHERE_OPTION,
    {"output", 'o', "FILE", "the figure: .svg, .png, .pdf, or .gp for gnuplot's script"},
    {"kind", 0, "KIND", "regret (the default), final, steps, spectrum or path"},
    {"x", 0, "KEY", "final: the swept key on the horizontal axis"},
    {"y", 0, "NAME", "regret, final: draw regret, dynamic_regret or cumulative_loss"},
    {"log", 0, NULL, "logarithmic axes"},
    {"certificate", 0, NULL, "regret, final: draw the certificate too"},
    {"title", 0, "TEXT", "a line above the figure"},
    {"width", 0, "INCHES", "the figure's width; the default is 5.5"},
    {"plugin", 0, "FILE", "path: the plugin that holds the run's barrier"},
    {0}};

static const char *const kind_names[] = {"regret", "final", "steps", "spectrum", "path", NULL};

/* In the order of the names, each with the options that do not apply to it. */
static const struct {
    AdabcoStatus (*draw)(Figure *figure);
    unsigned refused;
} kinds[] = {
    {draw_regret, 1U << OPTION_X},
    {draw_final, 0},
    {draw_steps, 1U << OPTION_X | 1U << OPTION_Y | 1U << OPTION_CERTIFICATE},
    {draw_spectrum, 1U << OPTION_X | 1U << OPTION_Y | 1U << OPTION_CERTIFICATE},
    {draw_path, 1U << OPTION_X | 1U << OPTION_Y | 1U << OPTION_CERTIFICATE | 1U << OPTION_LOG}};

static AdabcoStatus read_options(Invocation *invocation, Figure *figure, size_t *kind) {
    AdabcoContext *context = &invocation->context;
    const char *path = invocation_option(invocation, OPTION_OUTPUT);
    if (!path) {
        return adabco_reject(context, "name the figure, as in -o FIGURE.svg");
    }
    ADABCO_TRY(image_format(context, path, &figure->format));
    *kind = figure->key ? 1 : 0; /* --x implies --kind final */
    ADABCO_TRY(invocation_choice(invocation, options, OPTION_KIND, kind_names, kind));
    for (size_t option = 0; option < OPTION_COUNT; option++) {
        if (kinds[*kind].refused >> option & 1U && invocation_option(invocation, option)) {
            return adabco_reject(context, "--%s does not apply to --kind %s", options[option].name,
                                 kind_names[*kind]);
        }
    }
    const char *const results[] = {result_formats[RESULT_REGRET].name,
                                   result_formats[RESULT_DYNAMIC_REGRET].name,
                                   result_formats[RESULT_CUMULATIVE_LOSS].name, NULL};
    size_t result = RESULT_COUNT;
    ADABCO_TRY(invocation_choice(invocation, options, OPTION_Y, results, &result));
    figure->result = (Result)result;
    return invocation_number(invocation, options, OPTION_WIDTH, "[3, 20]", &figure->width);
}

static AdabcoStatus draw(Figure *figure, size_t kind, const char *path) {
    ADABCO_TRY(study_check_output(figure->context, figure->study, path));
    figure->script = tmpfile();
    if (!figure->script) {
        return adabco_fail(figure->context, "cannot make a temporary file: %s", strerror(errno));
    }
    AdabcoStatus status = kinds[kind].draw(figure);
    if (status == ADABCO_OK) {
        figure_end(figure);
        status = gnuplot_render(figure->context, figure->script, figure->format, path);
    }
    fclose(figure->script);
    return status;
}

static AdabcoStatus plot(Invocation *invocation) {
    Study study;
    Figure figure = {.context = &invocation->context,
                     .study = &study,
                     .notes = stderr,
                     .title = invocation_option(invocation, OPTION_TITLE),
                     .width = 5.5,
                     .key = invocation_option(invocation, OPTION_X),
                     .logarithmic = invocation_option(invocation, OPTION_LOG) != NULL,
                     .certificate = invocation_option(invocation, OPTION_CERTIFICATE) != NULL,
                     .any_status = invocation_option(invocation, OPTION_RUN) != NULL,
                     .plugins = invocation->options[OPTION_PLUGIN]};
    size_t kind = 0;
    ADABCO_TRY(read_options(invocation, &figure, &kind));
    AdabcoStatus status = invocation_study(invocation, true, &study);
    if (status == ADABCO_OK) {
        status = draw(&figure, kind, invocation_option(invocation, OPTION_OUTPUT));
    }
    study_close(&study);
    return status;
}

const Command plot_command = {.name = "plot",
                              .operands = "OUT.h5 ... -o FIGURE.svg [--kind KIND]",
                              .summary = "draw a figure from one or more archives",
                              .options = options,
                              .run = plot};
