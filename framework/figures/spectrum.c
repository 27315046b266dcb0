/* The eigenvalues of B_t against the round, evenly chosen from the largest to the smallest. */
#include "figures/axis.h"
#include "figures/kinds.h"
#include "figures/run_panels.h"

#include <math.h>

enum { MOST_MODES = 25 };

static bool has_spectrum(const ExperimentFacts *facts) {
    return facts->has_spectrum;
}

static AdabcoStatus draw_panel(const Figure *figure, const Run *run) {
    AdabcoContext *context = figure->context;
    const size_t dim = run->stored.shape.facts.intrinsic_dim,
                 modes = dim < MOST_MODES ? dim : MOST_MODES;
    const double stride = modes > 1 ? (double)(dim - 1) / (double)(modes - 1) : 0;
    double *rounds = NULL, *spectrum = adabco_doubles(context, dim);
    ADABCO_TRY(run_column(context, run, FIELD_ROUND, &rounds));
    size_t rows[MOST_POINTS];
    const size_t count = sample_rows(figure->options->logarithmic, run->stored.rows, rows);
    double least = INFINITY, greatest = 0;
    fputs("$spectrum << END\n", figure->script);
    for (size_t i = 0; i < count; i++) {
        ADABCO_TRY(run_entry(context, run, FIELD_SPECTRUM, rows[i], spectrum));
        fprintf(figure->script, "%.0f", rounds[rows[i]]);
        for (size_t mode = 0; mode < modes; mode++) {
            fprintf(figure->script, " %.8g", spectrum[lround((double)mode * stride)]);
        }
        fputc('\n', figure->script);
        least = fmin(least, spectrum[dim - 1]);
        greatest = fmax(greatest, spectrum[0]);
    }
    fputs("END\n", figure->script);
    layout_label_axis(figure, 'x', "round", false);
    axis_of_rounds(figure, rounds[0], rounds[run->stored.rows - 1]);
    layout_label_axis(figure, 'y', "eigenvalues of B_t", false);
    axis_logarithmic(figure, 'y', least, greatest);
    fprintf(figure->script,
            "set cbrange [%zu:1]\nset cbtics (1, %zu) scale 0 offset -0.7,0\n"
            "set cblabel 'rank' offset -%d,0\n"
            "plot for [mode=0:%zu] $spectrum using 1:(column(mode + 2)) with lines lw 0.8 "
            "lc palette cb 1 + mode * %.10g",
            dim > 1 ? dim : 2, dim, 2 + (int)log10((double)dim), modes - 1, stride);
    return ADABCO_OK;
}

AdabcoStatus draw_spectrum(Figure *figure) {
    static const RunPanelKind kind = {"a spectrum, which geometry.factor=eigen records",
                                      has_spectrum, 0.7, 0.4, draw_panel};
    return draw_run_panels(figure, &kind);
}
