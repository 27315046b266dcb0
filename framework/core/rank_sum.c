/* Sums over ranks, in an order that depends on their number alone. MPI_Allreduce chooses its order
 * by the library's version, the network and the nodes, and each order rounds differently. */
#include "core/group.h"
#include "core/sizes.h"

#include <adabco/kernel.h>

/* Below this length, fewer messages matter more than shorter ones. */
enum { LONG_SUM = 2048 };

typedef struct {
    double *values;
    int count;
} Part;

static void exchange(const AdabcoGroup *group, int partner, Part sent, Part received) {
    MPI_Sendrecv(sent.values, sent.count, MPI_DOUBLE, partner, 0, received.values, received.count,
                 MPI_DOUBLE, partner, 0, group->sums, MPI_STATUS_IGNORE);
}

static void add_received(const AdabcoGroup *group, Part part) {
    adabco_add_scaled((size_t)part.count, part.values, 1, group->received, part.values);
}

/* Adds ranks that differ in one bit, for each bit from `bit` up to `size`, a power of two. Partners
 * split a long part between them and swap the results (Rabenseifner's method), which changes who
 * adds but not what is added to what. */
static void sum_pairs(const AdabcoGroup *group, int bit, int size, Part part) {
    if (bit == size) {
        return;
    }
    const Part low = {part.values, part.count / 2};
    const Part high = {part.values + low.count, part.count - low.count};
    const bool split = part.count >= LONG_SUM, upper = group->rank & bit;
    const Part kept = !split  ? part
                      : upper ? high
                              : low,
               given = !split  ? part
                       : upper ? low
                               : high;
    exchange(group, group->rank ^ bit, given, (Part){group->received, kept.count});
    add_received(group, kept);
    sum_pairs(group, 2 * bit, size, kept);
    if (split) {
        exchange(group, group->rank ^ bit, kept, given);
    }
}

/* Each rank beyond the largest power of two hands its part to one below. */
static void sum_part(const AdabcoGroup *group, Part part) {
    const int paired = 1 << (31 - __builtin_clz((unsigned)group->size));
    const int partner = group->rank ^ paired;
    if (group->rank >= paired) {
        MPI_Send(part.values, part.count, MPI_DOUBLE, partner, 0, group->sums);
        MPI_Recv(part.values, part.count, MPI_DOUBLE, partner, 0, group->sums, MPI_STATUS_IGNORE);
        return;
    }
    if (partner < group->size) {
        MPI_Recv(group->received, part.count, MPI_DOUBLE, partner, 0, group->sums,
                 MPI_STATUS_IGNORE);
        add_received(group, part);
    }
    sum_pairs(group, 1, paired, part);
    if (partner < group->size) {
        MPI_Send(part.values, part.count, MPI_DOUBLE, partner, 0, group->sums);
    }
}

void adabco_sum_over_ranks(const AdabcoContext *context, double *values, size_t count) {
    for (size_t done = 0; context->ranks > 1 && done < count; done += GROUP_SUM_LENGTH) {
        sum_part(context->group,
                 (Part){values + done, (int)smaller(count - done, GROUP_SUM_LENGTH)});
    }
}
