/* The figures of a study, as gnuplot scripts, and the layout that they share. */
#ifndef FIGURES_FIGURE_H
#define FIGURES_FIGURE_H

#include "analysis/summary.h"
#include "figures/gnuplot.h"

enum { MOST_CURVES = 24, MOST_POINTS = 500 };

#define LETTER_INCHES 0.068
#define CERTIFICATE_STYLE "lw 0.9 dt (6,4)"

typedef struct {
    AdabcoContext *context;
    const Study *study;
    FILE *script;
    FILE *notes; /* told what the figure leaves out */
    ImageFormat format;

    const char *title; /* may be NULL */
    double width;      /* in inches */
    Result result;     /* for the vertical axis; RESULT_COUNT to choose one */
    const char *key;   /* for the horizontal axis; NULL to choose one */
    bool logarithmic, certificate;
    bool any_status;     /* the user chose the run, so it need not have finished */
    AdabcoWords plugins; /* those that the user allows */

    double height, top;             /* of the whole figure and of its plots, set by figure_begin */
    double plot_width, plot_height; /* set by figure_place */
} Figure;

AdabcoStatus draw_regret(Figure *figure);
AdabcoStatus draw_final(Figure *figure);
AdabcoStatus draw_steps(Figure *figure);
AdabcoStatus draw_spectrum(Figure *figure);
AdabcoStatus draw_path(Figure *figure);

/* Writes the terminal and the style, for plots `height` inches high under the title and a legend.
 * The legend has a line for each label that is not empty, and for the certificate if it is drawn.
 */
void figure_begin(Figure *figure, double height, size_t count, const char *const *labels);
void figure_end(const Figure *figure);

/* Places the next plot in a grid, with room for its axes and, in inches, above and to its right. */
void figure_place(Figure *figure, size_t index, size_t rows, size_t columns, double above,
                  double right);

/* An axis is "x" or "y". A label from the user is `literal`; in others, _ starts a subscript. */
void figure_label_axis(const Figure *figure, const char *axis, const char *label, bool literal);

/* The tics of an axis whose values cover about `span`, or the range and tics of one that reaches
 * from `least` to `greatest`, whose lower limit is returned. */
void figure_linear_axis(const Figure *figure, const char *axis, double span);
double figure_logarithmic_axis(const Figure *figure, const char *axis, double least,
                               double greatest);
void figure_round_axis(const Figure *figure, double first, double last);

/* The words of a `plot` command for the colour of curve `index`, and for its whole style. */
const char *figure_colour(size_t index);
void figure_line_style(const Figure *figure, size_t index);

/* The vertical axis's label for figure->result, which it first chooses if need be. */
AdabcoStatus figure_choose_result(Figure *figure, const char **label);

bool figure_shows(const Figure *figure, const ArchiveRun *run);

/* Says in a curve's label, and in the notes, if only `shown` of its runs are drawn. */
AdabcoStatus figure_note_missing(const Figure *figure, uint64_t shown, uint64_t all,
                                 const char **label);
void figure_note_absent(const Figure *figure, const Configuration *configuration,
                        const char *subject);

/* The refusal of a figure with no data on `subject`. */
AdabcoStatus figure_reject_empty(const Figure *figure, const char *subject);

/* At most MOST_POINTS of `count` rows in order, even on the axis's scale. Gives their number. */
size_t figure_sample_rows(bool logarithmic, size_t count, size_t rows[MOST_POINTS]);

#endif
