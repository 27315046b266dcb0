/* Writes the script of a chart. */
#ifndef FIGURES_CURVES_H
#define FIGURES_CURVES_H

#include "figures/chart.h"

/* Adds the guides and the caption, and draws. `subject` is what runs need, for the refusal of a
 * chart without points. */
AdabcoStatus chart_draw(Chart *chart, const char *subject);

#endif
