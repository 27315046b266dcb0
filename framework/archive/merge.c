#include "archive/merge.h"

#include "archive/assemble.h"
#include "archive/inputs.h"
#include "archive/lock.h"
#include "archive/pool.h"
#include "archive/read_lines.h"
#include "archive/trust.h"
#include "io/hdf5_input.h"
#include "io/output.h"
#include "job/job.h"
#include "job/union.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint64_t position; /* in the joined sweep */
    const ArchiveConfiguration *configuration;
} Member;

typedef struct {
    AdabcoContext *context;
    Archive **archives;
    size_t archive_count;
    bool own; /* the user has made all that run anything */
    Entries inputs;
    ArchiveConfiguration *configurations; /* of all archives */
    size_t count;
    JobUnion joined;
    Assembly assembly;
} Merge;

/* Shards may have read copies of a file. Then all are given the path of the first. */
static AdabcoStatus adopt_inputs(Merge *merge, Archive *archive) {
    AdabcoContext *context = merge->context;
    const Entries earlier = merge->inputs;
    Entries own, moves = {0}, added = {0};
    ADABCO_TRY(inputs_read(context, archive_header(archive)->inputs, &own));
    for (const Entry *input = own.items; input < own.items + own.count; input++) {
        const char *hash = entries_find(&earlier, input->name),
                   *copy = entries_find_value(&earlier, input->value);
        if (hash && strcmp(hash, input->value) != 0) {
            return adabco_reject(context,
                                 "cannot pool the runs of %s with those before it: their inputs "
                                 "differ: %s has other contents",
                                 archive_path(archive), input->name);
        }
        const bool moved = !hash && copy && strstr(archive_header(archive)->job, input->name);
        ADABCO_TRY(entries_put(context, moved ? &moves : &added, input->name,
                               moved ? copy : input->value));
    }
    for (size_t i = 0; i < added.count; i++) {
        ADABCO_TRY(entries_put(context, &merge->inputs, added.items[i].name, added.items[i].value));
    }
    return archive_move(context, archive, &moves);
}

static AdabcoStatus open_shards(Merge *merge, const AdabcoWords *paths) {
    AdabcoContext *context = merge->context;
    merge->archives = adabco_allocate(context, paths->count, sizeof(Archive *));
    ADABCO_TRY(adabco_allocated(context));
    size_t most = 0;
    for (size_t i = 0; i < paths->count; i++) {
        bool safe = false;
        ADABCO_TRY(
            archive_open(context, paths->words[i], &merge->archives[merge->archive_count++]));
        ADABCO_TRY(trust_is_safe(context, archive_header(merge->archives[i]), &safe));
        ADABCO_TRY(adopt_inputs(merge, merge->archives[i]));
        merge->own &= safe;
        most += archive_configuration_count(merge->archives[i]);
    }
    merge->configurations = adabco_allocate(context, most, sizeof *merge->configurations);
    JobPart *parts = adabco_allocate(context, paths->count, sizeof *parts);
    size_t *pools = adabco_allocate(context, most, sizeof *pools), pool_count = 0;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < paths->count; i++) {
        ArchiveConfiguration *first = &merge->configurations[merge->count];
        ADABCO_TRY(archive_configurations(context, merge->archives[i], first));
        ADABCO_TRY(archive_job_part(context, first, &parts[i]));
        merge->count += archive_configuration_count(merge->archives[i]);
    }
    ADABCO_TRY(pool_configurations(context, merge->configurations, most, pools, &pool_count));
    ADABCO_TRY(pool_check_modules(context, merge->configurations, most));
    return job_union(context, parts, paths->count, true, &merge->joined);
}

static int compare_members(const void *first, const void *second) {
    const Member *a = first, *b = second;
    if (a->position != b->position) {
        return a->position < b->position ? -1 : 1;
    }
    const uint64_t ours = a->configuration->shape.replicate,
                   theirs = b->configuration->shape.replicate;
    return (ours > theirs) - (ours < theirs);
}

static AdabcoStatus refuse_gap(const Merge *merge, const ArchiveConfiguration *configuration,
                               uint64_t replicate) {
    AdabcoContext *context = merge->context;
    const Entries *given = &configuration->given;
    Entries named = {0};
    for (const Entry *key = given->items; key < given->items + given->count; key++) {
        if (!key_is_bookkeeping(key->name)) {
            ADABCO_TRY(entries_put(context, &named, key->name, key->value));
        }
    }
    const char *keys = entries_text(context, named.items, named.count);
    ADABCO_TRY(adabco_allocated(context));
    return adabco_reject(context,
                         "no shard has replicate %" PRIu64
                         " of %s's configuration %.600s; a shard is missing, or is of another job",
                         replicate, archive_path(configuration->archive), keys);
}

/* Sorted, the members of each configuration must follow one another without a gap. */
static AdabcoStatus order_runs(Merge *merge, const Member *members, RunOrigin *origins,
                               uint64_t *positions) {
    const uint64_t first = merge->joined.first_replicate, end = first + merge->joined.replicates;
    uint64_t next = first;
    for (size_t i = 0; i < merge->count; i++) {
        const ArchiveConfiguration *configuration = members[i].configuration;
        if (next == first) {
            *positions++ = members[i].position;
        } else {
            ADABCO_TRY(pool_check(merge->context, members[i - 1].configuration, configuration));
        }
        if (configuration->shape.replicate != next) {
            return refuse_gap(merge, configuration, next);
        }
        const uint64_t replicates = archive_header(configuration->archive)->replicates;
        for (uint64_t k = 0; k < replicates; k++, next++) {
            *origins++ = (RunOrigin){configuration->archive, configuration->index * replicates + k};
        }
        if (i + 1 == merge->count || members[i + 1].position != members[i].position) {
            if (next != end) {
                return refuse_gap(merge, configuration, next);
            }
            next = first;
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus place_runs(Merge *merge) {
    AdabcoContext *context = merge->context;
    Member *members = adabco_allocate(context, merge->count, sizeof *members);
    ADABCO_TRY(adabco_allocated(context));
    uint64_t runs = 0;
    for (size_t i = 0, part = 0; i < merge->count; i++) {
        const ArchiveConfiguration *configuration = &merge->configurations[i];
        const ArchiveHeader *header = archive_header(configuration->archive);
        part += configuration->archive != merge->archives[part];
        members[i] = (Member){
            job_union_position(&merge->joined, part, header->positions[configuration->index]),
            configuration};
        runs += header->replicates;
    }
    if (runs > JOB_MOST_RUNS) {
        return adabco_reject(context, "the shards have %" PRIu64 " runs, and the limit is %d", runs,
                             JOB_MOST_RUNS);
    }
    qsort(members, merge->count, sizeof *members, compare_members);
    RunOrigin *origins = adabco_allocate(context, runs, sizeof *origins);
    uint64_t *positions = adabco_allocate(context, merge->count, sizeof *positions);
    merge->assembly = (Assembly){.header = *archive_header(merge->archives[0]),
                                 .origins = origins,
                                 .jobs = adabco_allocate(context, runs, sizeof(char *)),
                                 .places = adabco_allocate(context, runs, sizeof(RunPlace)),
                                 .statuses = adabco_allocate(context, runs, sizeof(RunStatus))};
    merge->assembly.header.runs = runs;
    merge->assembly.header.positions = positions;
    ADABCO_TRY(adabco_allocated(context));
    return order_runs(merge, members, origins, positions);
}

static AdabcoStatus describe(Merge *merge, const char *command_line) {
    AdabcoContext *context = merge->context;
    ArchiveHeader *header = &merge->assembly.header;
    header->command_line = command_line;
    header->job = merge->joined.job;
    header->swept_keys = merge->joined.keys;
    header->replicates = merge->joined.replicates;
    header->replaces = 0;
    header->read = header->skipped = NULL;
    for (size_t i = 0; i < merge->archive_count; i++) {
        const ArchiveHeader *shard = archive_header(merge->archives[i]);
        ADABCO_TRY(read_lines_join(context, &header->read, shard->read));
        ADABCO_TRY(read_lines_join(context, &header->skipped, shard->skipped));
    }
    return inputs_write(context, &merge->inputs, &header->inputs);
}

/* The job file and the files of its programs may have moved, so only HDF5 is ever replaced. */
static AdabcoStatus check_output(const Merge *merge, const char *path, bool force) {
    if (access(path, F_OK) != 0) {
        return ADABCO_OK;
    }
    for (const Entry *input = merge->inputs.items;
         input < merge->inputs.items + merge->inputs.count; input++) {
        if (same_file(path, input->name) || input_matches(path, input->value)) {
            return adabco_reject(merge->context,
                                 "%s is one of the job's inputs; choose another output", path);
        }
    }
    if (!input_is_hdf5(path)) {
        return adabco_reject(merge->context, "%s exists and is no archive; choose another output",
                             path);
    }
    return force ? ADABCO_OK
                 : adabco_reject(merge->context, "%s exists; replace it with --force", path);
}

static AdabcoStatus merge_into(Merge *merge, const AdabcoWords *shards, const char *path,
                               bool force, const char *command_line, ArchiveLock *lock) {
    AdabcoContext *context = merge->context;
    ADABCO_TRY(output_check(context, path, shards));
    ADABCO_TRY(lock_acquire(context, path, lock));
    ADABCO_TRY(open_shards(merge, shards));
    ADABCO_TRY(check_output(merge, path, force));
    ADABCO_TRY(place_runs(merge));
    ADABCO_TRY(describe(merge, command_line));
    if (merge->own) {
        trust_record(context, &merge->assembly.header); /* without it, --trust is asked for */
    }
    return assemble(context, lock->name.archive, 0, &merge->assembly);
}

AdabcoStatus archive_merge(AdabcoContext *context, const AdabcoWords *shards, const char *path,
                           bool force, const char *command_line, MergedRuns *merged) {
    AdabcoContext scratch = context_scratch(context);
    Merge merge = {.context = &scratch, .own = true};
    ArchiveLock lock = {.descriptor = -1};
    const AdabcoStatus status = merge_into(&merge, shards, path, force, command_line, &lock);
    *merged = (MergedRuns){merge.assembly.header.runs, merge.joined.first_replicate,
                           merge.joined.replicates};
    for (size_t i = 0; i < merge.archive_count; i++) {
        archive_close(merge.archives[i]);
    }
    lock_release(&lock);
    return context_finish(&scratch, context, status);
}
