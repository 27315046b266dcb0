#include "figures/caption.h"

#include <math.h>

/* As a share of a curve's size, this is less than the width of its line. */
static const double CLOSE = 2e-3;

static AdabcoStatus describe_bands(const Chart *chart) {
    Figure *figure = chart->figure;
    const Study *study = figure->study;
    const char *tuning = !study->tuned.count ? ""
                         : study->held_out   ? " Tuned on other runs."
                                             : " Tuned on the same runs.";
    if (chart->most < 2) {
        return *tuning ? entries_add(figure->context, &figure->caption, tuning + 1) : ADABCO_OK;
    }
    const char *band = band_description(figure->options->band);
    return chart->fewest == chart->most
               ? entries_note(figure->context, &figure->caption, "%s over %zu runs.%s", band,
                              chart->most, tuning)
               : entries_note(figure->context, &figure->caption, "%s over %zu to %zu runs.%s", band,
                              chart->fewest, chart->most, tuning);
}

static bool coincide(const Panel *panel, const Curve *first, const Curve *second) {
    double size = 0;
    for (size_t i = 0; i < first->count; i++) {
        size = fmax(size, fabs(first->points[i].y.mean));
    }
    size_t common = 0;
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        const CurvePoint *a = &first->points[i], *b = &second->points[j];
        if (a->x == b->x &&
            fabs(a->y.mean - b->y.mean) > CLOSE * (panel->logarithmic ? fabs(a->y.mean) : size)) {
            return false;
        }
        common += a->x == b->x;
        i += a->x <= b->x;
        j += b->x <= a->x;
    }
    return 2 * common > (first->count < second->count ? first->count : second->count);
}

/* The first series whose curve lies under that of series k, else k. */
static size_t first_alike(const Panel *panel, size_t k) {
    size_t first = 0;
    while (first < k && !coincide(panel, &panel->curves[first], &panel->curves[k])) {
        first++;
    }
    return first;
}

static AdabcoStatus name_coinciding(const Chart *chart, const Panel *panel, Entries *places) {
    AdabcoContext *context = chart->figure->context;
    const char *lists[MOST_SERIES] = {NULL};
    for (size_t k = 0; k < chart->series_count; k++) {
        const size_t first = first_alike(panel, k);
        if (first < k) {
            lists[first] = context_format(context, "%s; %s",
                                          lists[first] ? lists[first] : chart->legend[first].label,
                                          chart->legend[k].label);
            ADABCO_TRY(adabco_allocated(context));
        }
    }
    for (size_t k = 0; k < chart->series_count; k++) {
        if (lists[k]) {
            const char *earlier = entries_find(places, lists[k]);
            ADABCO_TRY(entries_put(
                context, places, lists[k],
                context_format(context, "%s%s(%s)", earlier ? earlier : "", earlier ? ", " : "",
                               *panel->heading ? panel->heading : panel->y_label)));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus note_coinciding(const Chart *chart) {
    Figure *figure = chart->figure;
    const size_t panels = chart->rows * chart->columns;
    Entries places = {0};
    for (size_t p = 0; p < panels; p++) {
        ADABCO_TRY(name_coinciding(chart, &chart->panels[p], &places));
    }
    for (const Entry *entry = places.items; entry < places.items + places.count; entry++) {
        const char *note =
            context_format(figure->context, "Curves that coincide%s%s: %s.",
                           panels > 1 ? " in " : "", panels > 1 ? entry->value : "", entry->name);
        ADABCO_TRY(entries_add(figure->context, &figure->caption, note));
        ADABCO_TRY(entries_add(figure->context, figure->notes, note));
    }
    return ADABCO_OK;
}

static AdabcoStatus mark_series(Chart *chart, size_t k) {
    const Figure *figure = chart->figure;
    const char **label = &chart->legend[k].label;
    bool drawn = false;
    for (size_t p = 0; p < chart->rows * chart->columns; p++) {
        drawn = drawn || chart->panels[p].curves[k].count;
    }
    if (chart->shown[k] < chart->all[k]) {
        ADABCO_TRY(entries_note(figure->context, figure->notes,
                                "%s%sfailed or unfinished runs are left out: %zu of %zu.", *label,
                                **label ? ": " : "", chart->all[k] - chart->shown[k],
                                chart->all[k]));
        *label = context_format(figure->context, "%s%s(%zu of %zu runs)", *label,
                                **label ? " " : "", chart->shown[k], chart->all[k]);
    } else if (!drawn) {
        *label = "";
    }
    return adabco_allocated(figure->context);
}

AdabcoStatus chart_explain(Chart *chart) {
    ADABCO_TRY(describe_bands(chart));
    ADABCO_TRY(note_coinciding(chart));
    for (size_t k = 0; k < chart->series_count; k++) {
        ADABCO_TRY(mark_series(chart, k));
    }
    return ADABCO_OK;
}
