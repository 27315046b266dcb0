/* Figures of single runs: a panel for the first finished run of each configuration. */
#ifndef FIGURES_PANELS_H
#define FIGURES_PANELS_H

#include "figures/figure.h"

typedef struct {
    const char *subject; /* what a run needs for it, as in "no run has ..." */
    bool (*suits)(const ExperimentFacts *facts);
    double aspect; /* height over width */
    double right;  /* inches for a colour bar */

    /* Writes the data, axes and plot command of a panel that has been placed. */
    AdabcoStatus (*draw)(const Figure *figure, const Configuration *configuration,
                         const ArchiveRun *run);
} PanelKind;

AdabcoStatus draw_panels(Figure *figure, const PanelKind *kind);

#endif
