/* Figures of single runs: a panel for the first finished run of each configuration, or for each run
 * that the user chose by number or status. */
#ifndef FIGURES_RUN_PANELS_H
#define FIGURES_RUN_PANELS_H

#include "figures/samples.h"

typedef struct {
    const char *subject; /* what a run needs for it, as in "no run has ..." */
    bool (*suits)(const ExperimentFacts *facts);
    double aspect; /* height over width */
    double right;  /* inches for a colour bar */

    /* Writes the data, axes and plot command of a panel that has been placed. */
    AdabcoStatus (*draw)(const Figure *figure, const Run *run);
} RunPanelKind;

AdabcoStatus draw_run_panels(Figure *figure, const RunPanelKind *kind);

#endif
