#include "core/group.h"

#include "core/clock.h"
#include "core/machine.h"
#include "core/sizes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double PATIENCE_SECONDS = 4;

/* MPI counts are ints. */
static const size_t LARGEST_MESSAGE = (size_t)1 << 27;

static int next_piece(size_t remaining) {
    return (int)smaller(remaining, LARGEST_MESSAGE);
}

/* Each rank of a run computes the same vectors and must take the same branches, to the last bit. */
static void compare_arithmetic(AdabcoGroup *group) {
    struct {
        uint64_t rounding;
        char kernels[96], host[MPI_MAX_PROCESSOR_NAME];
    } own = {.rounding = machine_rounding()}, first, other;
    int length = 0;
    snprintf(own.kernels, sizeof own.kernels, "%s%s", machine_blas_kernel().text,
             machine_vectors());
    MPI_Get_processor_name(own.host, &length);
    first = other = own;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, group->communicator);
    const bool alike = own.rounding == first.rounding && strcmp(own.kernels, first.kernels) == 0;
    int rank = alike ? group->size : group->rank;
    MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_MIN, group->communicator);
    if (rank < group->size) {
        MPI_Bcast(&other, sizeof other, MPI_BYTE, rank, group->communicator);
        snprintf(group->unlike.message, sizeof group->unlike.message,
                 "the ranks of one run must round alike, but rank 0 on %s uses %s and rank %d on "
                 "%s uses %s%s; ask for nodes of one kind with the same libraries and BLAS "
                 "settings, or set ranks_per_run=1",
                 first.host, first.kernels, rank, other.host, other.kernels,
                 strcmp(first.kernels, other.kernels) ? "" : " with other results");
    }
}

AdabcoGroup *adabco_group_create(MPI_Comm communicator) {
    AdabcoGroup *group = calloc(1, sizeof *group);
    if (!group) {
        return NULL;
    }
    MPI_Comm_rank(communicator, &group->rank);
    MPI_Comm_size(communicator, &group->size);
    if (group->size > 1 && !(group->received = malloc(GROUP_SUM_LENGTH * sizeof(double)))) {
        free(group);
        return NULL;
    }
    MPI_Comm_dup(communicator, &group->communicator);
    if (group->size > 1) {
        MPI_Comm_dup(communicator, &group->sums);
        compare_arithmetic(group);
    }
    MPI_Comm node;
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &group->neighbours);
    MPI_Comm_free(&node);
    /* One figure for the group, so that its ranks agree on what fits in memory. */
    MPI_Allreduce(MPI_IN_PLACE, &group->neighbours, 1, MPI_INT, MPI_MAX, communicator);
    return group;
}

void adabco_group_destroy(AdabcoGroup *group) {
    if (!group) {
        return;
    }
    if (group->grid) {
        group->destroy_grid(group->grid);
    }
    if (group->size > 1) {
        MPI_Comm_free(&group->sums);
    }
    MPI_Comm_free(&group->communicator);
    free(group->received);
    free(group);
}

void group_maximum(const AdabcoContext *context, double *values, size_t count) {
    for (size_t done = 0; context->ranks > 1 && done < count; done += LARGEST_MESSAGE) {
        MPI_Allreduce(MPI_IN_PLACE, values + done, next_piece(count - done), MPI_DOUBLE, MPI_MAX,
                      context->group->communicator);
    }
}

void group_broadcast(const AdabcoContext *context, void *memory, size_t bytes, int root) {
    for (size_t done = 0; context->ranks > 1 && done < bytes; done += LARGEST_MESSAGE) {
        MPI_Bcast((char *)memory + done, next_piece(bytes - done), MPI_BYTE, root,
                  context->group->communicator);
    }
}

AdabcoStatus group_agree(AdabcoContext *context, AdabcoStatus status) {
    if (context->ranks == 1) {
        return status;
    }
    int first = status == ADABCO_OK ? context->ranks : context->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, context->group->communicator);
    if (first < context->ranks) {
        group_broadcast(context, &status, sizeof status, first);
        group_broadcast(context, &context->error, sizeof context->error, first);
    }
    return status;
}

/* Lower ranks give up sooner, so that one message is printed when several fail. */
bool group_await(const AdabcoContext *context, MPI_Request *request, bool failed) {
    const double deadline = clock_seconds() + PATIENCE_SECONDS + log2(1 + context->rank) / 2;
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        if (failed && clock_seconds() > deadline) {
            return false;
        }
        usleep(1000);
    }
    return true;
}
