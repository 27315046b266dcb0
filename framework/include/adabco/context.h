/* What a module gets from its run: errors, memory, the run's ranks and checkpoints. */
#ifndef ADABCO_CONTEXT_H
#define ADABCO_CONTEXT_H

#include <adabco/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ADABCO_BEGIN_C

typedef struct AdabcoBody AdabcoBody;
typedef struct AdabcoGroup AdabcoGroup;

typedef struct {
    const AdabcoBody *body;
    uint64_t rounds; /* the horizon T */
    uint64_t seed;
    uint32_t replicate;
    const double *start; /* the job's starting point, inside the body; NULL for none */
    int rank, ranks;     /* this process's place among those that share the run */

    /* The rest belongs to the framework. */
    AdabcoGroup *group;                 /* NULL for a process that works alone */
    struct AdabcoJob *job;              /* names the modules; NULL outside a run */
    struct AdabcoDataCache *data_cache; /* the job's, or NULL */
    struct AdabcoAllocation *allocations;
    size_t allocated_bytes;
    bool out_of_memory;
    struct AdabcoColumn *columns;
    size_t column_count;
    AdabcoError error;
} AdabcoContext;

void adabco_set_message(AdabcoContext *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* `return adabco_fail(...)` when a computation breaks down; `return adabco_reject(...)` when the
 * user's input is wrong, naming the key, or the file and line. Both take a printf format. */
#define adabco_fail(context, ...)                                                                  \
    (adabco_set_message(context, __VA_ARGS__), (AdabcoStatus)ADABCO_FAILED)
#define adabco_reject(context, ...)                                                                \
    (adabco_set_message(context, __VA_ARGS__), (AdabcoStatus)ADABCO_BAD_INPUT)

/* Zeroed memory on a 64-byte boundary, freed with the context. After a series of allocations, one
 * ADABCO_TRY(adabco_allocated(context)) covers them all. */
void *adabco_allocate(AdabcoContext *context, size_t count, size_t size);
double *adabco_doubles(AdabcoContext *context, size_t count);
AdabcoStatus adabco_allocated(const AdabcoContext *context);

/* Frees an allocation early. NULL is allowed. */
void adabco_release(AdabcoContext *context, void *memory);

/* Refuses, with the estimate, work for which this rank would need more memory than it has. */
AdabcoStatus adabco_expect_memory(AdabcoContext *context, double bytes, const char *purpose);

/* Every rank of a run makes the same calls with the same vectors, so most modules can ignore
 * ranks. One that splits its own work joins the parts with this sum, taken in place. */
void adabco_sum_over_ranks(const AdabcoContext *context, double *values, size_t count);

/* A checkpoint being measured, saved or restored. A module's `visit` passes each piece of changing
 * state to adabco_keep: the same pieces, of the same sizes, at every call, and no pointers. Only
 * rank 0's bytes are stored, and every rank gets them back. */
typedef struct AdabcoSnapshot AdabcoSnapshot;

void adabco_keep(AdabcoSnapshot *snapshot, void *memory, size_t bytes);
bool adabco_restoring(const AdabcoSnapshot *snapshot);

/* For a `visit` that finds state out of its reach: an interrupted run then starts again. */
void adabco_cannot_keep(AdabcoSnapshot *snapshot);

#define ADABCO_KEEP(snapshot, variable) adabco_keep(snapshot, &(variable), sizeof(variable))

ADABCO_END_C

#endif
