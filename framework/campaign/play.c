#include "campaign/play.h"

#include "campaign/schedule.h"
#include "core/clock.h"
#include "core/context.h"
#include "core/snapshot.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The clock, signals and messages are looked at this often, or after every round if those are slow.
 */
static const double SLICE_SECONDS = 0.005, SLICE_GROWTH = 4;

/* A slow disk, for the time that the last checkpoint may take. */
static const double CHECKPOINT_BYTES_A_SECOND = 1e8;

enum { VOTE_SIGNALLED, VOTE_STOP, VOTE_CHECKPOINT, VOTE_SECONDS, VOTE_COUNT };

typedef struct {
    const Play *play;
    Team *team;
    Experiment *experiment;
    uint64_t state_bytes; /* 0 if there are no checkpoints */
    bool ready;           /* the comparator is found */
    uint64_t next_row;    /* its round */
    double round_work;    /* what a round adds to the done */
} Player;

/* The run's context holds the experiment's messages. */
static AdabcoStatus vote(Player *player, AdabcoStatus status, double *votes, size_t count) {
    context_report(&player->play->active->problem.context, status, &player->team->context.error);
    return team_vote(player->team, status, votes, count);
}

static AdabcoStatus visit(Player *player, SnapshotMode mode, unsigned char *state) {
    AdabcoContext *context = &player->play->active->problem.context;
    ADABCO_TRY(adabco_allocated(context));
    AdabcoSnapshot snapshot = {.mode = mode, .bytes = state, .capacity = player->state_bytes};
    ADABCO_TRY(experiment_visit(player->experiment, &snapshot));
    if (snapshot.incomplete || snapshot.size != player->state_bytes) {
        return adabco_fail(context, "a module's saved state changed in size; its `visit` must keep "
                                    "the same pieces at every call");
    }
    return ADABCO_OK;
}

static AdabcoStatus save(Player *player) {
    AdabcoContext *context = &player->play->active->problem.context;
    if (player->state_bytes == 0) {
        record_commit(player->play->recorder, player->experiment);
        return ADABCO_OK;
    }
    unsigned char *state = adabco_allocate(context, player->state_bytes, 1);
    const AdabcoStatus status = vote(player, visit(player, SNAPSHOT_SAVE, state), NULL, 0);
    if (status == ADABCO_OK) {
        record_checkpoint(player->play->recorder, player->experiment, state);
    }
    adabco_release(context, state);
    return status;
}

static AdabcoStatus restore(Player *player) {
    const Play *play = player->play;
    AdabcoContext *context = &play->active->problem.context;
    unsigned char *state = play->started && player->state_bytes > 0
                               ? adabco_allocate(context, player->state_bytes, 1)
                               : NULL;
    double loaded = record_begin(play->recorder, play->place, state);
    AdabcoStatus status = vote(player, adabco_allocated(context), &loaded, 1);
    if (status == ADABCO_OK && loaded > 0) {
        group_broadcast(context, state, player->state_bytes, 0);
        Exposure *exposure = player->team->options->exposure;
        exposure->unsaved_seconds = 0;
        status = vote(player, visit(player, SNAPSHOT_RESTORE, state), NULL, 0);
        exposure->unsaved_seconds = INFINITY;
    }
    adabco_release(context, state);
    return status;
}

static AdabcoStatus begin(Player *player) {
    const Play *play = player->play;
    const RunShape *shape = &play->place->shape;
    ADABCO_TRY(restore(player));
    const uint64_t round = experiment_round(player->experiment);
    while (player->next_row <= round && player->next_row < shape->rounds) {
        player->next_row = schedule_next(shape, player->next_row);
    }
    char changes[ARCHIVE_CHANGES_SIZE] = "";
    const int ranks = player->team->context.ranks;
    if ((uint64_t)ranks != shape->ranks) {
        snprintf(changes, sizeof changes, "ranks_per_run is now %d%s", ranks,
                 play->changes[0] ? "; " : "");
    }
    snprintf(changes + strlen(changes), sizeof changes - strlen(changes), "%s", play->changes);
    record_changes(play->recorder, round, changes, play->started);
    if (play->recorder->leading) {
        play->dispatch->done.work_restored += player->round_work * (double)round;
    }
    return ADABCO_OK;
}

static AdabcoStatus play_rounds(Player *player, uint64_t count) {
    const Play *play = player->play;
    const RunShape *shape = &play->place->shape;
    const uint64_t first = experiment_round(player->experiment);
    const uint64_t last = shape->rounds - first < count ? shape->rounds : first + count;
    for (uint64_t round = first; round < last;) {
        Row row;
        const bool recorded = player->next_row <= last;
        round = recorded ? player->next_row : last;
        ADABCO_TRY(experiment_play(player->experiment, round, recorded ? &row : NULL));
        if (recorded) {
            record_row(play->recorder, &row);
            player->next_row = schedule_next(shape, round);
        }
    }
    if (play->recorder->leading) {
        play->dispatch->done.rounds += (double)(last - first);
        play->dispatch->done.work_earned += player->round_work * (double)(last - first);
    }
    return ADABCO_OK;
}

static AdabcoStatus prepare(Player *player, uint64_t count) {
    ADABCO_TRY(experiment_prepare(player->experiment, count, &player->ready));
    if (player->ready) {
        record_comparator(player->play->recorder, player->experiment);
    }
    return ADABCO_OK;
}

static AdabcoStatus play_slices(Player *player, bool *stopped) {
    const Play *play = player->play;
    const CampaignOptions *options = player->team->options;
    const double deadline =
        options->deadline - (double)player->state_bytes / CHECKPOINT_BYTES_A_SECOND;
    double rounds = 1, longest = 0, unsaved = 0, checkpointed = clock_seconds();
    while (!*stopped) {
        const bool playing = player->ready;
        const double start = clock_seconds();
        options->exposure->unsaved_seconds = player->state_bytes > 0 ? unsaved : 0;
        const AdabcoStatus status = (playing ? play_rounds : prepare)(player, (uint64_t)rounds);
        options->exposure->unsaved_seconds = INFINITY;
        const double now = clock_seconds();
        unsaved += now - start;
        longest = playing ? fmax(longest, now - start) : 0;
        if (play->recorder->troubled) {
            dispatch_stop(play->dispatch);
        }
        dispatch_poll(play->dispatch, now);
        /* However short the time limit, a call gets somewhere. */
        const bool late = now + 1.5 * longest > deadline && (playing || !player->ready);
        double votes[VOTE_COUNT] = {[VOTE_SIGNALLED] = *options->stop,
                                    [VOTE_STOP] = play->dispatch->stopping || late,
                                    [VOTE_CHECKPOINT] =
                                        now - checkpointed >= options->checkpoint_seconds,
                                    [VOTE_SECONDS] = now - start};
        const AdabcoStatus agreed = vote(player, status, votes, VOTE_COUNT);
        if (agreed != ADABCO_OK) {
            /* The signal may have caused the failure, by ending a loss's child process. If not, a
             * resume meets it again. */
            *stopped = votes[VOTE_SIGNALLED] > 0;
            return *stopped ? ADABCO_OK : agreed;
        }
        if (experiment_round(player->experiment) == play->place->shape.rounds) {
            return ADABCO_OK;
        }
        *stopped = votes[VOTE_STOP] > 0;
        if (*stopped || votes[VOTE_CHECKPOINT] > 0) {
            ADABCO_TRY(save(player));
            checkpointed = clock_seconds();
            unsaved = 0;
        } else if (now >= play->recorder->next_commit) {
            record_commit(play->recorder, player->experiment);
        }
        const double factor = fmin(SLICE_GROWTH, SLICE_SECONDS / votes[VOTE_SECONDS]);
        rounds = playing == player->ready ? fmax(1, floor(rounds * factor)) : 1;
    }
    return ADABCO_OK;
}

RunStatus play_run(const Play *play) {
    ActiveRun *active = play->active;
    const RunShape *shape = &play->place->shape;
    const double work = cost_seconds(plan_demand(play->dispatch->plan, active->run), 1);
    /* Another build's state may not fit the slots. */
    const bool fits = active_run_checkpoint_bytes(active) == shape->checkpoint_bytes;
    Player player = {.play = play,
                     .team = active->team,
                     .experiment = active->experiment,
                     .state_bytes = fits ? shape->checkpoint_bytes : 0,
                     .round_work = work / (double)shape->rounds};
    bool stopped = false;
    AdabcoStatus status = begin(&player);
    if (status == ADABCO_OK) {
        status = play_slices(&player, &stopped);
    }
    if (status != ADABCO_OK) {
        record_end(play->recorder, active->experiment, RUN_FAILED,
                   active->team->context.error.message);
        return RUN_FAILED;
    }
    if (stopped) {
        return RUN_STARTED;
    }
    record_end(play->recorder, active->experiment, RUN_FINISHED, NULL);
    return RUN_FINISHED;
}
