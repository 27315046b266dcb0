/* A final result against a key, with a curve for each combination of the other keys. */
#include "analysis/labels.h"
#include "analysis/summary.h"
#include "analysis/text.h"
#include "core/nearest.h"
#include "figures/curves.h"
#include "figures/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CATEGORIES = 24 };

static bool is_numeric(const Study *study, const char *key, bool may_be_absent) {
    for (size_t i = 0; i < study->count; i++) {
        const char *value = configuration_value(&study->configurations[i], key);
        if ((*value || !may_be_absent) && isnan(text_number(value))) {
            return false;
        }
    }
    return true;
}

/* Whether some series lacks the key in only some of its configurations. */
static bool has_gaps(const Chart *chart) {
    const Study *study = chart->figure->study;
    bool seen[MOST_SERIES][2] = {{false}};
    for (size_t i = 0; i < study->count; i++) {
        bool *own = seen[chart->series_of[i]];
        own[*configuration_value(&study->configurations[i], chart->x_key) != '\0'] = true;
        if (own[0] && own[1]) {
            return true;
        }
    }
    return false;
}

/* Of the keys that no panel takes: the horizon, else the last that is a number, else the last. */
static AdabcoStatus choose_key(const Figure *figure, const char **key) {
    const Entries *varying = &figure->study->varying;
    Entries panels = {0};
    ADABCO_TRY(entries_add_lists(figure->context, &panels, &figure->options->panels));
    *key = figure->options->x;
    if (*key) {
        return study_expect_key(figure->context, varying, "--x", *key);
    }
    int best = -1;
    for (size_t i = 0; i < varying->count; i++) {
        const char *name = varying->items[i].name;
        const int rank = strcmp(name, "rounds") == 0 ? 2 : is_numeric(figure->study, name, false);
        if (rank >= best && !entries_find(&panels, name)) {
            best = rank;
            *key = name;
        }
    }
    return *key ? ADABCO_OK
                : adabco_reject(figure->context, "--kind final needs a key that differs between "
                                                 "the configurations, and none does");
}

/* The series stand side by side at each name. */
static AdabcoStatus find_positions(Chart *chart, double *positions) {
    AdabcoContext *context = chart->figure->context;
    const Study *study = chart->figure->study;
    const char **values = NULL;
    size_t *places = NULL, count = 0;
    const bool numeric = is_numeric(study, chart->x_key, true) && !has_gaps(chart);
    ADABCO_TRY(study_values(context, study, chart->x_key, &values));
    ADABCO_TRY(number_texts(context, study->count, values, &places, &count));
    if (!numeric && count > MOST_CATEGORIES) {
        return adabco_reject(context, "%s has over %d values; choose some with --where KEY=VALUE",
                             chart->x_key, MOST_CATEGORIES);
    }
    for (size_t i = 0; i < study->count; i++) {
        const double side = ((double)chart->series_of[i] + 0.5) / (double)chart->series_count - 0.5;
        positions[i] =
            numeric ? text_number(configuration_value(&study->configurations[i], chart->x_key))
                    : (double)places[i] + 0.6 * side;
        chart->legend[chart->series_of[i]].without_line = !numeric;
        if (!numeric) {
            ADABCO_TRY(entries_put(context, &chart->categories, values[i],
                                   study_value_word(study, chart->x_key, values[i])));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus add_point(const Figure *figure, const Summary *summary, size_t result,
                              Band band, double x, Curve *curve) {
    const Samples *samples = &summary->samples[result];
    const double rounds = (double)summary->configuration->stored->shape.rounds;
    const double unit = figure->options->per_round ? rounds : 1;
    double *values = adabco_doubles(figure->context, samples->count);
    if (!curve->points) {
        curve->points = adabco_allocate(figure->context, figure->study->count, sizeof(CurvePoint));
    }
    ADABCO_TRY(adabco_allocated(figure->context));
    memcpy(values, samples->values, samples->count * sizeof *values);
    const double factor = interval_factor(samples->count);
    Estimate y = band_estimate(band, samples->count, values, factor);
    if (band < BAND_QUARTILES) { /* the table's own estimate, which need not be a plain mean */
        const Estimate *own = &summary->results[result];
        const double margin = (own->high - own->mean) / (band == BAND_INTERVAL ? 1
                                                         : band == BAND_NONE   ? NAN
                                                                               : factor);
        y = (Estimate){own->mean, own->mean - margin, own->mean + margin};
    }
    if (isfinite(y.mean)) {
        curve->points[curve->count++] = (CurvePoint){
            x, {y.mean / unit, y.low / unit, y.high / unit}, rounds, summary->configuration};
    }
    return ADABCO_OK;
}

static AdabcoStatus find_result(const Figure *figure, const char *name, size_t *result) {
    *result = result_named(figure->study, name);
    Nearest nearest = {.word = name};
    for (size_t i = 0; i < result_count(figure->study); i++) {
        nearest_offer(&nearest, result_name(figure->study, i));
    }
    return *result < result_count(figure->study)
               ? ADABCO_OK
               : adabco_reject(figure->context, "--y cannot be '%.80s'; %s", name,
                               nearest_advice(&nearest));
}

/* A kind without the key, such as a method with nothing to tune, is a level line across the axis.
 */
static void arrange(Curve *curve, double least, double greatest) {
    curve->level = curve->count && isnan(curve->points->x);
    if (curve->level) {
        curve->count = 2;
        curve->points[1] = curve->points[0];
        curve->points[0].x = least;
        curve->points[1].x = greatest;
    } else if (curve->count) {
        qsort(curve->points, curve->count, sizeof(CurvePoint), compare_numbers);
    }
}

static void arrange_curves(const Chart *chart, const double *positions) {
    double least = INFINITY, greatest = -INFINITY;
    for (size_t i = 0; i < chart->figure->study->count; i++) {
        least = fmin(least, positions[i]);
        greatest = fmax(greatest, positions[i]);
    }
    for (Panel *panel = chart->panels; panel < chart->panels + chart->rows * chart->columns;
         panel++) {
        for (size_t k = 0; k < chart->series_count; k++) {
            arrange(&panel->curves[k], least, greatest);
            arrange(&panel->certificates[k], least, greatest);
        }
    }
}

AdabcoStatus draw_final(Figure *figure) {
    const Study *study = figure->study;
    Chart chart;
    Summary *summaries = NULL;
    const char *key = NULL, *name = NULL;
    size_t result = 0;
    double *positions = adabco_doubles(figure->context, study->count);
    ADABCO_TRY(choose_key(figure, &key));
    ADABCO_TRY(chart_create(figure, key, &chart));
    ADABCO_TRY(chart_choose_y(&chart, "final ", &name));
    ADABCO_TRY(find_result(figure, name, &result));
    ADABCO_TRY(find_positions(&chart, positions));
    ADABCO_TRY(study_summarize(figure->context, study, &summaries));
    for (size_t i = 0; i < study->count; i++) {
        const Summary *summary = &summaries[i];
        Panel *panel = &chart.panels[chart.panel_of[i]];
        const size_t k = chart.series_of[i], before = panel->curves[k].count;
        ADABCO_TRY(add_point(figure, summary, result, figure->options->band, positions[i],
                             &panel->curves[k]));
        ADABCO_TRY(add_point(figure, summary, RESULT_CERTIFICATE, BAND_NONE, positions[i],
                             &panel->certificates[k]));
        chart_count_runs(&chart, i, summary->runs[RUN_FINISHED]);
        if (summary->runs[RUN_FINISHED] && panel->curves[k].count == before) {
            ADABCO_TRY(note_absent(figure, summary->configuration, name));
        }
    }
    arrange_curves(&chart, positions);
    return chart_draw(&chart, chart.panels->y_label);
}
