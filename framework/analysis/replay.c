#include "analysis/replay.h"

#include "analysis/divergence.h"
#include "core/group.h"
#include "job/entries.h"
#include "run/rules.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Rows are read in blocks of about this size, and a rehearsal is played in slices of these rounds.
 */
enum { BLOCK_BYTES = 1 << 22, REHEARSAL_ROUNDS = 1 << 20 };

typedef struct {
    Replayer *replayer;
    const ArchiveRun *run;
    double tolerance;
    Problem problem; /* its context holds all memory and messages */
    Experiment *experiment;
    double scales[FIELD_COUNT];

    /* A reactive loss's comparator depends on the whole run, so a difference in regret counts only
     * if the run never diverges. */
    AdabcoError pending;
} Replay;

static bool is_close(Replay *replay, double stored, double recomputed, double scale) {
    if (stored == recomputed || (isnan(stored) && isnan(recomputed))) {
        return true;
    }
    const double difference = fabs(stored - recomputed) / scale;
    replay->replayer->largest = fmax(replay->replayer->largest, difference);
    return replay->tolerance > 0 && difference <= replay->tolerance;
}

static bool is_regret(const ExperimentFacts *facts, Field field) {
    return field == FIELD_REGRET || field == FIELD_DYNAMIC_REGRET ||
           field == declared_field(facts, "standing_regret") ||
           field == declared_field(facts, "simple_regret");
}

/* Points share one scale, since an iterate may be the origin up to rounding. So do sums of losses,
 * whose differences may be 0 likewise. */
static double *scale_of(Replay *replay, Field field) {
    const bool is_total =
        field == FIELD_COMPARATOR_GAP || is_regret(&replay->run->shape.facts, field);
    const bool is_point = field_formats[field].axis == AXIS_COORDINATE;
    return &replay->scales[is_point ? FIELD_X : is_total ? FIELD_CUMULATIVE_LOSS : field];
}

static void widen_scale(Replay *replay, Field field, const double *values) {
    double *scale = scale_of(replay, field);
    for (size_t i = field_width(&replay->run->shape.facts, field); i-- > 0;) {
        *scale = fmax(*scale, fabs(values[i]));
    }
}

/* `round` is 0 for a field that is no column. */
static AdabcoStatus compare_entry(Replay *replay, Field field, uint64_t round, const double *stored,
                                  const double *recomputed) {
    const size_t width = field_width(&replay->run->shape.facts, field);
    for (size_t i = 0; i < width; i++) {
        if (is_close(replay, stored[i], recomputed[i], *scale_of(replay, field))) {
            continue;
        }
        char index[32] = "", when[48] = "";
        if (field_formats[field].axis != AXIS_NONE) {
            snprintf(index, sizeof index, "[%zu]", i);
        }
        if (round) {
            snprintf(when, sizeof when, " of round %" PRIu64, round);
        }
        return adabco_fail(
            &replay->problem.context, "%s%s%s is stored as %.17g, and recomputed as %.17g",
            field_name(&replay->run->shape.facts, field), index, when, stored[i], recomputed[i]);
    }
    return ADABCO_OK;
}

static AdabcoStatus compare_facts(Replay *replay) {
    AdabcoContext *context = &replay->problem.context;
    const RunShape *shape = &replay->run->shape;
    const ExperimentFacts *stored = &shape->facts, *facts = experiment_facts(replay->experiment);
    const Settings *settings = &replay->problem.settings;
    const struct {
        const char *name;
        double stored, recomputed;
        bool whole;
    } pairs[] = {
        {"rounds", (double)shape->rounds, (double)settings->rounds, true},
        {"replicate", (double)shape->replicate, (double)settings->replicate, true},
        {"dim", (double)stored->dim, (double)facts->dim, true},
        {"intrinsic_dim", (double)stored->intrinsic_dim, (double)facts->intrinsic_dim, true},
        {"approximate", stored->approximate, facts->approximate, true},
        {"reactive", stored->reactive, facts->reactive, true},
        {"nu", stored->nu, facts->nu, false},
        {"loss_bound", stored->loss_bound, facts->loss_bound, false},
        {"lipschitz", stored->lipschitz, facts->lipschitz, false},
        {"smoothness", stored->smoothness, facts->smoothness, false},
        {"strong_convexity", stored->strong_convexity, facts->strong_convexity, false}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        const double scale = pairs[i].whole ? 0 : fabs(pairs[i].stored);
        if (!is_close(replay, pairs[i].stored, pairs[i].recomputed, scale)) {
            return adabco_fail(context, "%s is stored as %.17g, and recomputed as %.17g",
                               pairs[i].name, pairs[i].stored, pairs[i].recomputed);
        }
    }
    if (experiment_match_columns(replay->experiment, stored) != ADABCO_OK) {
        return ADABCO_FAILED;
    }
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (field_width(stored, field) != field_width(facts, field)) {
            return adabco_fail(context, "the dataset %s is %s", field_formats[field].name,
                               field_width(stored, field) ? "not one of this job's" : "missing");
        }
    }
    return ADABCO_OK;
}

/* The run's own job, which people read, must be the one that the whole job gives. */
static AdabcoStatus compare_job(Replay *replay) {
    AdabcoContext *context = &replay->problem.context;
    JobSection sections[SECTION_COUNT];
    const size_t count = problem_sections(&replay->problem, sections);
    const char *text = NULL;
    Entries stored = {0}, recomputed = {0};
    ADABCO_TRY(job_resolved_text(context, replay->problem.job, sections, count, &text));
    ADABCO_TRY(entries_read(context, text, &recomputed));
    ADABCO_TRY(entries_read(context, replay->run->job, &stored));
    const bool older = replay->replayer->other_version || replay->run->changes[0];
    const Entry *key = entries_difference(&stored, &recomputed, replay->tolerance, older);
    if (!key) {
        return ADABCO_OK;
    }
    const char *value = entries_find(&recomputed, key->name);
    if (older && !job_gives(replay->problem.job, key->name)) {
        replay->replayer->rule_changed = true;
        return adabco_reject(context,
                             "the rule has changed: the default of %s went from %.200s to %.200s",
                             key->name, key->value, value);
    }
    return adabco_fail(context, "%s is stored as %.200s, and the archive's job gives %.200s",
                       key->name, key->value, value ? value : "none");
}

static AdabcoStatus compare_comparator(Replay *replay) {
    AdabcoContext *context = &replay->problem.context;
    const ArchiveRun *run = replay->run;
    Archive *archive = replay->replayer->archive;
    double gap = 0, stored_gap = 0, *stored = adabco_doubles(context, run->shape.facts.dim);
    ADABCO_TRY(adabco_allocated(context));
    const double *comparator = experiment_comparator(replay->experiment, &gap);
    ADABCO_TRY(archive_read(context, archive, run, FIELD_COMPARATOR, 0, 1, stored));
    ADABCO_TRY(archive_read(context, archive, run, FIELD_COMPARATOR_GAP, 0, 1, &stored_gap));
    widen_scale(replay, FIELD_COMPARATOR, comparator);
    ADABCO_TRY(compare_entry(replay, FIELD_COMPARATOR, 0, stored, comparator));
    return compare_entry(replay, FIELD_COMPARATOR_GAP, 0, &stored_gap, &gap);
}

static AdabcoStatus compare_mean_iterate(Replay *replay) {
    AdabcoContext *context = &replay->problem.context;
    const ArchiveRun *run = replay->run;
    if (run->status != RUN_FINISHED || !run->shape.facts.has_mean_iterate ||
        replay->replayer->diverged) {
        return ADABCO_OK;
    }
    double *stored = adabco_doubles(context, run->shape.facts.dim);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(
        archive_read(context, replay->replayer->archive, run, FIELD_MEAN_ITERATE, 0, 1, stored));
    return compare_entry(replay, FIELD_MEAN_ITERATE, 0, stored,
                         experiment_mean_iterate(replay->experiment));
}

static bool rule_differs(Replay *replay) {
    AdabcoContext scratch = context_scratch(&replay->problem.context);
    const Revisions now = problem_revisions(&replay->problem);
    const AdabcoStatus status = revisions_check(&scratch, &replay->run->shape.revisions, &now);
    context_close(&scratch);
    return status != ADABCO_OK;
}

/* The first column that differs, with its message in the context, or COLUMN_COUNT. */
static Field compare_pair(Replay *replay, const RowPair *pair) {
    const ExperimentFacts *facts = &replay->run->shape.facts;
    Replayer *replayer = replay->replayer;
    for (Field field = 0; field < COLUMN_COUNT; field++) {
        double number = 0;
        const double largest = replayer->largest;
        if (compare_entry(replay, field, pair->recomputed->round, pair->stored[field],
                          row_entry(pair->recomputed, field, &number)) == ADABCO_OK) {
            continue;
        }
        replayer->largest = largest;
        /* Rounding decides whether a Newton iteration takes one more factor. */
        if (field == FIELD_FACTORIZATIONS && replay->tolerance > 0 &&
            fabs(*pair->stored[field] - (double)pair->recomputed->factorizations) <=
                2 + replay->scales[field] / 10) {
            continue;
        }
        if (!facts->reactive || !is_regret(facts, field) || replay->tolerance == 0) {
            return field;
        }
        if (!replay->pending.message[0]) {
            replay->pending = replay->problem.context.error;
        }
    }
    return COLUMN_COUNT;
}

static AdabcoStatus compare_row(Replay *replay, double *const block[COLUMN_COUNT], size_t row) {
    const RunShape *shape = &replay->run->shape;
    const uint64_t played = experiment_round(replay->experiment);
    const double round = block[FIELD_ROUND][row];
    if (!(round > (double)played && round <= (double)shape->rounds)) {
        return adabco_fail(&replay->problem.context,
                           "the row after round %" PRIu64 " is stored as round %.17g", played,
                           round);
    }
    Row result;
    ADABCO_TRY(experiment_play(replay->experiment, (uint64_t)round, &result));
    double number = 0;
    for (Field field = 0; replay->tolerance > 0 && field < COLUMN_COUNT; field++) {
        widen_scale(replay, field, row_entry(&result, field, &number));
    }
    RowPair pair = {.recomputed = &result,
                    .point_scale = replay->scales[FIELD_X],
                    .loss_scale = replay->scales[FIELD_LOSS],
                    .total_scale = replay->scales[FIELD_CUMULATIVE_LOSS]};
    for (Field field = 0; field < COLUMN_COUNT; field++) {
        pair.stored[field] = block[field] + row * field_width(&shape->facts, field);
    }
    Replayer *replayer = replay->replayer;
    if (!replayer->diverged) {
        const Field field = compare_pair(replay, &pair);
        if (field == COLUMN_COUNT) {
            return ADABCO_OK;
        }
        if (!replayer->allows_divergence || replay->tolerance == 0 || rule_differs(replay) ||
            !divergence_is_harmless(&replay->problem, &shape->facts, &pair, field,
                                    replay->tolerance)) {
            return ADABCO_FAILED;
        }
        replayer->diverged = result.round;
    }
    return divergence_check_row(&replay->problem.context, replay->experiment, &pair,
                                replay->tolerance);
}

static AdabcoStatus compare_rows(Replay *replay) {
    AdabcoContext *context = &replay->problem.context;
    const ArchiveRun *run = replay->run;
    const uint64_t fitting = BLOCK_BYTES / row_bytes(&run->shape.facts) + 1;
    const uint64_t capacity = fitting < run->rows ? fitting : run->rows;
    double *block[COLUMN_COUNT];
    for (Field field = 0; field < COLUMN_COUNT; field++) {
        block[field] = adabco_doubles(context, capacity * field_width(&run->shape.facts, field));
    }
    ADABCO_TRY(group_agree(context, adabco_allocated(context)));
    for (uint64_t first = 0; first < run->rows; first += capacity) {
        const uint64_t count = run->rows - first < capacity ? run->rows - first : capacity;
        AdabcoStatus status = ADABCO_OK;
        for (Field field = 0; status == ADABCO_OK && field < COLUMN_COUNT; field++) {
            if (field_width(&run->shape.facts, field)) {
                status = archive_read(context, replay->replayer->archive, run, field, first, count,
                                      block[field]);
            }
        }
        ADABCO_TRY(group_agree(context, status));
        for (size_t row = 0; row < count; row++) {
            ADABCO_TRY(group_agree(context, compare_row(replay, block, row)));
        }
    }
    if (run->status == RUN_FINISHED && experiment_round(replay->experiment) != run->shape.rounds) {
        return adabco_fail(context, "it is stored as finished, but its rows end at round %" PRIu64,
                           experiment_round(replay->experiment));
    }
    return ADABCO_OK;
}

static AdabcoStatus compare_run(Replay *replay, AdabcoJob *job) {
    AdabcoContext *context = &replay->problem.context;
    Replayer *replayer = replay->replayer;
    AdabcoStatus status =
        problem_open(&replay->problem, job, replayer->group, &replayer->cache, true);
    ADABCO_TRY(group_agree(context, status));
    ADABCO_TRY(group_agree(context, experiment_create(&replay->problem, &replay->experiment)));
    status = compare_job(replay);
    ADABCO_TRY(group_agree(context, status == ADABCO_OK ? compare_facts(replay) : status));
    for (bool ready = false; !ready;) {
        ADABCO_TRY(experiment_prepare(replay->experiment, REHEARSAL_ROUNDS, &ready));
    }
    ADABCO_TRY(compare_rows(replay));
    if (replayer->diverged && replay->run->shape.facts.reactive) {
        return ADABCO_OK;
    }
    if (replay->pending.message[0]) {
        return adabco_fail(context, "%s", replay->pending.message);
    }
    ADABCO_TRY(group_agree(context, compare_mean_iterate(replay)));
    return replay->run->shape.facts.has_regret ? group_agree(context, compare_comparator(replay))
                                               : ADABCO_OK;
}

AdabcoStatus replay_run(AdabcoContext *context, Replayer *replayer, const ArchiveRun *run,
                        double tolerance) {
    AdabcoJob *job = NULL;
    ADABCO_TRY(job_select(context, replayer->job, run->index, &job));
    Replay replay = {.replayer = replayer, .run = run, .tolerance = tolerance};
    replayer->rule_changed = false;
    replayer->diverged = 0;
    const double largest = replayer->largest;
    AdabcoStatus status = compare_run(&replay, job);
    /* A new revision need not change the numbers of every job, so it is asked about last. */
    if ((status != ADABCO_OK || replayer->diverged) && replay.experiment) {
        const Revisions revisions = problem_revisions(&replay.problem);
        if (revisions_check(&replay.problem.context, &run->shape.revisions, &revisions) !=
            ADABCO_OK) {
            replayer->rule_changed = true;
            replayer->largest = largest;
            status = ADABCO_BAD_INPUT;
        }
    }
    if (status != ADABCO_OK) {
        adabco_set_message(context, "run %" PRIu64 ": %s", run->index,
                           replay.problem.context.error.message);
    }
    problem_close(&replay.problem);
    adabco_job_destroy(job);
    return status;
}
