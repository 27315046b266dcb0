#include "figures/layout.h"

#include "analysis/text.h"

#include <math.h>
#include <string.h>

static const double EDGE = 0.1, SAMPLE = 0.36, LABEL = 0.2;
static const double LEFT_TICS = 0.55, BOTTOM_TICS = 0.25, RIGHT_MARGIN = 0.25;
static const double LEFT_MARGIN = LABEL + LEFT_TICS;

/* From one plot to the next. */
static double column_step(const Figure *figure) {
    return figure->plot_width + figure->grid.right +
           (figure->grid.shared_labels ? LEFT_TICS : LEFT_MARGIN + RIGHT_MARGIN);
}

static double row_step(const Grid *grid) {
    return grid->above + grid->plot_height + grid->below + BOTTOM_TICS +
           (grid->shared_labels ? 0 : LABEL);
}

void layout_grid(Figure *figure, Grid grid) {
    const double columns = (double)grid.columns;
    figure->grid = grid;
    figure->width = figure->options->width > 0
                        ? figure->options->width
                        : fmax(5.5, 1 + (grid.shared_labels ? 2 : 3) * columns);
    figure->plot_width = 0;
    const double margins =
        LEFT_MARGIN + RIGHT_MARGIN + grid.right + (columns - 1) * column_step(figure);
    figure->plot_width = (figure->width - margins) / columns;
}

/* Text that is broken to a width, and goes down from y, which is measured from the top. */
typedef struct {
    const Figure *figure;
    FILE *script; /* NULL to measure only */
    double x, y;
} Cursor;

static void write_lines(Cursor *cursor, const char *text, double width, const char *colour) {
    const Figure *figure = cursor->figure;
    const size_t room = (size_t)fmin(300, fmax(8, width / LETTER_INCHES));
    for (;;) {
        char line[4 * 300 + 1];
        snprintf(line, sizeof line, "%.*s", (int)text_break(text, room), text);
        if (cursor->script && *line) {
            fputs("set label ", cursor->script);
            gnuplot_string(cursor->script, line, false);
            fprintf(cursor->script, " noenhanced at screen %.4f,%.4f textcolor rgb '%s'\n",
                    cursor->x / figure->width, 1 - cursor->y / figure->height, colour);
        }
        text += strlen(line);
        if (!*text) {
            return;
        }
        cursor->y += LINE_INCHES;
    }
}

static double heading_width(const Figure *figure) {
    return figure->plot_width + figure->grid.right + RIGHT_MARGIN;
}

static double heading_height(const Figure *figure, const char *heading) {
    Cursor cursor = {.figure = figure, .y = LINE_INCHES + 0.05};
    write_lines(&cursor, heading, heading_width(figure), NULL);
    return *heading ? cursor.y : 0;
}

void layout_headings(Figure *figure, size_t count, const char *const *headings) {
    for (size_t i = 0; i < count; i++) {
        figure->grid.above =
            fmax(figure->grid.above, headings[i] ? heading_height(figure, headings[i]) : 0);
    }
}

static double entry_width(const LegendEntry *entry) {
    return *entry->label ? SAMPLE + LETTER_INCHES * (double)(text_width(entry->label) + 3) : 0;
}

static void write_sample(const Cursor *cursor, const LegendEntry *entry) {
    const Figure *figure = cursor->figure;
    const double x = cursor->x / figure->width, y = 1 - cursor->y / figure->height;
    const double length = (SAMPLE - LETTER_INCHES) / figure->width;
    if (!entry->without_line) {
        fprintf(cursor->script, "set arrow from screen %.4f,%.4f rto screen %.4f,0 nohead ", x, y,
                length);
        style_write_line(&entry->style, cursor->script);
        fputc('\n', cursor->script);
    }
    if (entry->style.marker) {
        fprintf(cursor->script, "set label '' at screen %.4f,%.4f front point ", x + length / 2, y);
        style_write_marker(&entry->style, cursor->script);
        fputc('\n', cursor->script);
    }
}

/* gnuplot's own key covers curves or is cut off when labels are long, so this one is laid out here:
 * on one line if that holds it, else in columns. */
static void write_legend(Cursor *cursor, size_t count, const LegendEntry *entries) {
    const double limit = cursor->figure->width + 2 * LETTER_INCHES;
    double total = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        total += entry_width(&entries[i]);
        widest = fmax(widest, entry_width(&entries[i]));
    }
    for (const LegendEntry *entry = entries; entry < entries + count; entry++) {
        if (!*entry->label) {
            continue;
        }
        const double width = LEFT_MARGIN + total > limit ? widest : entry_width(entry);
        if (cursor->x > LEFT_MARGIN && cursor->x + width > limit) {
            cursor->x = LEFT_MARGIN;
            cursor->y += LINE_INCHES;
        }
        if (cursor->script) {
            write_sample(cursor, entry);
        }
        cursor->x += SAMPLE;
        write_lines(cursor, entry->label, cursor->figure->width - cursor->x, "#000000");
        cursor->x += width - SAMPLE;
    }
    cursor->y += total > 0 ? 1.2 * LINE_INCHES : 0;
}

/* Gives the heights at which the plots begin and the page ends. */
static void write_surroundings(const Figure *figure, FILE *script, size_t count,
                               const LegendEntry *legend, double ends[2]) {
    const double room = figure->width - LEFT_MARGIN;
    Cursor cursor = {figure, script, LEFT_MARGIN, EDGE + LINE_INCHES / 3};
    if (figure->options->title) {
        write_lines(&cursor, figure->options->title, room, "#000000");
        cursor.y += 1.3 * LINE_INCHES;
    }
    write_legend(&cursor, count, legend);
    ends[0] = cursor.y - LINE_INCHES / 3;
    cursor.x = LEFT_MARGIN;
    cursor.y = ends[0] + (double)figure->grid.rows * row_step(&figure->grid) +
               (figure->grid.shared_labels ? LABEL : 0);
    for (size_t i = 0; !figure->options->no_caption && i < figure->caption.count; i++) {
        cursor.y += 0.6 * LINE_INCHES;
        write_lines(&cursor, figure->caption.items[i].name, room, "#555555");
        cursor.y += (i + 1 < figure->caption.count ? 0.4 : 0.7) * LINE_INCHES;
    }
    ends[1] = cursor.y;
}

void layout_begin(Figure *figure, size_t count, const LegendEntry *legend) {
    double ends[2];
    write_surroundings(figure, NULL, count, legend, ends);
    figure->height = ends[1];
    figure->top = ends[1] - ends[0];
    gnuplot_terminal(figure->script, figure->format, figure->width, figure->height);
    fputs("set border 3 lw 0.6 lc rgb '#444444'\n"
          "set tics nomirror out scale 0.5,0.25 textcolor rgb '#222222'\n"
          "set grid back lt 1 lc rgb '#e4e4e4' lw 0.4\nset pointintervalbox 0.01\n"
          "set xtics offset 0,0.3\nset ytics offset 0.4,0\nunset key\n"
          "power(x) = 10.0**floor(log10(x))\n"
          "round_up(x) = power(x) * (x > 5 * power(x) ? 10 : x > 2 * power(x) ? 5 : 2)\n"
          "set multiplot\n",
          figure->script);
    write_surroundings(figure, figure->script, count, legend, ends);
}

void layout_place(const Figure *figure, size_t index, const char *heading) {
    const Grid *grid = &figure->grid;
    const size_t row = index / grid->columns, column = index % grid->columns;
    const double left = LEFT_MARGIN + (double)column * column_step(figure);
    const double top = figure->top - (double)row * row_step(grid) - grid->above;
    fprintf(figure->script,
            "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
            "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            left / figure->width, (left + figure->plot_width) / figure->width, top / figure->height,
            (top - grid->plot_height) / figure->height);
    Cursor cursor = {figure, figure->script, left,
                     figure->height - top - heading_height(figure, heading) + 0.7 * LINE_INCHES};
    write_lines(&cursor, heading, heading_width(figure), "#000000");
}

void layout_end_plot(const Figure *figure) {
    fputs("\nunset label\nunset arrow\n", figure->script);
}

/* gnuplot's own axis labels lie at a distance that depends on the format. */
void layout_label_axis(const Figure *figure, char axis, const char *label, bool literal) {
    fputs("set label ", figure->script);
    gnuplot_string(figure->script, label, false);
    if (axis == 'x') {
        fprintf(figure->script, " center at graph 0.5,0 offset screen 0,%.4f",
                (EDGE - BOTTOM_TICS - LABEL - figure->grid.below) / figure->height);
    } else {
        fprintf(figure->script, " center rotate by 90 at graph 0,0.5 offset screen %.4f,0",
                (1.3 * EDGE - LEFT_MARGIN) / figure->width);
    }
    fputs(literal ? " noenhanced\n" : "\n", figure->script);
}
