/* What a reader must be told about a chart: its bands, missing runs and curves that hide others. */
#ifndef FIGURES_CAPTION_H
#define FIGURES_CAPTION_H

#include "figures/chart.h"

/* Adds to the figure's caption and notes, and to the legend's labels. */
AdabcoStatus chart_explain(Chart *chart);

#endif
