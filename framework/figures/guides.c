#include "figures/guides.h"

#include "analysis/formula.h"

#include <math.h>
#include <string.h>

static AdabcoStatus settle_certificates(Chart *chart) {
    const Figure *figure = chart->figure;
    bool any = false;
    for (Panel *panel = chart->panels; panel < chart->panels + chart->rows * chart->columns;
         panel++) {
        for (size_t k = 0; k < chart->series_count; k++) {
            panel->certificates[k].count *= figure->options->certificate;
            any = any || panel->certificates[k].count;
        }
    }
    if (any) {
        chart->legend[chart->legend_count++] =
            (LegendEntry){.label = "certificate", .style = certificate_style()};
    }
    return any || !figure->options->certificate
               ? ADABCO_OK
               : entries_add(figure->context, figure->notes,
                             "There is no certificate to draw: the algorithm has none, the barrier "
                             "is sampled or the loss reacts to past plays.");
}

static AdabcoStatus evaluate(const Figure *figure, const char *formula, const Curve *along,
                             Curve *curve) {
    *curve = (Curve){.points = adabco_allocate(figure->context, along->count, sizeof(CurvePoint))};
    ADABCO_TRY(adabco_allocated(figure->context));
    for (const CurvePoint *point = along->points; point < along->points + along->count; point++) {
        double y = 0;
        ADABCO_TRY(formula_evaluate(figure->context, figure->study, point->configuration, formula,
                                    point->round, &y));
        if (isfinite(y)) {
            curve->points[curve->count++] =
                (CurvePoint){point->x, {y, NAN, NAN}, point->round, point->configuration};
        }
    }
    return ADABCO_OK;
}

/* Whether the formula gives the longest curve's values with the keys of every other curve too. */
static AdabcoStatus is_shared(const Chart *chart, const char *formula, const Curve *longest,
                              const Curve *other, bool *shared) {
    const Figure *figure = chart->figure;
    for (size_t i = 0, j = 0; *shared && i < other->count; i++) {
        const CurvePoint *point = &other->points[i];
        double y = NAN;
        if (chart->x_key) {
            while (j + 1 < longest->count && longest->points[j].x < point->x) {
                j++;
            }
            y = longest->points[j].x == point->x ? longest->points[j].y.mean : NAN;
        } else {
            ADABCO_TRY(formula_evaluate(figure->context, figure->study,
                                        longest->points->configuration, formula, point->round, &y));
        }
        *shared = y == point->y.mean;
    }
    return ADABCO_OK;
}

static AdabcoStatus add_reference(const Chart *chart, Panel *panel, size_t index,
                                  const char *formula) {
    Curve *curves = panel->references[index], longest = {0};
    for (size_t k = 0; k < chart->series_count; k++) {
        ADABCO_TRY(evaluate(chart->figure, formula, &panel->curves[k], &curves[k]));
        const size_t count = curves[k].count;
        if (count &&
            (!longest.count || curves[k].points[count - 1].x - curves[k].points->x >
                                   longest.points[longest.count - 1].x - longest.points->x)) {
            longest = curves[k];
        }
    }
    panel->shared[index] = true;
    for (size_t k = 0; k < chart->series_count; k++) {
        ADABCO_TRY(is_shared(chart, formula, &longest, &curves[k], &panel->shared[index]));
    }
    for (size_t k = 0; panel->shared[index] && k < chart->series_count; k++) {
        curves[k] = k ? (Curve){0} : longest;
    }
    return ADABCO_OK;
}

/* It spans the right half of the axis, a little under every curve there. */
static AdabcoStatus add_slope(const Chart *chart, Panel *panel, size_t index, double slope) {
    AdabcoContext *context = chart->figure->context;
    double least = INFINITY, greatest = -INFINITY, end = INFINITY;
    panel_extent(chart, panel, &least, &greatest);
    if (least > greatest) {
        return ADABCO_OK;
    }
    if (chart->categories.count || least <= 0) {
        return adabco_reject(context, "--slope needs positive numbers on the horizontal axis");
    }
    const double start = sqrt(least) * sqrt(greatest);
    for (const Curve *curve = panel->curves; curve < panel->curves + chart->series_count; curve++) {
        for (size_t i = 0; i < curve->count; i++) {
            const CurvePoint *point = &curve->points[i];
            if (point->y.mean > 0 && (i + 1 == curve->count || point[1].x > start)) {
                end = fmin(end, 0.7 * point->y.mean * pow(greatest / point->x, slope));
            }
        }
    }
    CurvePoint *points = adabco_allocate(context, 2, sizeof *points);
    ADABCO_TRY(adabco_allocated(context));
    points[0] = (CurvePoint){.x = start, .y = {end * pow(start / greatest, slope), NAN, NAN}};
    points[1] = (CurvePoint){.x = greatest, .y = {end, NAN, NAN}};
    panel->slopes[index] = (Curve){.count = isfinite(end) ? 2 : 0, .points = points};
    return ADABCO_OK;
}

AdabcoStatus chart_add_guides(Chart *chart) {
    AdabcoContext *context = chart->figure->context;
    const AdabcoWords *references = &chart->figure->options->references;
    const AdabcoVector *slopes = &chart->figure->options->slopes;
    const size_t panels = chart->rows * chart->columns;
    if (references->count + slopes->count > MOST_GUIDES) {
        return adabco_reject(context, "a figure holds %d of --reference and --slope in all",
                             MOST_GUIDES);
    }
    ADABCO_TRY(settle_certificates(chart));
    for (size_t i = 0; i < references->count; i++) {
        const char *text = references->words[i], *equals = strrchr(text, '=');
        const char *label =
            equals ? context_format(context, "%.*s", (int)(equals - text), text) : text;
        chart->legend[chart->legend_count++] =
            (LegendEntry){.label = label, .style = reference_style(i)};
        for (size_t p = 0; p < panels; p++) {
            ADABCO_TRY(add_reference(chart, &chart->panels[p], i, equals ? equals + 1 : text));
        }
    }
    for (size_t i = 0; i < slopes->count; i++) {
        chart->legend[chart->legend_count++] =
            (LegendEntry){.label = context_format(context, "slope %.3g", slopes->values[i]),
                          .style = reference_style(references->count + i)};
        for (size_t p = 0; p < panels; p++) {
            ADABCO_TRY(add_slope(chart, &chart->panels[p], i, slopes->values[i]));
        }
    }
    return adabco_allocated(context);
}
