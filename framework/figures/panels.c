#include "figures/panels.h"

#include "analysis/labels.h"

enum { MOST_PANELS = 12 };

typedef struct {
    const Configuration *configuration;
    const char *label;
    ArchiveRun run;
} Panel;

static AdabcoStatus find_run(const Figure *figure, Panel *panel, bool *found) {
    const Configuration *configuration = panel->configuration;
    *found = false;
    for (uint64_t i = 0; i < configuration->runs && !*found; i++) {
        ADABCO_TRY(archive_run(figure->context, configuration->archive,
                               configuration->first_run + i, &panel->run));
        *found = figure_shows(figure, &panel->run);
    }
    return ADABCO_OK;
}

static AdabcoStatus choose_panels(const Figure *figure, const PanelKind *kind,
                                  Panel panels[MOST_PANELS], size_t *count) {
    const char **labels = NULL;
    ADABCO_TRY(study_labels(figure->context, figure->study, NULL, &labels));
    for (size_t i = 0; i < figure->study->count; i++) {
        Panel panel = {.configuration = &figure->study->configurations[i], .label = labels[i]};
        bool found = false;
        if (kind->suits(&panel.configuration->facts)) {
            ADABCO_TRY(find_run(figure, &panel, &found));
        }
        if (found && *count == MOST_PANELS) {
            return adabco_reject(figure->context,
                                 "a figure holds %d panels; choose configurations with --where "
                                 "KEY=VALUE, or one run with --run N",
                                 MOST_PANELS);
        }
        if (found) {
            panels[(*count)++] = panel;
        } else {
            figure_note_absent(figure, panel.configuration, kind->subject);
        }
    }
    return *count ? ADABCO_OK : figure_reject_empty(figure, kind->subject);
}

AdabcoStatus draw_panels(Figure *figure, const PanelKind *kind) {
    Panel panels[MOST_PANELS];
    size_t count = 0;
    ADABCO_TRY(choose_panels(figure, kind, panels, &count));
    const size_t columns = count == 1 ? 1 : 2, rows = (count + columns - 1) / columns;
    const double heading = figure->study->count > 1 ? 0.2 : 0;
    const double side = figure->width / (double)columns - 1 - kind->right;
    figure_begin(figure, (double)rows * (kind->aspect * side + 0.45 + heading), 0, NULL);
    fputs("set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#d8c800')\n"
          "set colorbox noborder\n",
          figure->script);
    for (size_t i = 0; i < count; i++) {
        figure_place(figure, i, rows, columns, heading, kind->right);
        fputs("set label ", figure->script);
        gnuplot_string(figure->script, panels[i].label, false);
        fputs(" noenhanced at graph 0,1 offset 0,0.7\n", figure->script);
        ADABCO_TRY(kind->draw(figure, panels[i].configuration, &panels[i].run));
    }
    return ADABCO_OK;
}
