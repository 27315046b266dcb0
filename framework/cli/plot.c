#include "cli/selection.h"
#include "core/number.h"
#include "figures/figure.h"

#include <math.h>

enum {
    OPTION_OUTPUT = SELECTION_OPTIONS,
    OPTION_KIND,
    OPTION_X,
    OPTION_Y,
    OPTION_PANELS,
    OPTION_BAND,
    OPTION_LOG,
    OPTION_PER_ROUND,
    OPTION_CERTIFICATE,
    OPTION_SLOPE,
    OPTION_REFERENCE,
    OPTION_LABEL,
    OPTION_TITLE,
    OPTION_X_LABEL,
    OPTION_Y_LABEL,
    OPTION_NO_CAPTION,
    OPTION_WIDTH,
    OPTION_PLUGIN,
    OPTION_TRUST
};

static const Option options[] = {
    STUDY_OPTIONS,
    {"output", 'o', "FILE", "the figure: .svg, .png, .pdf, or .gp for gnuplot's script"},
    {"kind", 0, "KIND", "regret (the default), final, steps, spectrum or path"},
    {"x", 0, "KEY", "final: the swept key on the horizontal axis"},
    {"y", 0, "NAME", "regret, final: draw this column or result instead of the regret"},
    {"panels", 0, "KEY,...", "regret, final: a panel for each value of a key, or a grid for two"},
    {"band", 0, "NAME", "interval (95%, the default), se, quartiles, deciles, range or none"},
    {"log", 0, NULL, "logarithmic axes"},
    {"per-round", 0, NULL, "regret, final: divide by the number of rounds"},
    {"certificate", 0, NULL, "regret, final: draw the certificate too"},
    {"slope", 0, "P...", "a line of this slope, on logarithmic axes; may be repeated"},
    {"reference", 0, "FORMULA...",
     "a curve such as 'bound=0.02*loss.noise*n*sqrt(T)'; may be repeated"},
    LABEL_OPTION,
    {"title", 0, "TEXT", "a line above the figure"},
    {"xlabel", 0, "TEXT", "the name of the horizontal axis"},
    {"ylabel", 0, "TEXT", "the name of the vertical axis"},
    {"no-caption", 0, NULL, "leave out the notes under the figure"},
    {"width", 0, "INCHES", "the figure's width; the default is 5.5, or more for many panels"},
    {"plugin", 0, "FILE...", "path: the plugin that holds the run's body or barrier"},
    {"trust", 0, NULL, "path: load the plugins that the archive names"},
    {0}};

static AdabcoStatus read_slopes(Invocation *invocation, AdabcoVector *slopes) {
    const AdabcoWords *words = &invocation->options[OPTION_SLOPE];
    double *values = adabco_doubles(&invocation->context, words->count);
    ADABCO_TRY(adabco_allocated(&invocation->context));
    for (size_t i = 0; i < words->count; i++) {
        if (!number_read(words->words[i], &values[i]) || fabs(values[i]) > 10) {
            return adabco_reject(&invocation->context,
                                 "--slope must be a number in [-10, 10], such as 0.5, not '%.80s'",
                                 words->words[i]);
        }
    }
    *slopes = (AdabcoVector){words->count, values};
    return ADABCO_OK;
}

static AdabcoStatus read_options(Invocation *invocation, FigureOptions *figure) {
    *figure = (FigureOptions){.title = invocation_option(invocation, OPTION_TITLE),
                              .x_label = invocation_option(invocation, OPTION_X_LABEL),
                              .y_label = invocation_option(invocation, OPTION_Y_LABEL),
                              .x = invocation_option(invocation, OPTION_X),
                              .y = invocation_option(invocation, OPTION_Y),
                              .panels = invocation->options[OPTION_PANELS],
                              .logarithmic = invocation_option(invocation, OPTION_LOG) ||
                                             invocation_option(invocation, OPTION_SLOPE),
                              .per_round = invocation_option(invocation, OPTION_PER_ROUND),
                              .certificate = invocation_option(invocation, OPTION_CERTIFICATE),
                              .no_caption = invocation_option(invocation, OPTION_NO_CAPTION),
                              .references = invocation->options[OPTION_REFERENCE],
                              .trust = invocation_option(invocation, OPTION_TRUST),
                              .plugins = invocation->options[OPTION_PLUGIN]};
    size_t kind = figure->x ? FIGURE_FINAL : FIGURE_REGRET, band = BAND_INTERVAL;
    ADABCO_TRY(invocation_choice(invocation, options, OPTION_KIND, figure_kind_names, &kind));
    ADABCO_TRY(invocation_choice(invocation, options, OPTION_BAND, band_names, &band));
    figure->kind = (FigureKind)kind;
    figure->band = (Band)band;
    ADABCO_TRY(read_slopes(invocation, &figure->slopes));
    return invocation_number(invocation, options, OPTION_WIDTH, "[3, 20]", &figure->width);
}

static AdabcoStatus plot_study(Invocation *invocation, const Study *study) {
    FigureOptions figure;
    Entries notes = {0};
    ADABCO_TRY(read_options(invocation, &figure));
    const AdabcoStatus status = figure_draw(&invocation->context, study, &figure,
                                            invocation_option(invocation, OPTION_OUTPUT), &notes);
    print_notes(&notes);
    return status;
}

static AdabcoStatus plot(Invocation *invocation) {
    if (!invocation_option(invocation, OPTION_OUTPUT)) {
        return adabco_reject(&invocation->context, "name the figure, as in -o FIGURE.svg");
    }
    return invocation_with_study(invocation, &invocation->options[OPTION_LABEL], plot_study);
}

const Command plot_command = {.name = "plot",
                              .operands = "OUT.h5 ... -o FIGURE.svg [--kind KIND]",
                              .summary = "draw a figure from one or more archives",
                              .options = options,
                              .run = plot};
