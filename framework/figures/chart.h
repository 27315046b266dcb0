/* The curves of a figure, sorted into panels and into series. A series is an entry of the legend,
 * and has at most one curve in each panel. */
#ifndef FIGURES_CHART_H
#define FIGURES_CHART_H

#include "figures/samples.h"

enum { MOST_SERIES = 24, MOST_PANELS = 36, MOST_GUIDES = 4 };

typedef struct {
    double x;
    Estimate y;
    double round;                       /* of its data */
    const Configuration *configuration; /* that it comes from */
} CurvePoint;

typedef struct {
    size_t count;
    CurvePoint *points; /* in the order of x */
    bool level;         /* one value across the whole axis */
} Curve;

typedef struct {
    const char *heading; /* NULL for a place in the grid that no configuration has */
    const char *y_label;
    bool logarithmic; /* its vertical axis */
    Curve curves[MOST_SERIES], certificates[MOST_SERIES];

    /* Set by guides.h. Where all series have the same reference, only the first keeps it. */
    Curve references[MOST_GUIDES][MOST_SERIES], slopes[MOST_GUIDES];
    bool shared[MOST_GUIDES];
} Panel;

typedef struct {
    Figure *figure;
    size_t rows, columns, series_count;
    Panel *panels;
    size_t *panel_of, *series_of; /* for each configuration */
    LegendEntry legend[MOST_SERIES + 1 + 2 * MOST_GUIDES];
    size_t legend_count;

    size_t shown[MOST_SERIES], all[MOST_SERIES]; /* the runs of each series */
    size_t fewest, most;                         /* of the runs behind a point */

    const char *x_key;  /* NULL for an axis of rounds */
    Entries categories; /* the values of a key that is no number, with their labels */
} Chart;

/* Sorts the configurations by the figure's panel keys, and by the other keys but `x_key`. */
AdabcoStatus chart_create(Figure *figure, const char *x_key, Chart *chart);

/* Counts the runs of configuration i that its curve stands for. */
void chart_count_runs(Chart *chart, size_t i, size_t shown);

/* Sets every panel's vertical axis. `name` is the options' result or, if they have none, the regret
 * or the cumulative loss. */
AdabcoStatus chart_choose_y(Chart *chart, const char *prefix, const char **name);

/* The least and greatest x of a panel's curves, which widen the range. */
void panel_extent(const Chart *chart, const Panel *panel, double *least, double *greatest);

#endif
