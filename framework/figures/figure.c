#include "figures/figure.h"

#include "analysis/labels.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In inches. */
static const double LINE = 0.17, SAMPLE = 0.3;
static const double LEFT_MARGIN = 0.75, RIGHT_MARGIN = 0.25, BOTTOM_MARGIN = 0.45, EDGE = 0.1;

/* Okabe and Ito's colours, which people with colour blindness tell apart, with a darker yellow. */
static const char *const colours[] = {"lc rgb '#0072b2'", "lc rgb '#d55e00'", "lc rgb '#009e73'",
                                      "lc rgb '#cc79a7'", "lc rgb '#e69f00'", "lc rgb '#56b4e9'",
                                      "lc rgb '#333333'", "lc rgb '#999933'"};
enum { COLOURS = sizeof colours / sizeof *colours };

const char *figure_colour(size_t index) {
    return colours[index % COLOURS];
}

void figure_line_style(const Figure *figure, size_t index) {
    static const char *const dashes[MOST_CURVES / COLOURS] = {"solid", "(12,4,2,4)", "(2,3)"};
    fprintf(figure->script, "%s lw 1.2 dt %s", figure_colour(index), dashes[index / COLOURS]);
}

/* gnuplot's own key covers curves or is cut off when labels are long, so this one is laid out here.
 * Places are in inches from the top left corner. */
typedef struct {
    const Figure *figure;
    FILE *script; /* NULL to measure only */
    double x, y;
} Legend;

static double entry_width(const char *label) {
    return SAMPLE + LETTER_INCHES * (double)(text_width(label) + 3);
}

/* A label that is wider than the figure goes on in further lines. */
static void write_label(Legend *legend, const char *label) {
    const Figure *figure = legend->figure;
    const size_t room = (size_t)((figure->width - LEFT_MARGIN - SAMPLE) / LETTER_INCHES);
    for (;;) {
        char line[4 * 300];
        snprintf(line, sizeof line, "%.*s", (int)text_break(label, room), label);
        if (legend->script) {
            fputs("set label ", legend->script);
            gnuplot_string(legend->script, line, false);
            fprintf(legend->script, " noenhanced at screen %.4f,%.4f\n",
                    (legend->x + SAMPLE) / figure->width, 1 - legend->y / figure->height);
        }
        label += strlen(line);
        if (!*label) {
            return;
        }
        legend->y += LINE;
    }
}

static void write_sample(const Legend *legend, size_t index, bool is_certificate) {
    const Figure *figure = legend->figure;
    fprintf(legend->script, "set arrow from screen %.4f,%.4f rto screen %.4f,0 nohead ",
            legend->x / figure->width, 1 - legend->y / figure->height,
            (SAMPLE - LETTER_INCHES) / figure->width);
    if (is_certificate) {
        fputs("lc rgb '#555555' " CERTIFICATE_STYLE, legend->script);
    } else {
        figure_line_style(figure, index);
    }
    fputc('\n', legend->script);
}

/* On one line if that holds it, else in columns. Gives the place at which it ends. */
static double write_legend(const Figure *figure, size_t count, const char *const *labels,
                           FILE *script) {
    const char *entries[MOST_CURVES + 1] = {NULL};
    const double limit = figure->width + 2 * LETTER_INCHES;
    double total = 0, widest = 0;
    for (size_t i = 0; i < count + figure->certificate; i++) {
        entries[i] = i < count ? labels[i] : "certificate";
        total += *entries[i] ? entry_width(entries[i]) : 0;
        widest = fmax(widest, entry_width(entries[i]));
    }
    const double start = EDGE + (figure->title ? 1.3 * LINE : 0);
    Legend legend = {figure, script, LEFT_MARGIN, start + LINE / 3};
    for (size_t i = 0; i <= count && entries[i]; i++) {
        if (!*entries[i]) {
            continue;
        }
        const double width = LEFT_MARGIN + total > limit ? widest : entry_width(entries[i]);
        if (legend.x > LEFT_MARGIN && legend.x + width > limit) {
            legend.x = LEFT_MARGIN;
            legend.y += LINE;
        }
        if (script) {
            write_sample(&legend, i, i == count);
        }
        write_label(&legend, entries[i]);
        legend.x += width;
    }
    return total > 0 ? legend.y + 0.9 * LINE : start;
}

void figure_begin(Figure *figure, double height, size_t count, const char *const *labels) {
    figure->top = height;
    figure->height = height + write_legend(figure, count, labels, NULL);
    gnuplot_terminal(figure->script, figure->format, figure->width, figure->height);
    fputs("set border 3 lw 0.6 lc rgb '#444444'\n"
          "set tics nomirror out scale 0.5,0.25 textcolor rgb '#222222'\n"
          "set grid back lt 1 lc rgb '#e4e4e4' lw 0.4\nset pointintervalbox 0.01\n"
          "set xtics offset 0,0.3\nset ytics offset 0.4,0\nunset key\n"
          "power(x) = 10.0**floor(log10(x))\n"
          "round_up(x) = power(x) * (x > 5 * power(x) ? 10 : x > 2 * power(x) ? 5 : 2)\n"
          "set multiplot\n",
          figure->script);
    if (figure->title) {
        fputs("set label ", figure->script);
        gnuplot_string(figure->script, figure->title, false);
        fprintf(figure->script, " noenhanced at screen %.4f,%.4f\n", LEFT_MARGIN / figure->width,
                1 - (EDGE + LINE / 3) / figure->height);
    }
    write_legend(figure, count, labels, figure->script);
}

void figure_end(const Figure *figure) {
    fputs("unset multiplot\n", figure->script);
}

void figure_place(Figure *figure, size_t index, size_t rows, size_t columns, double above,
                  double right) {
    const size_t row = index / columns, column = index % columns;
    const double width = figure->width / (double)columns, height = figure->top / (double)rows;
    const double left = (double)column * width, top = figure->top - (double)row * height;
    figure->plot_height = height - above - BOTTOM_MARGIN;
    figure->plot_width = width - LEFT_MARGIN - RIGHT_MARGIN - right;
    fprintf(figure->script,
            "%sset lmargin at screen %.4f\nset rmargin at screen %.4f\n"
            "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            index ? "unset label\nunset arrow\n" : "", (left + LEFT_MARGIN) / figure->width,
            (left + LEFT_MARGIN + figure->plot_width) / figure->width,
            (top - above) / figure->height, (top - height + BOTTOM_MARGIN) / figure->height);
}

/* gnuplot's own axis labels lie at a distance that depends on the format. */
void figure_label_axis(const Figure *figure, const char *axis, const char *label, bool literal) {
    fputs("set label ", figure->script);
    gnuplot_string(figure->script, label, false);
    if (*axis == 'x') {
        fprintf(figure->script, " center at graph 0.5,0 offset screen 0,%.4f",
                (EDGE - BOTTOM_MARGIN) / figure->height);
    } else {
        fprintf(figure->script, " center rotate by 90 at graph 0,0.5 offset screen %.4f,0",
                (1.3 * EDGE - LEFT_MARGIN) / figure->width);
    }
    fputs(literal ? " noenhanced\n" : "\n", figure->script);
}

void figure_linear_axis(const Figure *figure, const char *axis, double span) {
    const double tics = *axis == 'x' ? figure->plot_width / 0.6 : figure->plot_height / 0.28;
    fprintf(figure->script,
            "unset logscale %s\nset autoscale %s\nset format %s '%%h'\n"
            "set %stics round_up(%.10e)\n",
            axis, axis, axis, axis, (span > 0 ? span : 1) / tics);
}

double figure_logarithmic_axis(const Figure *figure, const char *axis, double least,
                               double greatest) {
    const double room = *axis == 'x' && greatest > least ? 1 : 1.05 * pow(greatest / least, 0.03);
    least /= room;
    greatest *= room;
    fprintf(figure->script, "set logscale %s\nset %srange [%.10g:%.10g]\n", axis, axis, least,
            greatest);
    if (greatest > 100 * least) {
        fprintf(figure->script, "set format %s '10^{%%T}'\nset %stics autofreq\n", axis, axis);
        return least;
    }
    /* A short range holds too few powers of ten to read it by. */
    const bool narrow = greatest < 5 * least;
    const double unit = pow(10, floor(log10(narrow ? (greatest - least) / 2.5 : least)));
    const double step = unit * (greatest - least > 12 * unit  ? 5
                                : greatest - least > 6 * unit ? 2
                                                              : 1);
    static const double rungs[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
    fprintf(figure->script, "set format %s '%%h'\nset %stics (", axis, axis);
    for (size_t i = 0; i < sizeof rungs / sizeof *rungs; i++) {
        fprintf(figure->script, "%s%.10g", i ? "," : "",
                narrow ? step * (ceil(least / step) + (double)i) : unit * rungs[i]);
    }
    fputs(")\n", figure->script);
    return least;
}

void figure_round_axis(const Figure *figure, double first, double last) {
    figure_label_axis(figure, "x", "round", false);
    if (figure->logarithmic) {
        figure_logarithmic_axis(figure, "x", first, last);
        return;
    }
    figure_linear_axis(figure, "x", fmax(last, figure->plot_width));
    fprintf(figure->script, "set xrange [0:%.0f]\n%s", last,
            last < 1e7 ? "set format x '%.0f'\n" : "");
}

AdabcoStatus figure_choose_result(Figure *figure, const char **label) {
    static const char *const labels[] = {[RESULT_REGRET] = "regret",
                                         [RESULT_DYNAMIC_REGRET] = "dynamic regret",
                                         [RESULT_CUMULATIVE_LOSS] = "cumulative loss"};
    if (figure->result == RESULT_COUNT) {
        figure->result = RESULT_CUMULATIVE_LOSS;
        for (size_t i = 0; i < figure->study->count; i++) {
            if (figure->study->configurations[i].facts.has_regret) {
                figure->result = RESULT_REGRET;
            }
        }
    }
    if (figure->certificate && figure->result != RESULT_REGRET) {
        return adabco_reject(figure->context, "--certificate bounds the regret, not the %s",
                             labels[figure->result]);
    }
    *label = labels[figure->result];
    return ADABCO_OK;
}

bool figure_shows(const Figure *figure, const ArchiveRun *run) {
    return run->rows && (run->status == RUN_FINISHED || figure->any_status);
}

AdabcoStatus figure_note_missing(const Figure *figure, uint64_t shown, uint64_t all,
                                 const char **label) {
    if (shown == all) {
        return ADABCO_OK;
    }
    fprintf(figure->notes,
            "%s%sfailed or unfinished runs are left out: %" PRIu64 " of %" PRIu64 "\n", *label,
            **label ? ": " : "", all - shown, all);
    *label = context_format(figure->context, "%s%s(%" PRIu64 " of %" PRIu64 " runs)", *label,
                            **label ? " " : "", shown, all);
    return adabco_allocated(figure->context);
}

void figure_note_absent(const Figure *figure, const Configuration *configuration,
                        const char *subject) {
    fprintf(figure->notes, "configuration %" PRIu64 " of %s is left out: no finished run has %s\n",
            configuration->index, configuration->path, subject);
}

AdabcoStatus figure_reject_empty(const Figure *figure, const char *subject) {
    return adabco_reject(figure->context, "there is nothing to draw: no %srun has %s%s",
                         figure->any_status ? "such " : "finished ", subject,
                         figure->any_status ? "" : " (--run N draws one of any status)");
}

size_t figure_sample_rows(bool logarithmic, size_t count, size_t rows[MOST_POINTS]) {
    const size_t points = count < MOST_POINTS ? count : MOST_POINTS;
    for (size_t i = 0; i < points; i++) {
        const double share = points > 1 ? (double)i / (double)(points - 1) : 0;
        const double row =
            logarithmic ? pow((double)count, share) - 1 : share * (double)(count - 1);
        rows[i] = (size_t)lround(row);
        if (i && rows[i] <= rows[i - 1]) {
            rows[i] = rows[i - 1] + 1;
        }
    }
    return points;
}
