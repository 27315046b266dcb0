#include "campaign/team.h"

#include "core/context.h"

AdabcoStatus team_form(AdabcoContext *world, int index, int neighbours,
                       const CampaignOptions *options, Team *team) {
    *team = (Team){.context = context_open(NULL), .control = MPI_COMM_NULL, .options = options};
    if (world->ranks > 1) {
        MPI_Comm_split(world->group->communicator, index, world->rank, &team->control);
    }
    if (team->control == MPI_COMM_NULL) {
        return ADABCO_OK;
    }
    AdabcoGroup *group = adabco_group_create(team->control);
    if (!group) {
        return adabco_fail(world, "out of memory");
    }
    group->neighbours = neighbours;
    team->context = context_open(group);
    return ADABCO_OK;
}

void team_close(Team *team) {
    context_close(&team->context);
    adabco_group_destroy(team->context.group);
    if (team->control != MPI_COMM_NULL) {
        MPI_Comm_free(&team->control);
    }
}

AdabcoStatus team_vote(Team *team, AdabcoStatus status, double *votes, size_t count) {
    AdabcoContext *context = &team->context;
    if (context->ranks == 1) {
        return status;
    }
    const bool failed = status != ADABCO_OK;
    struct {
        double succeeded, first_failed; /* the lowest rank that failed, counted from the last */
        double votes[TEAM_MOST_VOTES];
    } ballot = {!failed, failed ? context->ranks - context->rank : 0, {0}};
    for (size_t i = 0; i < count; i++) {
        ballot.votes[i] = votes[i];
    }
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &ballot, sizeof ballot / sizeof(double), MPI_DOUBLE, MPI_MAX,
                   team->control, &request);
    if (failed && !group_await(context, &request, true)) {
        team->options->abandon(team->options->observer, context, status);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (ballot.succeeded > 0 && ballot.first_failed > 0) {
        if (ballot.first_failed == context->ranks - context->rank) {
            team->options->abandon(team->options->observer, context, status);
        }
        MPI_Barrier(team->control); /* until that rank ends this one */
    }
    for (size_t i = 0; i < count; i++) {
        votes[i] = ballot.votes[i];
    }
    return failed ? group_agree(context, status) : ADABCO_OK;
}
