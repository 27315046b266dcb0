#include "core/context.h"

#include "core/group.h"
#include "core/machine.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__has_include) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#endif

enum { ALIGNMENT = 64, HUGE_PAGE = 1 << 21 };

/* Requests below this size are not worth asking the system about. */
static const double SMALL_REQUEST = 64e6;

/* Sits just before the memory that it describes. */
struct AdabcoAllocation {
    struct AdabcoAllocation *previous, *next;
    void *block;
    size_t bytes;
    void (*destroy)(void *memory);
};

AdabcoContext context_open(AdabcoGroup *group) {
    return (AdabcoContext){
        .group = group, .rank = group ? group->rank : 0, .ranks = group ? group->size : 1};
}

void context_close(AdabcoContext *context) {
    for (struct AdabcoAllocation *state = context->allocations; state; state = state->next) {
        if (state->destroy) {
            state->destroy(state + 1);
        }
    }
    struct AdabcoAllocation *allocation = context->allocations;
    while (allocation) {
        struct AdabcoAllocation *next = allocation->next;
        free(allocation->block);
        allocation = next;
    }
    context->allocations = NULL;
    context->allocated_bytes = 0;
}

AdabcoContext context_scratch(const AdabcoContext *parent) {
    AdabcoContext scratch = *parent;
    scratch.allocations = NULL;
    return scratch;
}

AdabcoStatus context_finish(AdabcoContext *scratch, AdabcoContext *parent, AdabcoStatus status) {
    context_close(scratch);
    return context_report(scratch, status, &parent->error);
}

AdabcoStatus context_report(const AdabcoContext *context, AdabcoStatus status, AdabcoError *error) {
    if (status != ADABCO_OK && error) {
        *error = context->error;
    }
    return status;
}

void adabco_set_message(AdabcoContext *context, const char *format, ...) {
    AdabcoError error; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    context->error = error;
}

char *context_format(AdabcoContext *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = adabco_allocate(context, size, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

double context_memory_limit(const AdabcoContext *context) {
    const double share = machine_memory() / (context->group ? context->group->neighbours : 1);
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? fmin(share, (double)limit.rlim_cur) : share;
}

AdabcoStatus adabco_expect_memory(AdabcoContext *context, double bytes, const char *purpose) {
    if (bytes < SMALL_REQUEST) {
        return ADABCO_OK;
    }
    const double needed = bytes + (double)context->allocated_bytes;
    const double limit = context_memory_limit(context);
    if (needed <= limit) {
        return ADABCO_OK;
    }
    return adabco_reject(context,
                         "%s needs about %.3g GB of memory a rank on %d rank%s, and %.3g GB is "
                         "available; make it smaller or spread it over more nodes",
                         purpose, needed / 1e9, context->ranks, context->ranks == 1 ? "" : "s",
                         limit / 1e9);
}

void *adabco_allocate(AdabcoContext *context, size_t count, size_t size) {
    if (adabco_expect_memory(context, (double)count * (double)size, "the job") != ADABCO_OK) {
        context->out_of_memory = true;
        return NULL;
    }
    /* calloc, unlike an aligned allocation and memset, leaves unused pages untouched. */
    const size_t header = sizeof(struct AdabcoAllocation);
    const bool large = count * size >= HUGE_PAGE;
    /* Long vectors that start alike within a page would compete for the same cache sets. */
    const size_t stagger = large ? context->allocated_bytes / HUGE_PAGE % 7 * 9 * ALIGNMENT : 0;
    char *block = calloc(1, stagger + count * size + header + ALIGNMENT);
    if (!block) {
        adabco_set_message(context, "out of memory: could not get %zu more bytes", count * size);
        context->out_of_memory = true;
        return NULL;
    }
    if (large) { /* only advice, so a refusal does not matter */
        const size_t skipped = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
        madvise(block + skipped, (count * size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    char *latest = block + stagger + header + ALIGNMENT;
    void *memory = latest - (uintptr_t)latest % ALIGNMENT;
    /* The padding would hide a short overrun from ASan. */
    ASAN_POISON_MEMORY_REGION((char *)memory + count * size, (size_t)(latest - (char *)memory));
    struct AdabcoAllocation *allocation = (struct AdabcoAllocation *)memory - 1;
    *allocation = (struct AdabcoAllocation){NULL, context->allocations, block, count * size, NULL};
    if (context->allocations) {
        context->allocations->previous = allocation;
    }
    context->allocations = allocation;
    context->allocated_bytes += allocation->bytes;
    return memory;
}

void *context_module_state(AdabcoContext *context, const AdabcoModule *module) {
    void *state = adabco_allocate(context, 1, module->state_size);
    if (state) {
        ((struct AdabcoAllocation *)state - 1)->destroy = module->destroy;
    }
    if (state && module->initial_state) {
        memcpy(state, module->initial_state, module->state_size);
    }
    return state;
}

double *adabco_doubles(AdabcoContext *context, size_t count) {
    return adabco_allocate(context, count, sizeof(double));
}

AdabcoStatus adabco_allocated(const AdabcoContext *context) {
    return context->out_of_memory ? ADABCO_BAD_INPUT : ADABCO_OK;
}

void context_discard(void *memory) {
    const size_t bytes = memory ? ((const struct AdabcoAllocation *)memory - 1)->bytes : 0;
    if (bytes >= HUGE_PAGE / 4) {
        const size_t page = (size_t)sysconf(_SC_PAGESIZE),
                     skipped = page - (uintptr_t)memory % page;
        madvise((char *)memory + skipped, (bytes - skipped) / page * page, MADV_DONTNEED);
    }
}

void adabco_release(AdabcoContext *context, void *memory) {
    if (!memory) {
        return;
    }
    const struct AdabcoAllocation *allocation = (struct AdabcoAllocation *)memory - 1;
    *(allocation->previous ? &allocation->previous->next : &context->allocations) =
        allocation->next;
    if (allocation->next) {
        allocation->next->previous = allocation->previous;
    }
    context->allocated_bytes -= allocation->bytes;
    free(allocation->block);
}
