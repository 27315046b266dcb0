#include "figures/figure.h"

#include "analysis/inputs.h"
#include "figures/kinds.h"

#include <errno.h>
#include <string.h>

static AdabcoStatus check_options(AdabcoContext *context, const FigureOptions *options) {
    enum {
        RESULTS = 1U << FIGURE_REGRET | 1U << FIGURE_FINAL,
        CURVES = RESULTS | 1U << FIGURE_STEPS
    };
    const struct {
        const char *name;
        bool given;
        unsigned kinds;
    } rules[] = {{"x", options->x, 1U << FIGURE_FINAL},
                 {"y", options->y, RESULTS},
                 {"certificate", options->certificate, RESULTS},
                 {"panels", options->panels.count, RESULTS},
                 {"per-round", options->per_round, RESULTS},
                 {"slope", options->slopes.count, RESULTS},
                 {"reference", options->references.count, RESULTS},
                 {"ylabel", options->y_label, RESULTS},
                 {"xlabel", options->x_label, CURVES},
                 {"band", options->band != BAND_INTERVAL, CURVES},
                 {"log", options->logarithmic, CURVES | 1U << FIGURE_SPECTRUM}};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].given && !(rules[i].kinds >> options->kind & 1U)) {
            return adabco_reject(context, "--%s does not apply to --kind %s", rules[i].name,
                                 figure_kind_names[options->kind]);
        }
    }
    return options->slopes.count && !options->logarithmic
               ? adabco_reject(context, "--slope needs --log")
               : ADABCO_OK;
}

AdabcoStatus figure_draw(AdabcoContext *context, const Study *study, const FigureOptions *options,
                         const char *path, Entries *notes) {
    static AdabcoStatus (*const kinds[FIGURE_KIND_COUNT])(Figure *) = {
        draw_regret, draw_final, draw_steps, draw_spectrum, draw_path};
    Figure figure = {.context = context, .study = study, .options = options, .notes = notes};
    ADABCO_TRY(image_format(context, path, &figure.format));
    ADABCO_TRY(check_options(context, options));
    ADABCO_TRY(study_check_output(context, study, path));
    ADABCO_TRY(entries_add_all(context, notes, &study->notes));
    figure.script = tmpfile();
    if (!figure.script) {
        return adabco_fail(context, "cannot make a temporary file: %s", strerror(errno));
    }
    AdabcoStatus status = kinds[options->kind](&figure);
    if (status == ADABCO_OK) {
        fputs("unset multiplot\n", figure.script);
        status = gnuplot_render(context, figure.script, figure.format, path);
    }
    fclose(figure.script);
    return status;
}
