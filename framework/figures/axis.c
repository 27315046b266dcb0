#include "figures/axis.h"

#include "analysis/text.h"

#include <math.h>

/* About how many tics the axis holds. */
static double tic_count(const Figure *figure, char axis) {
    return axis == 'x' ? figure->plot_width / 0.5 : figure->grid.plot_height / 0.24;
}

/* The least of 1, 2, 5, 10 and so on, in any decade, that is no less than `least`. */
static double round_step(double least) {
    const double decade = pow(10, floor(log10(least)));
    return decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : least > decade ? 2 : 1);
}

/* Labels with their own powers of ten would not fit beside the plot, so they share one. */
static void write_scaled_tics(const Figure *figure, double least, double greatest, double step) {
    const double power = floor(log10(fmax(fabs(least), fabs(greatest)))),
                 first = ceil(least / step);
    fprintf(figure->script,
            "set label '×10^{%.0f}' at graph 0,1 offset 0.5,-0.5 front\nset ytics (", power);
    for (int i = 0; (first + i) * step <= greatest; i++) {
        const double place = (first + i) * step + 0.0;
        fprintf(figure->script, "%s'%.8g' %.12e", i ? ", " : "", place / pow(10, power), place);
    }
    fputs(")\n", figure->script);
}

void axis_linear(const Figure *figure, char axis, double least, double greatest) {
    const double size = fmax(fabs(least), fabs(greatest));
    const double step = round_step((greatest - least) / fmax(3, tic_count(figure, axis)));
    const bool plain = size < (axis == 'x' ? 1e7 : 1e6) && size >= (axis == 'x' ? 1e-3 : 1e-2);
    fprintf(figure->script, "unset logscale %c\nset %crange [%.12e:%.12e]\nset format %c '%s'\n",
            axis, axis, least, greatest, axis, plain ? "%.10g" : "%h");
    if (plain || axis == 'x') {
        fprintf(figure->script, "set %ctics %.10e\n", axis, step);
    } else {
        write_scaled_tics(figure, least, greatest, step);
    }
}

double axis_logarithmic(const Figure *figure, char axis, double least, double greatest) {
    const double room = axis == 'x' && greatest > least ? 1 : 1.05 * pow(greatest / least, 0.03);
    least /= room;
    greatest *= room;
    fprintf(figure->script, "set %crange [%.10e:%.10e]\nset logscale %c\n", axis, least, greatest,
            axis);
    if (greatest > (axis == 'x' && figure->plot_width < 3 ? 20 : 100) * least) {
        const double decades = ceil(log10(greatest / least) / (1.5 * tic_count(figure, axis)));
        fprintf(figure->script, "set format %c '10^{%%T}'\nset %ctics 1e%.0f\n", axis, axis,
                decades);
        return least;
    }
    /* A short range holds too few powers of ten to read it by. */
    const bool narrow = greatest < (axis == 'x' ? 5 : 8) * least;
    const double unit = pow(10, floor(log10(least)));
    const double step = round_step((greatest - least) / fmin(8, fmax(3, tic_count(figure, axis))));
    static const double multiples[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
    fprintf(figure->script, "set format %c '%%h'\nset %ctics (", axis, axis);
    for (size_t i = 0; i < sizeof multiples / sizeof *multiples; i++) {
        fprintf(figure->script, "%s%.10e", i ? "," : "",
                narrow ? step * (ceil(least / step) + (double)i) : unit * multiples[i]);
    }
    fputs(")\n", figure->script);
    return least;
}

void axis_of_rounds(const Figure *figure, double first, double last) {
    if (figure->options->logarithmic) {
        axis_logarithmic(figure, 'x', first, last);
        return;
    }
    axis_linear(figure, 'x', 0, last);
    if (last < tic_count(figure, 'x')) {
        fputs("set xtics 1\n", figure->script);
    }
}

void axis_mark_values(const Figure *figure, size_t count, const double *values) {
    if ((double)count > tic_count(figure, 'x') + 1) {
        return;
    }
    const double span = log(values[count - 1] / values[0]);
    for (size_t i = 1; i < count; i++) {
        if (log(values[i] / values[i - 1]) < span / (tic_count(figure, 'x') + 1)) {
            return;
        }
    }
    fputs("set format x '%h'\nset xtics (", figure->script);
    for (size_t i = 0; i < count; i++) {
        fprintf(figure->script, "%s%.10e", i ? "," : "", values[i]);
    }
    fputs(")\n", figure->script);
}

void axis_measure_names(Figure *figure, const Entries *names) {
    double widest = 0;
    for (size_t i = 0; i < names->count; i++) {
        widest = fmax(widest, (double)text_width(names->items[i].value));
    }
    if (LETTER_INCHES * (widest + 1) * (double)names->count > figure->plot_width) {
        figure->grid.below = 0.6 * LETTER_INCHES * fmin(widest, 30);
    }
}

void axis_of_names(const Figure *figure, const Entries *names) {
    fprintf(figure->script, "set xrange [-0.5:%g]\nset grid noxtics ytics\nset xtics noenhanced (",
            (double)names->count - 0.5);
    for (size_t i = 0; i < names->count; i++) {
        fputs(i ? ", " : "", figure->script);
        gnuplot_string(figure->script, *names->items[i].value ? names->items[i].value : "-", true);
        fprintf(figure->script, " %zu", i);
    }
    fputs(figure->grid.below > 0 ? ")\nset xtics rotate by 35 right offset 0,0\n" : ")\n",
          figure->script);
}
