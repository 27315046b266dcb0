#include "figures/curves.h"

#include "analysis/labels.h"
#include "figures/axis.h"
#include "figures/caption.h"
#include "figures/guides.h"

#include <math.h>

enum { MOST_LINES = (2 + MOST_GUIDES) * MOST_SERIES + MOST_GUIDES };

static const double MARKER_INCHES = 0.6; /* from one to the next along a curve */

/* A curve with the name of its data block, such as $curve3. */
typedef struct {
    const Curve *curve;
    Style style;
    char block[32];
    bool is_data;
} Line;

typedef struct {
    const Chart *chart;
    const Panel *panel;
    Line lines[MOST_LINES];
    size_t count;
    double least, greatest; /* of x */
    double floor;           /* of a logarithmic vertical axis */
} Plot;

static void add_line(Plot *plot, const Curve *curve, Style style, const char *name, size_t index) {
    if (curve->count) {
        Line *line = &plot->lines[plot->count++];
        *line = (Line){.curve = curve, .style = style, .is_data = style.marker != 0};
        snprintf(line->block, sizeof line->block, "$%s%zu", name, index);
    }
}

static Style coloured(Style style, const Style *like) {
    style.colour = like->colour;
    return style;
}

static void list_lines(Plot *plot, size_t place) {
    const Chart *chart = plot->chart;
    const Panel *panel = plot->panel;
    const size_t references = chart->figure->options->references.count;
    for (size_t k = 0; k < chart->series_count; k++) {
        const Style *own = &chart->legend[k].style;
        const size_t index = place * chart->series_count + k;
        add_line(plot, &panel->curves[k], *own, "curve", index);
        add_line(plot, &panel->certificates[k], coloured(certificate_style(), own), "certificate",
                 index);
        for (size_t i = 0; i < references; i++) {
            add_line(plot, &panel->references[i][k],
                     panel->shared[i] ? reference_style(i) : coloured(reference_style(i), own),
                     "reference", index * references + i);
        }
    }
    for (size_t i = 0; i < MOST_GUIDES; i++) {
        add_line(plot, &panel->slopes[i], reference_style(references + i), "slope",
                 place * MOST_GUIDES + i);
    }
}

/* A short sweep is read best by its own values, those of its longest curve. */
static void mark_swept_values(const Plot *plot) {
    enum { MOST_VALUES = 8 };
    const Curve *longest = plot->panel->curves;
    for (size_t k = 0; k < plot->chart->series_count; k++) {
        longest = plot->panel->curves[k].count > longest->count ? &plot->panel->curves[k] : longest;
    }
    if (longest->count < 2 || longest->count > MOST_VALUES || longest->points->x > plot->least ||
        longest->points[longest->count - 1].x < plot->greatest) {
        return;
    }
    double values[MOST_VALUES];
    for (size_t i = 0; i < longest->count; i++) {
        values[i] = longest->points[i].x;
    }
    axis_mark_values(plot->chart->figure, longest->count, values);
}

static void set_horizontal_axis(const Plot *plot) {
    const Chart *chart = plot->chart;
    const Figure *figure = chart->figure;
    const double least = plot->least, greatest = plot->greatest;
    if (!chart->x_key) {
        axis_of_rounds(figure, least, greatest);
    } else if (chart->categories.count) {
        axis_of_names(figure, &chart->categories);
    } else if (figure->options->logarithmic && least > 0) {
        const double room = 1.01 * pow(greatest / least, 0.04);
        axis_logarithmic(figure, 'x', least / room, greatest * room);
        mark_swept_values(plot);
    } else {
        const double room = greatest > least ? 0.04 * (greatest - least) : 1;
        axis_linear(figure, 'x', least - room, greatest + room);
    }
}

/* On a logarithmic axis, an interval that reaches far below its mean would squeeze all else. Tells
 * whether a mean has no logarithm. */
static bool vertical_range(const Plot *plot, double *least, double *greatest) {
    bool hidden = false;
    for (const Line *line = plot->lines; line < plot->lines + plot->count; line++) {
        for (size_t i = 0; i < line->curve->count; i++) {
            const Estimate *y = &line->curve->points[i].y;
            if (plot->panel->logarithmic && y->mean <= 0) {
                hidden = true;
                continue;
            }
            const double low =
                plot->panel->logarithmic && y->low < y->mean / 2 ? y->mean / 2 : y->low;
            *least = fmin(*least, fmin(y->mean, low));
            *greatest = fmax(*greatest, fmax(y->mean, y->high));
        }
    }
    return hidden;
}

static AdabcoStatus set_vertical_axis(Plot *plot, bool *visible) {
    const Figure *figure = plot->chart->figure;
    double least = INFINITY, greatest = -INFINITY;
    if (vertical_range(plot, &least, &greatest)) {
        ADABCO_TRY(
            entries_add(figure->context, figure->notes,
                        "Values that are not positive are left out of the logarithmic axis."));
    }
    *visible = *visible || least <= greatest;
    if (least > greatest) {
        least = greatest = 1;
    }
    if (plot->panel->logarithmic) {
        plot->floor = axis_logarithmic(figure, 'y', least, greatest);
        return ADABCO_OK;
    }
    /* A constant is drawn above 0, and not at an edge. */
    if (greatest - least <= 1e-6 * fabs(greatest)) {
        least = fmin(0, least);
        greatest = fmax(0, greatest);
    }
    const double span = greatest > least ? greatest - least : 1;
    axis_linear(figure, 'y', least >= 0 && least < span / 4 ? 0 : least - span / 25,
                greatest + span / 25);
    return ADABCO_OK;
}

/* Columns: x, mean, low, high. An empty line breaks a curve. */
static void write_data(const Plot *plot, const Line *line) {
    FILE *script = plot->chart->figure->script;
    fprintf(script, "%s << END\n", line->block);
    bool drawing = false;
    for (const CurvePoint *point = line->curve->points;
         point < line->curve->points + line->curve->count; point++) {
        const Estimate *y = &point->y;
        const bool visible = y->mean > plot->floor, wide = !isnan(y->low);
        if (visible) {
            fprintf(script, "%.10g %.10g %.10g %.10g\n", point->x, y->mean,
                    wide ? fmax(y->low, plot->floor) : y->mean, wide ? y->high : y->mean);
        } else if (drawing) {
            fputc('\n', script);
        }
        drawing = visible;
    }
    fputs("END\n", script);
}

/* Each curve's markers start elsewhere, so that curves which coincide all show. */
static void write_markers(const Plot *plot, const Line *line) {
    const Figure *figure = plot->chart->figure;
    const double gap = MARKER_INCHES / figure->plot_width;
    double next = gap * ((double)(line->curve - plot->panel->curves) + 0.5) /
                  (double)plot->chart->series_count;
    fprintf(figure->script, "%s_markers << END\n", line->block);
    for (const CurvePoint *point = line->curve->points;
         point < line->curve->points + line->curve->count; point++) {
        const double place = figure->options->logarithmic
                                 ? log(point->x / plot->least) / log(plot->greatest / plot->least)
                                 : point->x / plot->greatest;
        if (point->y.mean > plot->floor && (place >= next || line->curve->count == 1)) {
            fprintf(figure->script, "%.10g %.10g\n", point->x, point->y.mean);
            next += gap * (1 + floor((place - next) / gap));
        }
    }
    fputs("END\n", figure->script);
}

static void write_clauses(const Plot *plot, const Line *line) {
    const Chart *chart = plot->chart;
    FILE *script = chart->figure->script;
    const bool apart = chart->categories.count, bars = chart->x_key || line->curve->count == 1;
    if (!apart || !line->is_data) {
        fprintf(script, ", \\\n  %s using %s ", line->block,
                apart ? "($1 - 0.1):2:(0.2):(0) with vectors nohead" : "1:2 with lines");
        style_write_line(&line->style, script);
    }
    if (line->is_data) {
        const bool wide =
            !line->curve->level && chart->most > 1 && chart->figure->options->band != BAND_NONE;
        fprintf(script, ", \\\n  %s%s ", line->block,
                !bars  ? "_markers using 1:2 with points"
                : wide ? " using 1:2:3:4 with yerrorbars"
                       : " using 1:2 with points");
        style_write_marker(&line->style, script);
    }
}

static void write_plot(const Plot *plot) {
    FILE *script = plot->chart->figure->script;
    const Line *end = plot->lines + plot->count;
    for (const Line *line = plot->lines; line < end; line++) {
        write_data(plot, line);
        if (line->is_data && !plot->chart->x_key) {
            write_markers(plot, line);
        }
    }
    fputs("set style fill transparent solid 0.18 noborder\nplot NaN", script);
    for (const Line *line = plot->lines; line < end; line++) {
        if (line->is_data && (!plot->chart->x_key || line->curve->level)) {
            fprintf(script, ", \\\n  %s using 1:3:4 with filledcurves lc rgb '%s'", line->block,
                    line->style.colour);
        }
    }
    for (const Line *line = plot->lines; line < end; line++) {
        write_clauses(plot, line);
    }
    layout_end_plot(plot->chart->figure);
}

/* The outermost panels that are there name the axes. */
static void label_axes(const Chart *chart, size_t place) {
    const Figure *figure = chart->figure;
    bool lowest = true;
    for (size_t below = place + chart->columns; below < chart->rows * chart->columns;
         below += chart->columns) {
        lowest = lowest && !chart->panels[below].heading;
    }
    if (lowest) {
        const char *own = figure->options->x_label;
        layout_label_axis(
            figure, 'x',
            own ? own : study_word(figure->study, chart->x_key ? chart->x_key : "round"), true);
    }
    bool leftmost = true;
    for (size_t left = place - place % chart->columns; left < place; left++) {
        leftmost = leftmost && !chart->panels[left].heading;
    }
    if (leftmost) {
        layout_label_axis(figure, 'y', chart->panels[place].y_label, true);
    }
}

static AdabcoStatus begin(Chart *chart) {
    Figure *figure = chart->figure;
    const char *headings[2 * MOST_PANELS];
    for (size_t p = 0; p < chart->rows * chart->columns; p++) {
        headings[p] = chart->panels[p].heading;
    }
    layout_grid(figure,
                (Grid){.rows = chart->rows, .columns = chart->columns, .shared_labels = true});
    if (figure->plot_width < 0.7) {
        return adabco_reject(figure->context,
                             "--width: %g inches is too narrow for %zu panels in a row",
                             figure->width, chart->columns);
    }
    figure->grid.plot_height = figure->plot_width * (chart->columns > 1 ? 0.8
                                                     : chart->rows > 1  ? 0.42
                                                                        : 0.63);
    layout_headings(figure, chart->rows * chart->columns, headings);
    axis_measure_names(figure, &chart->categories);
    layout_begin(figure, chart->legend_count, chart->legend);
    return ADABCO_OK;
}

AdabcoStatus chart_draw(Chart *chart, const char *subject) {
    const Figure *figure = chart->figure;
    const size_t panels = chart->rows * chart->columns;
    double least = INFINITY, greatest = -INFINITY;
    for (size_t p = 0; p < panels; p++) {
        panel_extent(chart, &chart->panels[p], &least, &greatest);
    }
    if (least > greatest) {
        return reject_empty(figure, subject);
    }
    ADABCO_TRY(chart_add_guides(chart));
    ADABCO_TRY(chart_explain(chart));
    ADABCO_TRY(begin(chart));
    bool visible = false;
    for (size_t p = 0; p < panels; p++) {
        Plot plot = {.chart = chart,
                     .panel = &chart->panels[p],
                     .least = INFINITY,
                     .greatest = -INFINITY,
                     .floor = -INFINITY};
        if (!plot.panel->heading) {
            continue;
        }
        panel_extent(chart, plot.panel, &plot.least, &plot.greatest);
        if (plot.least > plot.greatest || !*plot.panel->heading) {
            plot.least = least;
            plot.greatest = greatest;
        }
        list_lines(&plot, p);
        layout_place(figure, p, plot.panel->heading);
        label_axes(chart, p);
        set_horizontal_axis(&plot);
        ADABCO_TRY(set_vertical_axis(&plot, &visible));
        write_plot(&plot);
    }
    return visible ? ADABCO_OK
                   : adabco_reject(figure->context,
                                   "no %s can be drawn on a logarithmic axis: none is positive",
                                   subject);
}
