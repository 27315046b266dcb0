#include "analysis/tables/columns.h"

#include "analysis/labels.h"
#include "core/nearest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { COMPARISONS = GROWING_RESULTS + 1 };

static const Column known[RESULT_DECLARED] = {
    [RESULT_REGRET] = {NULL, "mean", "regret", NOTATION_NUMBER, true, FOR_PAPER, NULL},
    [RESULT_DYNAMIC_REGRET] = {NULL, "dynamic", "regret", NOTATION_NUMBER, true, FOR_PAPER, NULL},
    [RESULT_CUMULATIVE_LOSS] = {NULL, "total", "loss", NOTATION_NUMBER, true, FOR_PROGRAM, NULL},
    [RESULT_RELATIVE_REGRET] = {NULL, "regret /", "standing", NOTATION_NUMBER, false, FOR_PAPER,
                                NULL},
    [RESULT_CERTIFICATE] = {NULL, "", "certificate", NOTATION_NUMBER, false, FOR_TERMINAL, NULL},
    [RESULT_CLAMPED_SHARE] = {NULL, "delta", "clamped", NOTATION_PERCENT, false, FOR_TERMINAL,
                              NULL},
    [RESULT_SAMPLING_ERROR] = {NULL, "sampling", "error", NOTATION_PERCENT, false, FOR_TERMINAL,
                               NULL},
    [RESULT_COMPARATOR_GAP] = {NULL, "comparator", "gap", NOTATION_NUMBER, false, FOR_PROGRAM,
                               NULL},
    [RESULT_SECONDS_SETUP] = {NULL, "set-up", "(s)", NOTATION_SECONDS, false, FOR_PAPER, NULL},
    [RESULT_SECONDS_COMPARATOR] = {NULL, "comparator", "(s)", NOTATION_SECONDS, false, FOR_PAPER,
                                   NULL},
    [RESULT_SECONDS_ROUNDS] = {NULL, "rounds", "(s)", NOTATION_SECONDS, false, FOR_PAPER, NULL},
    [RESULT_SECONDS_FACTOR] = {NULL, "factor", "(s)", NOTATION_SECONDS, false, FOR_PAPER, NULL},
    [RESULT_SECONDS_ARCHIVE] = {NULL, "archive", "(s)", NOTATION_SECONDS, false, FOR_PAPER, NULL}};

static AdabcoStatus add_column(AdabcoContext *context, Table *table, Column column,
                               Estimate **cells) {
    *cells = column.cells = adabco_allocate(context, table->report->study->count, sizeof **cells);
    table->columns[table->count++] = column;
    return adabco_allocated(context);
}

/* A declared column's heading is its name, broken before the last word. */
static AdabcoStatus describe_declared(AdabcoContext *context, const char *name, Column *column) {
    char *words = context_format(context, "%s", name);
    ADABCO_TRY(adabco_allocated(context));
    char *last = strrchr(words, '_');
    for (char *gap = words; (gap = strchr(gap, '_'));) {
        *gap = gap == last ? '\0' : ' ';
    }
    *column = (Column){
        .above = last ? words : "",
        .heading = last ? last + 1 : words,
        .notation = last && strcmp(last + 1, "share") == 0 ? NOTATION_PERCENT : NOTATION_NUMBER,
        .audience = strcmp(name, "standing_regret") == 0 ? FOR_PROGRAM : FOR_TERMINAL};
    return ADABCO_OK;
}

static AdabcoStatus add_result(AdabcoContext *context, Table *table, size_t result) {
    const Study *study = table->report->study;
    Column column = known[result < RESULT_DECLARED ? result : 0];
    if (result >= RESULT_DECLARED) {
        ADABCO_TRY(describe_declared(context, result_name(study, result), &column));
    }
    column.name = result_name(study, result);
    for (size_t row = 0; result == RESULT_CUMULATIVE_LOSS && row < study->count; row++) {
        column.audience =
            study->configurations[row].stored->shape.facts.has_regret ? column.audience : FOR_PAPER;
    }
    if (result == RESULT_RELATIVE_REGRET && table->report->reference) {
        column.audience = FOR_TERMINAL; /* a page has room for one comparison */
    }
    Estimate *cells = NULL;
    ADABCO_TRY(add_column(context, table, column, &cells));
    for (size_t row = 0; row < study->count; row++) {
        cells[row] = table->report->summaries[row].results[result];
    }
    return ADABCO_OK;
}

static AdabcoStatus add_exponent(AdabcoContext *context, Table *table, Result result) {
    const Report *report = table->report;
    const Column column = {
        .name = context_format(context, "%s_exponent", result_name(report->study, result)),
        .above = result == RESULT_REGRET ? "exponent" : "dynamic exponent",
        .heading = context_format(
            context, "in %s",
            study_word(report->study, report->exponent_key ? report->exponent_key : "")),
        .notation = NOTATION_EXPONENT,
        .interval = true};
    Estimate *cells = NULL;
    ADABCO_TRY(add_column(context, table, column, &cells));
    for (size_t row = 0; row < report->study->count; row++) {
        cells[row] = report->summaries[row].exponents[result];
    }
    return ADABCO_OK;
}

static AdabcoStatus add_difference(AdabcoContext *context, Table *table) {
    const Report *report = table->report;
    const Column column = {
        .name = "difference",
        .above = "difference",
        .heading = context_format(context, "from %s", report->reference ? report->reference : ""),
        .interval = true};
    Estimate *cells = NULL;
    ADABCO_TRY(add_column(context, table, column, &cells));
    for (size_t row = 0; row < report->study->count; row++) {
        cells[row] = report->summaries[row].difference;
    }
    return ADABCO_OK;
}

static AdabcoStatus add_every_column(AdabcoContext *context, Table *table) {
    const size_t count = result_count(table->report->study);
    table->columns = adabco_allocate(context, count + COMPARISONS, sizeof(Column));
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(add_result(context, table, RESULT_CUMULATIVE_LOSS));
    ADABCO_TRY(add_result(context, table, RESULT_REGRET));
    ADABCO_TRY(add_result(context, table, RESULT_RELATIVE_REGRET));
    ADABCO_TRY(add_difference(context, table));
    ADABCO_TRY(add_exponent(context, table, RESULT_REGRET));
    ADABCO_TRY(add_result(context, table, RESULT_DYNAMIC_REGRET));
    ADABCO_TRY(add_exponent(context, table, RESULT_DYNAMIC_REGRET));
    ADABCO_TRY(add_result(context, table, RESULT_CERTIFICATE));
    for (size_t result = RESULT_DECLARED; result < count; result++) {
        ADABCO_TRY(add_result(context, table, result));
    }
    for (size_t result = RESULT_CLAMPED_SHARE; result < RESULT_DECLARED; result++) {
        ADABCO_TRY(add_result(context, table, result));
    }
    return ADABCO_OK;
}

static bool is_empty(const Study *study, const Column *column) {
    for (size_t row = 0; row < study->count; row++) {
        const double mean = column->cells[row].mean;
        if (!isnan(mean) && !(column->notation == NOTATION_SECONDS && mean == 0)) {
            return false;
        }
    }
    return true;
}

static void keep(Table *table, Column column) {
    const char *label = entries_find(&table->report->study->labels, column.name);
    if (label) {
        column.above = "";
        column.heading = label;
    }
    table->columns[table->count++] = column;
}

static AdabcoStatus keep_named(AdabcoContext *context, const Table *all, const char *name,
                               Table *table) {
    Nearest nearest = {.word = name};
    for (const Column *column = all->columns; column < all->columns + all->count; column++) {
        if (strcmp(column->name, name) == 0) {
            Column chosen = *column;
            chosen.interval = true;
            keep(table, chosen);
            return ADABCO_OK;
        }
        nearest_offer(&nearest, column->name);
    }
    return adabco_reject(context, "--columns: there is no column '%.80s'; %s", name,
                         nearest_advice(&nearest));
}

AdabcoStatus columns_choose(AdabcoContext *context, const Report *report, Audience audience,
                            const Entries *names, bool timing, Table *table) {
    Table all = {.report = report};
    ADABCO_TRY(add_every_column(context, &all));
    *table =
        (Table){.report = report, .columns = adabco_allocate(context, all.count, sizeof(Column))};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < names->count; i++) {
        ADABCO_TRY(keep_named(context, &all, names->items[i].name, table));
    }
    for (const Column *column = all.columns; column < all.columns + all.count; column++) {
        const bool wanted = column->notation == NOTATION_SECONDS
                                ? timing && !entries_find(names, column->name)
                                : !names->count && column->audience <= audience;
        if (wanted && (audience == FOR_PROGRAM || !is_empty(report->study, column))) {
            keep(table, *column);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus key_cells(AdabcoContext *context, const Study *study, const char *key,
                       const char ***cells) {
    ADABCO_TRY(study_values(context, study, key, cells));
    for (size_t row = 0; row < study->count; row++) {
        (*cells)[row] = study_value_word(study, key, (*cells)[row]);
    }
    return ADABCO_OK;
}

const char *runs_cell(AdabcoContext *context, const Summary *summary) {
    const uint64_t finished = summary->runs[RUN_FINISHED];
    const size_t all = summary->configuration->run_count;
    return finished == all ? context_format(context, "%zu", all)
                           : context_format(context, "%" PRIu64 " of %zu", finished, all);
}
