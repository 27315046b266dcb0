/* The final regret against a key, with a curve for each combination of the other keys. */
#include "analysis/labels.h"
#include "core/nearest.h"
#include "figures/curve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CATEGORIES = 24 };

typedef struct {
    const char *key;
    bool numeric;
    double *positions; /* of each configuration */
    size_t count;      /* categories, if it is not numeric */
    const char *categories[MOST_CATEGORIES];
} KeyAxis;

static bool is_numeric(const Study *study, const char *key) {
    for (size_t i = 0; i < study->count; i++) {
        if (isnan(text_number(configuration_value(&study->configurations[i], key)))) {
            return false;
        }
    }
    return true;
}

/* The horizon, else the last key that is a number, else the last. */
static AdabcoStatus choose_key(const Figure *figure, const char **key) {
    const Entries *varying = &figure->study->varying;
    if (!varying->count) {
        return adabco_reject(figure->context, "--kind final needs a key that differs between the "
                                              "configurations, and none does");
    }
    Nearest nearest = {.word = figure->key ? figure->key : ""};
    *key = varying->items[varying->count - 1].name;
    for (size_t i = 0; i < varying->count; i++) {
        const char *name = varying->items[i].name;
        *key = is_numeric(figure->study, name) ? name : *key;
        nearest_offer(&nearest, name);
    }
    *key = figure->key ? figure->key : entries_find(varying, "rounds") ? "rounds" : *key;
    return entries_find(varying, *key)
               ? ADABCO_OK
               : adabco_reject(figure->context, "--x: the configurations do not differ in %s; %s",
                               *key, nearest_advice(&nearest));
}

static AdabcoStatus find_positions(const Figure *figure, KeyAxis *axis) {
    const Study *study = figure->study;
    const char **values = NULL;
    axis->numeric = is_numeric(study, axis->key);
    axis->positions = adabco_doubles(figure->context, study->count);
    ADABCO_TRY(study_values(figure->context, study, axis->key, &values));
    for (size_t i = 0; i < study->count; i++) {
        size_t place = 0;
        while (place < axis->count && strcmp(axis->categories[place], values[i]) != 0) {
            place++;
        }
        if (!axis->numeric && place == MOST_CATEGORIES) {
            return adabco_reject(figure->context,
                                 "%s has over %d values; choose some with --where KEY=VALUE",
                                 axis->key, MOST_CATEGORIES);
        }
        if (!axis->numeric && place == axis->count) {
            axis->categories[axis->count++] = values[i];
        }
        axis->positions[i] = axis->numeric ? text_number(values[i]) : (double)place;
    }
    return ADABCO_OK;
}

static AdabcoStatus add_point(const Figure *figure, Curve *curve, double x, Estimate y) {
    if (!curve->points) {
        curve->points = adabco_allocate(figure->context, figure->study->count, sizeof(CurvePoint));
        ADABCO_TRY(adabco_allocated(figure->context));
    }
    if (!isnan(y.mean)) {
        curve->points[curve->count++] = (CurvePoint){x, y};
    }
    return ADABCO_OK;
}

static int by_position(const void *first, const void *second) {
    const double a = ((const CurvePoint *)first)->x, b = ((const CurvePoint *)second)->x;
    return (a > b) - (a < b);
}

static AdabcoStatus read_curves(const Figure *figure, const KeyAxis *axis, Curves *curves,
                                const char *labels[MOST_CURVES]) {
    AdabcoContext *context = figure->context;
    const Study *study = figure->study;
    Summary *summaries = NULL;
    const char **names = NULL;
    size_t *families = NULL;
    uint64_t shown[MOST_CURVES] = {0}, all[MOST_CURVES] = {0};
    ADABCO_TRY(study_labels(context, study, axis->key, &names));
    ADABCO_TRY(number_texts(context, study->count, names, &families, &curves->count));
    ADABCO_TRY(curves_expect(figure, curves->count));
    ADABCO_TRY(study_summarize(context, study, &summaries));
    for (size_t i = 0; i < study->count; i++) {
        const size_t k = families[i];
        const Estimate *results = summaries[i].results;
        const double side = ((double)k + 0.5) / (double)curves->count - 0.5;
        const double x = axis->positions[i] + (axis->numeric ? 0 : 0.6 * side);
        ADABCO_TRY(add_point(figure, &curves->curves[k], x, results[figure->result]));
        ADABCO_TRY(add_point(figure, &curves->certificates[k], x, results[RESULT_CERTIFICATE]));
        labels[k] = names[i];
        shown[k] += summaries[i].runs[RUN_FINISHED];
        all[k] += study->configurations[i].runs;
        if (summaries[i].runs[RUN_FINISHED] && isnan(results[figure->result].mean)) {
            figure_note_absent(figure, &study->configurations[i], curves->label);
        }
    }
    for (size_t k = 0; k < curves->count; k++) {
        qsort(curves->curves[k].points, curves->curves[k].count, sizeof(CurvePoint), by_position);
        qsort(curves->certificates[k].points, curves->certificates[k].count, sizeof(CurvePoint),
              by_position);
        ADABCO_TRY(figure_note_missing(figure, shown[k], all[k], &labels[k]));
    }
    return ADABCO_OK;
}

/* Names that would touch are slanted, and then leave no room for a label. Tells if there is. */
static bool write_categories(const Figure *figure, const KeyAxis *axis) {
    size_t widest = 0;
    for (size_t i = 0; i < axis->count; i++) {
        const size_t width = text_width(axis->categories[i]);
        widest = width > widest ? width : widest;
    }
    const bool crowded = LETTER_INCHES * (double)((widest + 1) * axis->count) > figure->plot_width;
    fprintf(figure->script, "set xrange [-0.5:%g]\nset grid noxtics ytics\nset xtics noenhanced (",
            (double)axis->count - 0.5);
    for (size_t i = 0; i < axis->count; i++) {
        fputs(i ? ", " : "", figure->script);
        gnuplot_string(figure->script, *axis->categories[i] ? axis->categories[i] : "-", true);
        fprintf(figure->script, " %zu", i);
    }
    fputs(")\n", figure->script);
    if (crowded) {
        const double drop = 0.3 + 0.6 * LETTER_INCHES * (double)(widest < 30 ? widest : 30);
        fprintf(figure->script,
                "set xtics rotate by 35 right offset 0,0\n"
                "set bmargin at screen %.4f\n",
                drop / figure->height);
    }
    return !crowded;
}

static void set_horizontal_axis(const Figure *figure, const KeyAxis *axis, double least,
                                double greatest) {
    if (axis->numeric && figure->logarithmic && least > 0) {
        const double room = 1.01 * pow(greatest / least, 0.04);
        figure_logarithmic_axis(figure, "x", least / room, greatest * room);
    } else {
        const double room = greatest > least ? 0.04 * (greatest - least) : 1;
        figure_linear_axis(figure, "x", greatest - least + 2 * room);
        fprintf(figure->script, "set xrange [%.10g:%.10g]\n", least - room, greatest + room);
    }
    if (axis->numeric || write_categories(figure, axis)) {
        figure_label_axis(figure, "x", axis->key, true);
    }
}

AdabcoStatus draw_final(Figure *figure) {
    Curves curves = {.logarithmic = figure->logarithmic};
    KeyAxis axis = {0};
    const char *labels[MOST_CURVES] = {NULL};
    ADABCO_TRY(figure_choose_result(figure, &curves.label));
    ADABCO_TRY(choose_key(figure, &axis.key));
    ADABCO_TRY(find_positions(figure, &axis));
    ADABCO_TRY(read_curves(figure, &axis, &curves, labels));
    double least = 0, greatest = 0;
    if (!curves_extent(&curves, &least, &greatest)) {
        return figure_reject_empty(figure, curves.label);
    }
    curves_settle_certificates(figure, &curves);
    curves.style = axis.numeric ? CURVE_JOINED_BARS : CURVE_BARS;
    curves.label = context_format(figure->context, "final %s", curves.label);
    ADABCO_TRY(adabco_allocated(figure->context));
    figure_begin(figure, 0.6 * figure->width, curves.count, labels);
    figure_place(figure, 0, 1, 1, 0, 0);
    set_horizontal_axis(figure, &axis, least, greatest);
    return curves_plot(figure, &curves);
}
