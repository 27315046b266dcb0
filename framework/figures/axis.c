#include "figures/axis.h"

#include "analysis/text.h"

#include <math.h>

/* About how many tics the axis holds. */
static double tic_count(const Figure *figure, char axis) {
    return axis == 'x' ? figure->plot_width / 0.5 : figure->grid.plot_height / 0.24;
}

void axis_linear(const Figure *figure, char axis, double least, double greatest) {
    const double size = fmax(fabs(least), fabs(greatest));
    const char *format = size >= 1e7 || size < 1e-3 ? "%h" : "%.10g";
    fprintf(figure->script,
            "unset logscale %c\nset %crange [%.12e:%.12e]\nset format %c '%s'\nset %ctics "
            "round_up(%.10e)\n",
            axis, axis, least, greatest, axis, format, axis,
            (greatest - least) / tic_count(figure, axis));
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
    const bool narrow = greatest < 5 * least;
    const double unit = pow(10, floor(log10(narrow ? (greatest - least) / 2.5 : least)));
    const double step = unit * (greatest - least > 12 * unit  ? 5
                                : greatest - least > 6 * unit ? 2
                                                              : 1);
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
