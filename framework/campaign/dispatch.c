#include "campaign/dispatch.h"

#include "core/clock.h"

#include <unistd.h>

/* Short runs go out together, so that waiting for rank 0 stays a small part of the time. */
static const double GRANT_SECONDS = 0.1;
static const double REPORT_SECONDS = 0.2;

/* To rank 0, then from it. */
enum { TAG_TAKE = 100, TAG_COUNTS, TAG_ASK_STOP, TAG_DEPART, TAG_GRANT, TAG_STOP, TAG_END };

typedef struct {
    size_t phase;
    Grant grant;
    WorkDone done;
} Message;

static void send(const Dispatch *dispatch, int rank, int tag, Message message) {
    message.done = dispatch->done;
    MPI_Send(&message, sizeof message, MPI_BYTE, rank, tag, dispatch->world->group->communicator);
}

static bool receive(const Dispatch *dispatch, Message *message, MPI_Status *envelope) {
    if (dispatch->world->ranks == 1) {
        return false;
    }
    MPI_Comm communicator = dispatch->world->group->communicator;
    /* Open MPI looks for a match before it reads the network, so a new message shows the second
     * time. */
    int waiting = 0;
    for (int attempt = 0; attempt < 2 && !waiting; attempt++) {
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &waiting, envelope);
    }
    if (waiting) {
        MPI_Recv(message, sizeof *message, MPI_BYTE, envelope->MPI_SOURCE, envelope->MPI_TAG,
                 communicator, MPI_STATUS_IGNORE);
    }
    return waiting;
}

AdabcoStatus dispatch_open(AdabcoContext *world, const Plan *plan, const CampaignOptions *options,
                           Dispatch *dispatch) {
    *dispatch =
        (Dispatch){.world = world,
                   .plan = plan,
                   .options = options,
                   .cursors = adabco_allocate(world, plan->phase_count, sizeof(size_t)),
                   .tallies = adabco_allocate(world, (size_t)world->ranks, sizeof(WorkDone))};
    ADABCO_TRY(adabco_allocated(world));
    for (size_t k = 0; k < plan->phase_count; k++) {
        dispatch->cursors[k] = plan->phases[k].begin + (k == 0 ? plan->phases[k].teams : 0);
    }
    for (uint64_t run = 0; plan->task_count > 0 && run < plan->runs; run++) {
        dispatch->work_in_all += cost_seconds(plan_demand(plan, run), 1);
    }
    dispatch->work_before = dispatch->work_in_all;
    for (size_t i = 0; i < plan->task_count; i++) {
        dispatch->work_before -= cost_seconds(plan_demand(plan, plan->tasks[i].run), 1);
    }
    return ADABCO_OK;
}

Grant dispatch_first(const Dispatch *dispatch, size_t phase) {
    const size_t index = dispatch->plan->phases[phase].index;
    return phase == 0 ? (Grant){index, index + 1} : (Grant){0};
}

static Grant next_grant(Dispatch *dispatch, size_t k) {
    const Phase *phase = &dispatch->plan->phases[k];
    Grant grant = {dispatch->cursors[k], dispatch->cursors[k]};
    if (dispatch->stopping || grant.begin == phase->end) {
        return grant;
    }
    const size_t last = grant.begin + (phase->end - grant.begin) / (4 * phase->teams);
    for (double seconds = 0; seconds < GRANT_SECONDS && grant.end <= last;) {
        seconds += dispatch->plan->tasks[grant.end++].seconds;
    }
    dispatch->cursors[k] = grant.end;
    return grant;
}

void dispatch_stop(Dispatch *dispatch) {
    const AdabcoContext *world = dispatch->world;
    if (dispatch->stopping) {
        return;
    }
    dispatch->stopping = true;
    if (world->rank > 0) {
        send(dispatch, 0, TAG_ASK_STOP, (Message){0});
        return;
    }
    for (int rank = 1; rank < world->ranks; rank++) {
        send(dispatch, rank, TAG_STOP, (Message){0});
    }
}

static void serve(Dispatch *dispatch) {
    Message message;
    MPI_Status envelope;
    while (receive(dispatch, &message, &envelope)) {
        dispatch->tallies[envelope.MPI_SOURCE] = message.done;
        if (envelope.MPI_TAG == TAG_TAKE) {
            send(dispatch, envelope.MPI_SOURCE, TAG_GRANT,
                 (Message){.grant = next_grant(dispatch, message.phase)});
        } else if (envelope.MPI_TAG == TAG_ASK_STOP) {
            dispatch_stop(dispatch);
        } else if (envelope.MPI_TAG == TAG_DEPART) {
            dispatch->departed++;
        }
    }
}

/* On another rank: whether a message with this tag has come. */
static bool listen_for(Dispatch *dispatch, int tag, Message *message) {
    MPI_Status envelope;
    while (receive(dispatch, message, &envelope)) {
        dispatch->stopping |= envelope.MPI_TAG == TAG_STOP;
        if (envelope.MPI_TAG == tag) {
            return true;
        }
    }
    return false;
}

static void show_progress(Dispatch *dispatch) {
    const Plan *plan = dispatch->plan;
    AdabcoProgress progress = {.runs = plan->runs,
                               .runs_ended = plan->runs - plan->task_count,
                               .done = dispatch->work_before / dispatch->work_in_all};
    dispatch->tallies[0] = dispatch->done;
    for (int rank = 0; rank < dispatch->world->ranks; rank++) {
        const WorkDone *done = &dispatch->tallies[rank];
        progress.rounds += done->rounds;
        progress.runs_ended += (uint64_t)done->runs_ended;
        progress.earned += done->work_earned / dispatch->work_in_all;
        progress.done += (done->work_earned + done->work_restored) / dispatch->work_in_all;
    }
    dispatch->options->progress(dispatch->options->observer, &progress);
}

void dispatch_poll(Dispatch *dispatch, double now) {
    const bool first = dispatch->world->rank == 0;
    Message message;
    if (first) {
        serve(dispatch);
    } else {
        listen_for(dispatch, TAG_STOP, &message);
    }
    if (*dispatch->options->stop) {
        dispatch_stop(dispatch);
    }
    if (now < dispatch->next_report) {
        return;
    }
    if (first) {
        show_progress(dispatch);
    } else if (dispatch->done.rounds > 0) {
        send(dispatch, 0, TAG_COUNTS, (Message){0});
    }
    /* Rank 0 gets a bounded number of reports a second, however many ranks there are. */
    dispatch->next_report = now + REPORT_SECONDS * (first ? 1 : 1 + dispatch->world->ranks / 32.0);
}

Grant dispatch_take(Dispatch *dispatch, size_t phase) {
    if (dispatch->world->rank == 0) {
        serve(dispatch);
        return next_grant(dispatch, phase);
    }
    Message message;
    send(dispatch, 0, TAG_TAKE, (Message){.phase = phase});
    while (!listen_for(dispatch, TAG_GRANT, &message)) {
        usleep(100);
    }
    return message.grant;
}

void dispatch_close(Dispatch *dispatch) {
    const AdabcoContext *world = dispatch->world;
    if (world->rank == 0) {
        while (dispatch->departed < world->ranks - 1) {
            usleep(1000);
            dispatch_poll(dispatch, clock_seconds());
        }
        for (int rank = 1; rank < world->ranks; rank++) {
            send(dispatch, rank, TAG_END, (Message){0});
        }
        return;
    }
    send(dispatch, 0, TAG_DEPART, (Message){0});
    for (Message message; !listen_for(dispatch, TAG_END, &message); usleep(2000)) {
        if (*dispatch->options->stop) {
            dispatch_stop(dispatch);
        }
    }
}
