/* The ranks that share a run. With one rank, nothing here calls MPI. */
#ifndef CORE_GROUP_H
#define CORE_GROUP_H

#include <adabco/ranks.h>

enum { GROUP_SUM_LENGTH = 1 << 17 };

struct AdabcoGroup {
    MPI_Comm communicator;
    int rank, size;
    int neighbours; /* ranks that share this node's memory, this one included */

    /* Why these ranks cannot share a run, else empty. */
    AdabcoError unlike;

    /* For sums over several ranks: a channel that no other message uses, and a buffer. */
    MPI_Comm sums;
    double *received; /* GROUP_SUM_LENGTH */

    /* The process grid, which linalg makes when it is first needed. */
    struct Grid *grid;
    void (*destroy_grid)(struct Grid *grid);
};

void group_broadcast(const AdabcoContext *context, void *memory, size_t bytes, int root);
void group_maximum(const AdabcoContext *context, double *values, size_t count);

/* For a step that can fail on some ranks only: gives all ranks the first failure and its message.
 */
AdabcoStatus group_agree(AdabcoContext *context, AdabcoStatus status);

/* Sleeps until a collective request completes. A rank that has failed gives up after a few seconds,
 * since the others may be waiting for it elsewhere, and then gets false. */
bool group_await(const AdabcoContext *context, MPI_Request *request, bool failed);

#endif
