#include "figures/run_panels.h"

#include "analysis/labels.h"
#include "analysis/text.h"

#include <inttypes.h>

enum { MOST_RUNS = 12 };

typedef struct {
    size_t count;
    const Run *runs[MOST_RUNS];
    const char *headings[MOST_RUNS];
} RunPanels;

static AdabcoStatus add_panels(const Figure *figure, const Configuration *configuration,
                               const char *label, RunPanels *panels) {
    AdabcoContext *context = figure->context;
    for (const Run *run = configuration->runs; run < configuration->runs + configuration->run_count;
         run++) {
        if (!figure_shows(figure, run)) {
            continue;
        }
        if (panels->count == MOST_RUNS) {
            return adabco_reject(context,
                                 "a figure holds %d panels; choose configurations with --where "
                                 "KEY=VALUE, or runs with --run N",
                                 MOST_RUNS);
        }
        const char **heading = &panels->headings[panels->count];
        panels->runs[panels->count++] = run;
        *heading = label;
        if (!figure->study->any_status) {
            break;
        }
        if (configuration->run_count > 1) {
            ADABCO_TRY(text_append(context, heading,
                                   context_format(context, "run %" PRIu64, run->stored.index)));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus choose_panels(const Figure *figure, const RunPanelKind *kind,
                                  RunPanels *panels) {
    const Study *study = figure->study;
    const char **labels = NULL;
    ADABCO_TRY(study_labels(figure->context, study, &study->varying, NULL, &labels));
    for (size_t i = 0; i < study->count; i++) {
        const Configuration *configuration = &study->configurations[i];
        const size_t before = panels->count;
        if (kind->suits(&configuration->stored->shape.facts)) {
            ADABCO_TRY(add_panels(figure, configuration, labels[i], panels));
        }
        if (panels->count == before) {
            ADABCO_TRY(note_absent(figure, configuration, kind->subject));
        }
    }
    return panels->count ? ADABCO_OK : reject_empty(figure, kind->subject);
}

AdabcoStatus draw_run_panels(Figure *figure, const RunPanelKind *kind) {
    RunPanels panels = {0};
    ADABCO_TRY(choose_panels(figure, kind, &panels));
    const size_t columns =
        panels.count == 1 || (figure->options->width > 0 && figure->options->width < 4.5) ? 1 : 2;
    layout_grid(figure, (Grid){.rows = (panels.count + columns - 1) / columns,
                               .columns = columns,
                               .right = kind->right});
    figure->grid.plot_height = kind->aspect * figure->plot_width;
    layout_headings(figure, panels.count, panels.headings);
    layout_begin(figure, 0, NULL);
    fputs("set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#d8c800')\n"
          "set colorbox noborder\n",
          figure->script);
    for (size_t i = 0; i < panels.count; i++) {
        layout_place(figure, i, panels.headings[i]);
        ADABCO_TRY(kind->draw(figure, panels.runs[i]));
        layout_end_plot(figure);
    }
    return ADABCO_OK;
}
