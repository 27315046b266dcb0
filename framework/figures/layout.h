/* The page of a figure: a title, a legend, a grid of plots and a caption. Lengths are in inches. */
#ifndef FIGURES_LAYOUT_H
#define FIGURES_LAYOUT_H

#include "figures/gnuplot.h"
#include "figures/options.h"
#include "figures/style.h"

#define LETTER_INCHES 0.068
#define LINE_INCHES 0.17

typedef struct {
    const char *label; /* an empty one is left out */
    Style style;
    bool without_line;
} LegendEntry;

typedef struct {
    size_t rows, columns;
    double plot_height;
    double above, below, right; /* each plot's room for a heading, slanted names and a colour bar */
    bool shared_labels;         /* only the outer plots have room for the names of their axes */
} Grid;

typedef struct {
    AdabcoContext *context;
    const Study *study;
    const FigureOptions *options;
    Entries *notes;
    Entries caption; /* sentences under the plots */
    FILE *script;
    ImageFormat format;

    Grid grid;
    double width, plot_width;
    double height, top; /* of the page, and of the plots on it */
} Figure;

/* Sets the grid, and the widths that follow from it. The caller may then fill in its heights. */
void layout_grid(Figure *figure, Grid grid);

/* Makes room above each plot for the longest of these headings. */
void layout_headings(Figure *figure, size_t count, const char *const *headings);

/* Writes everything around the plots. */
void layout_begin(Figure *figure, size_t count, const LegendEntry *legend);

/* Places the next plot, counted along the rows. */
void layout_place(const Figure *figure, size_t index, const char *heading);

/* Ends a `plot` command, and clears its texts. */
void layout_end_plot(const Figure *figure);

/* An axis is 'x' or 'y'. A label from the user is `literal`; in others, _ starts a subscript. */
void layout_label_axis(const Figure *figure, char axis, const char *label, bool literal);

#endif
