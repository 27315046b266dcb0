#include "archive/format.h"

#include <string.h>

const FieldFormat field_formats[FIELD_COUNT] = {
    [FIELD_ROUND] = {"round", "the round of each row, from 1; 0 in an unwritten row",
                     .integer = true},
    [FIELD_X] = {"x", "the iterate x_t", AXIS_COORDINATE},
    [FIELD_Y] = {"y", "the played point y_t; the first, if a round has several", AXIS_COORDINATE},
    [FIELD_LOSS] = {"loss", "f_t(y_t) without noise; the mean, if a round has several points"},
    [FIELD_FEEDBACK] = {"feedback", "the value that the learner saw; the mean, if it saw several"},
    [FIELD_CUMULATIVE_LOSS] = {"cumulative_loss", "the loss of all rounds so far"},
    [FIELD_REGRET] = {"regret", "cumulative_loss minus the comparator's loss so far"},
    [FIELD_DYNAMIC_REGRET] = {"dynamic_regret", "cumulative_loss minus each round's least loss"},
    [FIELD_ETA] = {"eta", "the learning rate eta_t"},
    [FIELD_DELTA] = {"delta", "the sampling radius delta_t"},
    [FIELD_BOUND] = {"bound", "the certificate, whose mean bounds the mean regret so far"},
    [FIELD_CLAMPED] = {"clamped", "rounds so far in which delta was held at a limit"},
    [FIELD_FACTORIZATIONS] = {"factorizations", "dense factorisations so far"},
    [FIELD_SAMPLING_ERROR] = {"sampling_error", "estimated relative error of the sampled Hessian"},
    [FIELD_SPECTRUM] = {"spectrum", "the eigenvalues of B_t, largest first", AXIS_MODE},
    [FIELD_COMPARATOR] = {"comparator", "the best fixed point for the whole horizon",
                          AXIS_COORDINATE},
    [FIELD_COMPARATOR_GAP] = {"comparator_gap",
                              "a proven bound on the comparator's total loss above the minimum"},
    [FIELD_MEAN_ITERATE] = {"mean_iterate", "the mean of x_t over all rounds", AXIS_COORDINATE},
    [FIELD_SECONDS_SETUP] = {"seconds_setup", "time spent building the run"},
    [FIELD_SECONDS_COMPARATOR] = {"seconds_comparator", "time spent finding the comparator"},
    [FIELD_SECONDS_ROUNDS] = {"seconds_rounds", "time spent playing rounds"},
    [FIELD_SECONDS_FACTOR] = {"seconds_factor",
                              "the part of seconds_rounds spent in dense factorisations"},
    [FIELD_SECONDS_ARCHIVE] = {"seconds_archive", "time spent writing rows and checkpoints"},
    [FIELD_ROWS] = {"rows", "how many rows are valid", .integer = true},
    [FIELD_STATUS] = {"status", "pending, started, finished or failed", .text_size = 8},
    [FIELD_MESSAGE] = {"message", "why the run failed", .text_size = ADABCO_MESSAGE_SIZE},
    [FIELD_CHANGES] = {"changes", "how a resume differed in build, CPU or group size",
                       .text_size = ARCHIVE_CHANGES_SIZE}};

const char *const run_status_names[RUN_STATUS_COUNT] = {"pending", "started", "finished", "failed"};

const char *const provenance_names[PROVENANCE_COUNT] = {"version",   "commit", "compiler",
                                                        "libraries", "cpu",    "blas_kernel"};

bool field_is_declared(Field field) {
    return field >= FIELD_DECLARED && field < COLUMN_COUNT;
}

const char *field_name(const ExperimentFacts *facts, Field field) {
    return field_is_declared(field) ? facts->declared[field - FIELD_DECLARED].name
                                    : field_formats[field].name;
}

const char *field_description(const ExperimentFacts *facts, Field field) {
    return field_is_declared(field) ? facts->declared[field - FIELD_DECLARED].description
                                    : field_formats[field].description;
}

Field declared_field(const ExperimentFacts *facts, const char *name) {
    for (size_t k = 0; k < facts->declared_count; k++) {
        if (strcmp(facts->declared[k].name, name) == 0) {
            return (Field)(FIELD_DECLARED + k);
        }
    }
    return FIELD_COUNT;
}

bool field_name_is_reserved(const char *name) {
    static const char *const others[] = {"coordinate",    "mode",          "run",
                                         "configuration", "replicate",     "last_round",
                                         "certificate",   "clamped_share", "relative_regret"};
    bool reserved = false;
    for (size_t k = 0; k < sizeof others / sizeof *others; k++) {
        reserved = reserved || strcmp(others[k], name) == 0;
    }
    for (Field field = 0; field < FIELD_COUNT; field++) {
        reserved =
            reserved || (!field_is_declared(field) && strcmp(field_formats[field].name, name) == 0);
    }
    return reserved;
}

static bool has_field(const ExperimentFacts *facts, Field field) {
    switch (field) {
    case FIELD_REGRET:
    case FIELD_COMPARATOR:
    case FIELD_COMPARATOR_GAP:
        return facts->has_regret;
    case FIELD_DYNAMIC_REGRET:
        return facts->has_dynamic_regret;
    case FIELD_MEAN_ITERATE:
        return facts->has_mean_iterate;
    case FIELD_ETA:
        return facts->has_eta;
    case FIELD_DELTA:
    case FIELD_CLAMPED:
        return facts->has_delta;
    case FIELD_BOUND:
        return facts->has_bound;
    case FIELD_SAMPLING_ERROR:
        return facts->approximate;
    case FIELD_SPECTRUM:
        return facts->has_spectrum;
    default:
        return field_is_declared(field) ? field - FIELD_DECLARED < facts->declared_count
                                        : field < FIELD_COUNT;
    }
}

size_t field_width(const ExperimentFacts *facts, Field field) {
    const size_t widths[] = {
        [AXIS_NONE] = 1, [AXIS_COORDINATE] = facts->dim, [AXIS_MODE] = facts->intrinsic_dim};
    return has_field(facts, field) ? widths[field_formats[field].axis] : 0;
}

size_t field_bytes(const ExperimentFacts *facts, Field field) {
    const size_t text_size = field_formats[field].text_size;
    return text_size ? text_size : field_width(facts, field) * sizeof(double);
}

size_t row_bytes(const ExperimentFacts *facts) {
    size_t bytes = 0;
    for (Field column = 0; column < COLUMN_COUNT; column++) {
        bytes += field_bytes(facts, column);
    }
    return bytes;
}

const double *row_entry(const Row *row, Field column, double *number) {
    if (field_is_declared(column)) {
        return &row->declared[column - FIELD_DECLARED];
    }
    if (field_formats[column].axis != AXIS_NONE) {
        return column == FIELD_X ? row->x : column == FIELD_Y ? row->y : row->spectrum;
    }
    const double numbers[COLUMN_COUNT] = {[FIELD_ROUND] = (double)row->round,
                                          [FIELD_LOSS] = row->loss,
                                          [FIELD_FEEDBACK] = row->feedback,
                                          [FIELD_CUMULATIVE_LOSS] = row->cumulative_loss,
                                          [FIELD_REGRET] = row->regret,
                                          [FIELD_DYNAMIC_REGRET] = row->dynamic_regret,
                                          [FIELD_ETA] = row->report.eta,
                                          [FIELD_DELTA] = row->report.delta,
                                          [FIELD_BOUND] = row->report.bound,
                                          [FIELD_CLAMPED] = (double)row->report.clamped,
                                          [FIELD_FACTORIZATIONS] = (double)row->factorizations,
                                          [FIELD_SAMPLING_ERROR] = row->sampling_error};
    *number = numbers[column];
    return number;
}
