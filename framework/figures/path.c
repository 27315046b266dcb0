/* The iterates of a run in two dimensions, in the body's outline, with some sampling ellipses. */
#include "figures/kinds.h"
#include "figures/plane.h"
#include "figures/run_panels.h"

#include <math.h>

enum { ELLIPSES = 5 };

typedef struct {
    const Figure *figure;
    const Run *run;
    Plane plane;
    double *rounds, *x, *y;
} Path;

static bool is_planar(const ExperimentFacts *facts) {
    return facts->intrinsic_dim == 2;
}

static AdabcoStatus read_entry(const Path *path, Field field, size_t row, double *values) {
    return run_entry(path->figure->context, path->run, field, row, values);
}

static AdabcoStatus write_point(const Path *path, Field field, size_t row, double round) {
    double point[2];
    ADABCO_TRY(read_entry(path, field, row, path->x));
    plane_project(&path->plane, path->x, point);
    fprintf(path->figure->script, "%.10g %.10g %.0f\n", point[0], point[1], round);
    return ADABCO_OK;
}

static AdabcoStatus write_points(const Path *path) {
    FILE *script = path->figure->script;
    size_t rows[MOST_POINTS];
    const size_t count = sample_rows(true, path->run->stored.rows, rows);
    fputs("$path << END\n", script);
    for (size_t i = 0; i < count; i++) {
        ADABCO_TRY(write_point(path, FIELD_X, rows[i], path->rounds[rows[i]]));
    }
    fputs("END\n$comparator << END\n", script);
    if (path->run->stored.shape.facts.has_regret) {
        ADABCO_TRY(write_point(path, FIELD_COMPARATOR, 0, 0));
    }
    fputs("END\n", script);
    return ADABCO_OK;
}

static AdabcoStatus find_metric(Path *path, bool *known) {
    AdabcoContext *context = path->figure->context;
    const ExperimentFacts *facts = &path->run->stored.shape.facts;
    if (!facts->has_delta || isnan(facts->nu)) {
        *known = facts->has_delta;
        return ADABCO_OK;
    }
    if (plane_add_barrier(context, &path->run->stored, &path->plane) != ADABCO_OK) {
        ADABCO_TRY(
            entries_note(context, path->figure->notes,
                         "There are no ellipses: a plugin's barrier needs --plugin FILE (%s).",
                         context->error.message));
    }
    *known = path->plane.has_barrier;
    return ADABCO_OK;
}

/* At rounds that grow geometrically from the first to the last. */
static AdabcoStatus write_ellipses(Path *path) {
    const Figure *figure = path->figure;
    bool known = false;
    ADABCO_TRY(find_metric(path, &known));
    const size_t last = path->run->stored.rows - 1, count = known ? ELLIPSES : 0;
    size_t row = 0;
    for (size_t i = 0; i < count && row <= last; i++, row++) {
        const double share = (double)i / (ELLIPSES - 1);
        const double round = path->rounds[0] * pow(path->rounds[last] / path->rounds[0], share);
        while (row < last && path->rounds[row] + 0.5 < round) {
            row++;
        }
        double delta = 0;
        ADABCO_TRY(read_entry(path, FIELD_X, row, path->x));
        ADABCO_TRY(read_entry(path, FIELD_Y, row, path->y));
        ADABCO_TRY(read_entry(path, FIELD_DELTA, row, &delta));
        const AdabcoStatus status = plane_write_ellipse(&path->plane, path->x, path->y, delta,
                                                        path->rounds[row], figure->script);
        ADABCO_TRY(context_report(&path->plane.problem.context, status, &figure->context->error));
    }
    return ADABCO_OK;
}

static void write_plot(const Path *path) {
    const Figure *figure = path->figure;
    const bool own = path->run->stored.shape.facts.dim == 2;
    layout_label_axis(figure, 'x', own ? "x_1" : "direction 1", false);
    layout_label_axis(figure, 'y', own ? "x_2" : "direction 2", false);
    fprintf(
        figure->script,
        "unset grid\nset autoscale\nstats $outline using 1:2 nooutput\n"
        "# Both axes have one scale, unless the body is too thin to see then.\n"
        "wide = STATS_max_x - STATS_min_x; high = STATS_max_y - STATS_min_y\n"
        "if (wide < 5 * high && high < 5 * wide) {wide = wide > high ? wide : high; high = wide}\n"
        "x0 = (STATS_min_x + STATS_max_x) / 2; y0 = (STATS_min_y + STATS_max_y) / 2\n"
        "set xrange [x0 - 0.53 * wide:x0 + 0.53 * wide]\n"
        "set yrange [y0 - 0.53 * high:y0 + 0.53 * high]\n"
        "set xtics round_up(wide / 4.5)\nset ytics round_up(high / 4.5)\n"
        "set logscale cb\nset cbrange [%.0f:%.0f]\nset format cb '10^{%%T}'\n"
        "set cbtics scale 0 offset -0.7,0\nset cblabel 'round' offset -0.5,0\n"
        "plot $outline with filledcurves closed fs solid 1 border lc rgb '#222222' "
        "fc rgb '#f6f6f6' lw 0.8, \\\n"
        "  $ellipses using 1:2:3 with lines lc palette lw 0.6, \\\n"
        "  $path using 1:2:3 with lines lc palette lw 1.1, \\\n"
        "  $comparator using 1:2 with points pt 2 ps 0.9 lw 1.5 lc rgb '#d55e00'",
        path->rounds[0], fmax(path->rounds[path->run->stored.rows - 1], 10 * path->rounds[0]));
}

static AdabcoStatus draw_open_path(Path *path) {
    AdabcoContext *context = path->figure->context;
    FILE *script = path->figure->script;
    path->x = adabco_doubles(context, path->run->stored.shape.facts.dim);
    path->y = adabco_doubles(context, path->run->stored.shape.facts.dim);
    ADABCO_TRY(run_column(context, path->run, FIELD_ROUND, &path->rounds));
    ADABCO_TRY(write_points(path));
    fputs("$outline << END\n", script);
    plane_write_outline(&path->plane, script);
    fputs("END\n$ellipses << END\n", script);
    ADABCO_TRY(write_ellipses(path));
    fputs("END\n", script);
    write_plot(path);
    return ADABCO_OK;
}

static AdabcoStatus draw_panel(const Figure *figure, const Run *run) {
    Path path = {.figure = figure, .run = run};
    AdabcoStatus status =
        plane_open(figure->context, run->archive, &run->stored, &figure->options->plugins,
                   figure->options->trust, &path.plane);
    if (status == ADABCO_OK) {
        status = draw_open_path(&path);
    }
    plane_close(&path.plane);
    return status;
}

AdabcoStatus draw_path(Figure *figure) {
    static const RunPanelKind kind = {"a body of two dimensions", is_planar, 1, 0.56, draw_panel};
    return draw_run_panels(figure, &kind);
}
