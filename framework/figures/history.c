/* Means over replicates against the round: the regret, and eta and delta. */
#include "analysis/labels.h"
#include "figures/curve.h"

#include <inttypes.h>
#include <math.h>

enum { FIELDS = 2 };

/* Two columns of one configuration, at some of its rows. */
typedef struct {
    const Figure *figure;
    Field fields[FIELDS];
    uint64_t shown, all_rows;
    size_t count, rows[MOST_POINTS];
    double rounds[MOST_POINTS];
    Moments moments[FIELDS][MOST_POINTS];
} History;

static AdabcoStatus match_rounds(AdabcoContext *context, const Configuration *configuration,
                                 const ArchiveRun *run, History *history) {
    double *rounds = NULL;
    ADABCO_TRY(run_column(context, configuration->archive, run, FIELD_ROUND, &rounds));
    if (!history->shown) {
        history->all_rows = run->rows;
        history->count = figure_sample_rows(history->figure->logarithmic, run->rows, history->rows);
    }
    bool same = run->rows == history->all_rows;
    for (size_t i = 0; same && i < history->count; i++) {
        same = !history->shown || history->rounds[i] == rounds[history->rows[i]];
        history->rounds[i] = rounds[history->rows[i]];
    }
    return same ? ADABCO_OK
                : adabco_reject(context, "%s: run %" PRIu64 " has other rounds than its replicates",
                                configuration->path, run->index);
}

static AdabcoStatus add_run(AdabcoContext *context, const Configuration *configuration,
                            const ArchiveRun *run, void *data) {
    History *history = data;
    if (!figure_shows(history->figure, run)) {
        return ADABCO_OK;
    }
    ADABCO_TRY(match_rounds(context, configuration, run, history));
    history->shown++;
    for (size_t k = 0; k < FIELDS; k++) {
        if (run_has(run, history->fields[k])) {
            double *values = NULL;
            ADABCO_TRY(
                run_column(context, configuration->archive, run, history->fields[k], &values));
            for (size_t i = 0; i < history->count; i++) {
                moments_add(&history->moments[k][i], values[history->rows[i]]);
            }
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus make_curve(AdabcoContext *context, const History *history, size_t field,
                               Curve *curve) {
    const Moments *moments = history->moments[field];
    curve->count = moments->count ? history->count : 0;
    curve->points = adabco_allocate(context, curve->count, sizeof *curve->points);
    ADABCO_TRY(adabco_allocated(context));
    const double factor = interval_factor(moments->count);
    for (size_t i = 0; i < curve->count; i++) {
        curve->points[i] =
            (CurvePoint){history->rounds[i], moments_estimate_with(&moments[i], factor)};
    }
    return ADABCO_OK;
}

/* Fills first[i] and second[i] for configuration i. One with neither loses its label. */
static AdabcoStatus read_curves(const Figure *figure, const Field fields[FIELDS], Curve *first,
                                Curve *second, const char ***labels) {
    AdabcoContext *context = figure->context;
    ADABCO_TRY(curves_expect(figure, figure->study->count));
    ADABCO_TRY(study_labels(context, figure->study, NULL, labels));
    for (size_t i = 0; i < figure->study->count; i++) {
        const Configuration *configuration = &figure->study->configurations[i];
        History history = {.figure = figure, .fields = {fields[0], fields[1]}};
        ADABCO_TRY(configuration_visit(context, configuration, add_run, &history));
        ADABCO_TRY(make_curve(context, &history, 0, &first[i]));
        ADABCO_TRY(make_curve(context, &history, 1, &second[i]));
        ADABCO_TRY(figure_note_missing(figure, history.shown, configuration->runs, &(*labels)[i]));
        if (history.shown && !first[i].count && !second[i].count) {
            figure_note_absent(figure, configuration, field_formats[fields[0]].name);
            (*labels)[i] = "";
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus plot_against_round(const Figure *figure, const Curves *curves, double least,
                                       double greatest) {
    figure_round_axis(figure, least, greatest);
    return curves_plot(figure, curves);
}

AdabcoStatus draw_regret(Figure *figure) {
    Curves curves = {.count = figure->study->count, .logarithmic = figure->logarithmic};
    ADABCO_TRY(figure_choose_result(figure, &curves.label));
    const Field fields[FIELDS] = {result_formats[figure->result].field, FIELD_BOUND};
    const char **labels = NULL;
    ADABCO_TRY(read_curves(figure, fields, curves.curves, curves.certificates, &labels));
    double least = 0, greatest = 0;
    if (!curves_extent(&curves, &least, &greatest)) {
        return figure_reject_empty(figure, curves.label);
    }
    curves_settle_certificates(figure, &curves);
    figure_begin(figure, 0.6 * figure->width, curves.count, labels);
    figure_place(figure, 0, 1, 1, 0, 0);
    return plot_against_round(figure, &curves, least, greatest);
}

AdabcoStatus draw_steps(Figure *figure) {
    const size_t count = figure->study->count;
    Curves steps[FIELDS] = {
        {.count = count, .label = "learning rate η", .logarithmic = true},
        {.count = count, .label = "radius δ", .logarithmic = figure->logarithmic}};
    const Field fields[FIELDS] = {FIELD_ETA, FIELD_DELTA};
    const char **labels = NULL;
    ADABCO_TRY(read_curves(figure, fields, steps[0].curves, steps[1].curves, &labels));
    for (Curve *curve = steps[0].curves; curve < steps[0].curves + count; curve++) {
        for (; curve->count && curve->points->y.mean == 0; curve->count--) {
            curve->points++; /* a learner may have no rate until it has seen some losses */
        }
    }
    double least[FIELDS], greatest[FIELDS];
    const bool has_eta = curves_extent(&steps[0], &least[0], &greatest[0]);
    const bool has_delta = curves_extent(&steps[1], &least[1], &greatest[1]);
    const size_t panels = (size_t)has_eta + (size_t)has_delta;
    if (!panels) {
        return figure_reject_empty(figure, "eta or delta");
    }
    figure_begin(figure, (panels == 1 ? 0 : 1.3) + 0.6 * figure->width, count, labels);
    for (size_t panel = 0; panel < panels; panel++) {
        figure_place(figure, panel, panels, 1, 0, 0);
        ADABCO_TRY(plot_against_round(figure, &steps[panel + !has_eta], fmin(least[0], least[1]),
                                      fmax(greatest[0], greatest[1])));
    }
    return ADABCO_OK;
}
