#include "figures/chart.h"

#include "analysis/labels.h"
#include "analysis/text.h"

#include <math.h>
#include <string.h>

enum { WIDEST_ROW = 4 };

static AdabcoStatus number_values(const Figure *figure, const char *key, size_t **numbers,
                                  size_t *count) {
    const char **values = NULL;
    ADABCO_TRY(study_expect_key(figure->context, &figure->study->keys, "--panels", key));
    ADABCO_TRY(study_values(figure->context, figure->study, key, &values));
    return number_texts(figure->context, figure->study->count, values, numbers, count);
}

/* One key's panels fill rows from the left. Of two keys, the first chooses the row. */
static AdabcoStatus assign_panels(Chart *chart, const Entries *keys) {
    const Figure *figure = chart->figure;
    size_t *numbers[2] = {NULL, NULL}, counts[2] = {1, 1};
    if (keys->count > 2) {
        return adabco_reject(figure->context, "--panels takes one key, or two for a grid");
    }
    for (size_t k = 0; k < keys->count; k++) {
        if (chart->x_key && strcmp(keys->items[k].name, chart->x_key) == 0) {
            return adabco_reject(figure->context, "--panels: %s is already on the horizontal axis",
                                 chart->x_key);
        }
        ADABCO_TRY(number_values(figure, keys->items[k].name, &numbers[k], &counts[k]));
    }
    if (counts[0] * counts[1] > MOST_PANELS) {
        return adabco_reject(
            figure->context,
            "that would be %zu panels, and a figure holds %d; choose some with --where KEY=VALUE",
            counts[0] * counts[1], MOST_PANELS);
    }
    chart->rows = numbers[1] ? counts[0] : (counts[0] + WIDEST_ROW - 1) / WIDEST_ROW;
    chart->columns = numbers[1] ? counts[1] : (counts[0] + chart->rows - 1) / chart->rows;
    chart->panels = adabco_allocate(figure->context, chart->rows * chart->columns, sizeof(Panel));
    chart->panel_of = adabco_allocate(figure->context, figure->study->count, sizeof(size_t));
    ADABCO_TRY(adabco_allocated(figure->context));
    for (size_t i = 0; numbers[0] && i < figure->study->count; i++) {
        chart->panel_of[i] = numbers[0][i] * counts[1] + (numbers[1] ? numbers[1][i] : 0);
    }
    return ADABCO_OK;
}

static bool varies_within_a_panel(const Chart *chart, const char *key) {
    const Study *study = chart->figure->study;
    const char *seen[MOST_PANELS + WIDEST_ROW] = {NULL};
    for (size_t i = 0; i < study->count; i++) {
        const char *value = configuration_value(&study->configurations[i], key),
                   **own = &seen[chart->panel_of[i]];
        if (*own && !texts_agree(*own, value)) {
            return true;
        }
        *own = value;
    }
    return false;
}

/* A key that changes only from panel to panel joins the headings, and leaves the legend. The
 * algorithm stays there, with its colour. */
static AdabcoStatus head_panels(Chart *chart, Entries *keys) {
    AdabcoContext *context = chart->figure->context;
    const Study *study = chart->figure->study;
    for (size_t k = 0; keys->count && k < study->varying.count; k++) {
        const char *key = study->varying.items[k].name;
        if (strcmp(key, "algorithm.kind") != 0 && !varies_within_a_panel(chart, key)) {
            ADABCO_TRY(entries_add(context, keys, key));
        }
    }
    const char **headings = NULL;
    ADABCO_TRY(study_labels(context, study, keys, NULL, &headings));
    for (size_t i = 0; i < study->count; i++) {
        chart->panels[chart->panel_of[i]].heading = headings[i];
    }
    return ADABCO_OK;
}

static AdabcoStatus assign_series(Chart *chart, const Entries *omitted) {
    AdabcoContext *context = chart->figure->context;
    const Study *study = chart->figure->study;
    Groups groups;
    const char **labels = NULL, *algorithms[MOST_SERIES];
    Style styles[MOST_SERIES];
    ADABCO_TRY(study_groups(context, study, omitted, &groups));
    if (groups.count > MOST_SERIES) {
        return adabco_reject(
            context,
            "that would be %zu curves, and a panel holds %d; choose some with --where KEY=VALUE "
            "or --best KEY, or spread them with --panels KEY",
            groups.count, MOST_SERIES);
    }
    ADABCO_TRY(study_labels(context, study, &study->varying, omitted, &labels));
    chart->series_of = groups.of;
    chart->legend_count = chart->series_count = groups.count;
    for (size_t k = 0; k < groups.count; k++) {
        algorithms[k] =
            entries_find(omitted, "algorithm.kind")
                ? "adabco-auto"
                : configuration_value(&study->configurations[groups.first[k]], "algorithm.kind");
    }
    styles_choose(groups.count, algorithms, styles);
    for (size_t k = 0; k < groups.count; k++) {
        const char *label = labels[groups.first[k]];
        chart->legend[k] = (LegendEntry){.label = *label || groups.count == 1 ? label : "default",
                                         .style = styles[k]};
    }
    return ADABCO_OK;
}

AdabcoStatus chart_create(Figure *figure, const char *x_key, Chart *chart) {
    *chart = (Chart){.figure = figure, .x_key = x_key, .fewest = SIZE_MAX};
    Entries keys = {0};
    ADABCO_TRY(entries_add_lists(figure->context, &keys, &figure->options->panels));
    ADABCO_TRY(assign_panels(chart, &keys));
    ADABCO_TRY(head_panels(chart, &keys));
    if (x_key) {
        ADABCO_TRY(entries_add(figure->context, &keys, x_key));
    }
    return assign_series(chart, &keys);
}

void chart_count_runs(Chart *chart, size_t i, size_t shown) {
    chart->shown[chart->series_of[i]] += shown;
    chart->all[chart->series_of[i]] += chart->figure->study->configurations[i].run_count;
    chart->fewest = shown && shown < chart->fewest ? shown : chart->fewest;
    chart->most = shown > chart->most ? shown : chart->most;
}

AdabcoStatus chart_choose_y(Chart *chart, const char *prefix, const char **name) {
    const Figure *figure = chart->figure;
    const FigureOptions *options = figure->options;
    *name = options->y ? options->y : "cumulative_loss";
    for (size_t i = 0; !options->y && i < figure->study->count; i++) {
        *name = figure->study->configurations[i].stored->shape.facts.has_regret ? "regret" : *name;
    }
    char *words = context_format(figure->context, "%s%s%s", prefix, *name,
                                 !options->per_round ? ""
                                 : chart->x_key      ? " / T"
                                                     : " / t");
    ADABCO_TRY(adabco_allocated(figure->context));
    for (char *gap = words; (gap = strchr(gap, '_'));) {
        *gap = ' ';
    }
    if (options->certificate && strcmp(*name, "regret") != 0) {
        return adabco_reject(figure->context, "--certificate bounds the regret, not the %s", words);
    }
    const char *label =
        options->y_label ? options->y_label : entries_find(&figure->study->labels, *name);
    for (Panel *panel = chart->panels; panel < chart->panels + chart->rows * chart->columns;
         panel++) {
        panel->y_label = label && (options->y_label || !options->per_round) ? label : words;
        panel->logarithmic = options->logarithmic;
    }
    return ADABCO_OK;
}

void panel_extent(const Chart *chart, const Panel *panel, double *least, double *greatest) {
    for (const Curve *curve = panel->curves; curve < panel->curves + chart->series_count; curve++) {
        if (curve->count) {
            *least = fmin(*least, curve->points[0].x);
            *greatest = fmax(*greatest, curve->points[curve->count - 1].x);
        }
    }
}
