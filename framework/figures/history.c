/* Columns against the round, over replicates: the regret or any other, and eta and delta. */
#include "core/nearest.h"
#include "figures/curves.h"
#include "figures/kinds.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The runs of one configuration, at some of the rounds that they all recorded. */
typedef struct {
    const Figure *figure;
    const Configuration *configuration;
    size_t shown, count;
    double rounds[MOST_POINTS];
} History;

static bool recorded_alike(const ArchiveRun *first, const ArchiveRun *second) {
    const double growth = first->shape.record_growth, other = second->shape.record_growth;
    return first->rows == second->rows && first->shape.record_every == second->shape.record_every &&
           (growth == other || (isnan(growth) && isnan(other)));
}

/* Pooled or unfinished runs may have different rows. */
static AdabcoStatus find_rounds(AdabcoContext *context, History *history) {
    const Configuration *configuration = history->configuration;
    const Run *previous = NULL;
    double *common = NULL;
    size_t count = 0;
    for (const Run *run = configuration->runs; run < configuration->runs + configuration->run_count;
         run++) {
        if (!figure_shows(history->figure, run)) {
            continue;
        }
        history->shown++;
        if (previous && recorded_alike(&previous->stored, &run->stored)) {
            continue;
        }
        double *rounds = NULL;
        ADABCO_TRY(run_column(context, run, FIELD_ROUND, &rounds));
        size_t kept = previous ? 0 : run->stored.rows;
        for (size_t i = 0, j = 0; i < count && j < run->stored.rows;) {
            const double own = common[i], other = rounds[j];
            common[kept] = own;
            kept += own == other;
            i += own > other ? 0 : 1;
            j += own >= other;
        }
        common = previous ? common : rounds;
        count = kept;
        previous = run;
    }
    size_t rows[MOST_POINTS];
    history->count = sample_rows(history->figure->options->logarithmic, count, rows);
    for (size_t i = 0; common && i < history->count; i++) {
        history->rounds[i] = common[rows[i]];
    }
    return ADABCO_OK;
}

/* The values go `history->shown` apart. They are NaN if the run lacks the column. */
static AdabcoStatus read_run(AdabcoContext *context, const History *history, const Run *run,
                             const char *name, double *values) {
    const Field field = run_field(run, name);
    double *rounds = NULL, *column = NULL;
    if (run_has(run, field)) {
        ADABCO_TRY(run_column(context, run, FIELD_ROUND, &rounds));
        ADABCO_TRY(run_column(context, run, field, &column));
    }
    for (size_t i = 0, row = 0; i < history->count; i++) {
        const double round = history->rounds[i];
        while (rounds && row + 1 < run->stored.rows && rounds[row] < round) {
            row++;
        }
        if (rounds && rounds[row] != round) {
            return adabco_reject(context,
                                 "%s: run %" PRIu64 " has other rounds than its replicates",
                                 run->path, run->stored.index);
        }
        values[i * history->shown] =
            column ? column[row] / (history->figure->options->per_round ? round : 1) : NAN;
    }
    return ADABCO_OK;
}

static AdabcoStatus read_curve(const History *history, const char *name, Band band, Curve *curve) {
    AdabcoContext *context = history->figure->context;
    const Configuration *configuration = history->configuration;
    double *values = adabco_doubles(context, history->count * history->shown), *next = values;
    *curve = (Curve){.points = adabco_allocate(context, history->count, sizeof(CurvePoint))};
    ADABCO_TRY(adabco_allocated(context));
    for (const Run *run = configuration->runs; run < configuration->runs + configuration->run_count;
         run++) {
        if (figure_shows(history->figure, run)) {
            AdabcoContext scratch = context_scratch(context);
            ADABCO_TRY(
                context_finish(&scratch, context, read_run(&scratch, history, run, name, next++)));
        }
    }
    const double factor = interval_factor(history->shown);
    for (size_t i = 0; i < history->count; i++) {
        const Estimate y = band_estimate(band, history->shown, values + i * history->shown, factor);
        if (isfinite(y.mean)) {
            curve->points[curve->count++] =
                (CurvePoint){history->rounds[i], y, history->rounds[i], configuration};
        }
    }
    adabco_release(context, values);
    return ADABCO_OK;
}

static AdabcoStatus open_history(Chart *chart, size_t i, History *history) {
    AdabcoContext scratch = context_scratch(chart->figure->context);
    *history = (History){.figure = chart->figure,
                         .configuration = &chart->figure->study->configurations[i]};
    ADABCO_TRY(context_finish(&scratch, chart->figure->context, find_rounds(&scratch, history)));
    chart_count_runs(chart, i, history->shown);
    return ADABCO_OK;
}

static AdabcoStatus expect_column(const Figure *figure, const char *name) {
    Nearest nearest = {.word = name};
    bool known = entries_find(&figure->study->declared, name);
    for (Field field = FIELD_LOSS; field < FIELD_DECLARED; field++) {
        if (field_formats[field].axis == AXIS_NONE) {
            known = known || strcmp(field_formats[field].name, name) == 0;
            nearest_offer(&nearest, field_formats[field].name);
        }
    }
    for (size_t i = 0; i < figure->study->declared.count; i++) {
        nearest_offer(&nearest, figure->study->declared.items[i].name);
    }
    return known ? ADABCO_OK
                 : adabco_reject(figure->context, "--y cannot be '%.80s'; %s", name,
                                 nearest_advice(&nearest));
}

AdabcoStatus draw_regret(Figure *figure) {
    Chart chart;
    const char *name = NULL;
    ADABCO_TRY(chart_create(figure, NULL, &chart));
    ADABCO_TRY(chart_choose_y(&chart, "", &name));
    ADABCO_TRY(expect_column(figure, name));
    for (size_t i = 0; i < figure->study->count; i++) {
        Panel *panel = &chart.panels[chart.panel_of[i]];
        const size_t k = chart.series_of[i];
        History history;
        ADABCO_TRY(open_history(&chart, i, &history));
        ADABCO_TRY(read_curve(&history, name, figure->options->band, &panel->curves[k]));
        if (figure->options->certificate) {
            ADABCO_TRY(read_curve(&history, "bound", BAND_NONE, &panel->certificates[k]));
        }
        if (history.shown && !panel->curves[k].count) {
            ADABCO_TRY(note_absent(figure, history.configuration, name));
        }
    }
    return chart_draw(&chart, chart.panels->y_label);
}

static bool is_empty(const Chart *chart, const Panel *panel) {
    double least = INFINITY, greatest = -INFINITY;
    panel_extent(chart, panel, &least, &greatest);
    return least > greatest;
}

AdabcoStatus draw_steps(Figure *figure) {
    Chart chart;
    ADABCO_TRY(chart_create(figure, NULL, &chart));
    Panel *panels = adabco_allocate(figure->context, 2, sizeof *panels);
    ADABCO_TRY(adabco_allocated(figure->context));
    panels[0] = (Panel){.heading = "", .y_label = "learning rate η", .logarithmic = true};
    panels[1] =
        (Panel){.heading = "", .y_label = "radius δ", .logarithmic = figure->options->logarithmic};
    for (size_t i = 0; i < figure->study->count; i++) {
        Curve eta, delta;
        History history;
        ADABCO_TRY(open_history(&chart, i, &history));
        ADABCO_TRY(read_curve(&history, "eta", figure->options->band, &eta));
        ADABCO_TRY(read_curve(&history, "delta", figure->options->band, &delta));
        if (history.shown && !eta.count && !delta.count) {
            ADABCO_TRY(note_absent(figure, history.configuration, "eta or delta"));
        }
        for (; eta.count && eta.points->y.mean == 0; eta.count--) {
            eta.points++; /* a learner may have no rate until it has seen some losses */
        }
        panels[0].curves[chart.series_of[i]] = eta;
        panels[1].curves[chart.series_of[i]] = delta;
    }
    chart.panels = panels + is_empty(&chart, &panels[0]);
    chart.rows = is_empty(&chart, &panels[0]) || is_empty(&chart, &panels[1]) ? 1 : 2;
    return chart_draw(&chart, "eta or delta");
}
