/* Lines to read the curves by: certificates, the user's formulas, and slopes. */
#ifndef FIGURES_GUIDES_H
#define FIGURES_GUIDES_H

#include "figures/chart.h"

/* Adds those that the options ask for to the panels and the legend, and drops unwanted
 * certificates. */
AdabcoStatus chart_add_guides(Chart *chart);

#endif
