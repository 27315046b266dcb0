#include "figures/curve.h"

#include <math.h>

AdabcoStatus curves_expect(const Figure *figure, size_t count) {
    if (count <= MOST_CURVES) {
        return ADABCO_OK;
    }
    return adabco_reject(figure->context,
                         "that would be %zu curves, and a figure holds %d; choose some with "
                         "--where KEY=VALUE, or try --kind final",
                         count, MOST_CURVES);
}

bool curves_extent(const Curves *curves, double *least, double *greatest) {
    *least = INFINITY;
    *greatest = -INFINITY;
    for (const Curve *curve = curves->curves; curve < curves->curves + curves->count; curve++) {
        if (curve->count) {
            *least = fmin(*least, curve->points[0].x);
            *greatest = fmax(*greatest, curve->points[curve->count - 1].x);
        }
    }
    return *least <= *greatest;
}

void curves_settle_certificates(Figure *figure, Curves *curves) {
    bool any = false;
    for (size_t i = 0; i < curves->count; i++) {
        curves->certificates[i].count *= figure->certificate;
        any = any || curves->certificates[i].count;
    }
    if (figure->certificate && !any) {
        fputs("no certificate is drawn: the algorithm has none, the barrier is sampled or the loss "
              "reacts to past plays\n",
              figure->notes);
    }
    figure->certificate = any;
}

typedef struct {
    bool logarithmic;
    double least, greatest;
    bool hidden; /* a mean has no logarithm */
} Range;

/* On a logarithmic axis, an interval that reaches far below its mean would squeeze all else. */
static void widen(Range *range, const Curve *curve, bool with_intervals) {
    for (const CurvePoint *point = curve->points; point < curve->points + curve->count; point++) {
        const Estimate *y = &point->y;
        const bool wide = with_intervals && !isnan(y->low);
        const double low = range->logarithmic ? fmax(y->low, y->mean / 2) : y->low;
        if (range->logarithmic && y->mean <= 0) {
            range->hidden = true;
        } else {
            range->least = fmin(range->least, wide ? low : y->mean);
            range->greatest = fmax(range->greatest, wide ? y->high : y->mean);
        }
    }
}

static AdabcoStatus set_vertical_axis(const Figure *figure, const Curves *curves, double *floor) {
    Range range = {curves->logarithmic, INFINITY, -INFINITY, false};
    for (size_t i = 0; i < curves->count; i++) {
        widen(&range, &curves->curves[i], true);
        widen(&range, &curves->certificates[i], false);
    }
    if (range.least > range.greatest) {
        return adabco_reject(figure->context, "no mean of the %s can be drawn%s", curves->label,
                             range.hidden ? " on a logarithmic axis: none is positive" : "");
    }
    if (range.hidden) {
        fputs("means that are not positive are left out of the logarithmic axis\n", figure->notes);
    }
    figure_label_axis(figure, "y", curves->label, false);
    if (curves->logarithmic) {
        *floor = figure_logarithmic_axis(figure, "y", range.least, range.greatest);
        return ADABCO_OK;
    }
    /* A constant is drawn above 0, and not at an edge. */
    const bool flat = range.greatest - range.least <= 1e-6 * fabs(range.greatest);
    const double least = flat ? fmin(0, range.least) : range.least;
    const double greatest = flat ? fmax(0, range.greatest) : range.greatest;
    const double span = greatest > least ? greatest - least : 1;
    figure_linear_axis(figure, "y", span);
    fprintf(figure->script, "set yrange [%.10e:%.10e]\n",
            least >= 0 && least < span / 4 ? 0 : least - span / 25, greatest + span / 25);
    *floor = -INFINITY;
    return ADABCO_OK;
}

/* Columns: x, mean, low, high. An empty line breaks a curve. */
static void write_data(FILE *script, const char *name, size_t index, const Curve *curve,
                       double floor) {
    if (!curve->count) {
        return;
    }
    fprintf(script, "$%s%zu << END\n", name, index);
    bool drawing = false;
    for (const CurvePoint *point = curve->points; point < curve->points + curve->count; point++) {
        const Estimate *y = &point->y;
        const bool visible = y->mean > floor, wide = !isnan(y->low);
        if (visible) {
            fprintf(script, "%.10g %.10g %.10g %.10g\n", point->x, y->mean,
                    wide ? fmax(y->low, floor) : y->mean, wide ? y->high : y->mean);
        } else if (drawing) {
            fputc('\n', script);
        }
        drawing = visible;
    }
    fputs("END\n", script);
}

static void write_marks(const Figure *figure, const Curves *curves, size_t i) {
    static const int symbols[] = {7, 5, 9, 13, 11};
    FILE *script = figure->script;
    if (curves->style != CURVE_BARS) {
        fprintf(script, ", \\\n  $curve%zu using 1:2 with lines ", i);
        figure_line_style(figure, i);
    }
    if (curves->style != CURVE_BAND || curves->curves[i].count == 1) {
        fprintf(script, ", \\\n  $curve%zu using 1:2:3:4 with yerrorbars %s lw 0.9 pt %d ps 0.4", i,
                figure_colour(i), symbols[i % (sizeof symbols / sizeof *symbols)]);
    }
    if (curves->certificates[i].count) {
        fprintf(script, ", \\\n  $certificate%zu using %s %s " CERTIFICATE_STYLE, i,
                curves->style == CURVE_BARS ? "($1 - 0.1):2:(0.2):(0) with vectors nohead"
                                            : "1:2 with lines",
                figure_colour(i));
    }
}

AdabcoStatus curves_plot(const Figure *figure, const Curves *curves) {
    double floor = 0;
    ADABCO_TRY(set_vertical_axis(figure, curves, &floor));
    for (size_t i = 0; i < curves->count; i++) {
        write_data(figure->script, "curve", i, &curves->curves[i], floor);
        write_data(figure->script, "certificate", i, &curves->certificates[i], floor);
    }
    fputs("set style fill transparent solid 0.18 noborder\nplot keyentry with lines notitle",
          figure->script);
    for (size_t i = 0; i < curves->count; i++) {
        if (curves->curves[i].count && curves->style == CURVE_BAND) {
            fprintf(figure->script, ", \\\n  $curve%zu using 1:3:4 with filledcurves %s", i,
                    figure_colour(i));
        }
    }
    for (size_t i = 0; i < curves->count; i++) {
        if (curves->curves[i].count) {
            write_marks(figure, curves, i);
        }
    }
    fputc('\n', figure->script);
    return ADABCO_OK;
}
