#include "io/tables/cache.h"

#include "core/context.h"
#include "core/hash.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Of a file, and of all the tables. */
static const double MOST_BYTES = 256e6;

typedef struct CachedTable {
    struct CachedTable *next;
    uint64_t key;
    AdabcoData data;
} CachedTable;

static uint64_t mix(AdabcoContext *context, uint64_t key, const char *text) {
    const char *both =
        context_format(context, "%" PRIu64 "%c%s", key, text ? ' ' : '-', text ? text : "");
    return both ? hash_text(both) : 0;
}

/* It must cover every field of the source. */
uint64_t data_cache_key(AdabcoContext *context, const AdabcoDataSource *source) {
    struct stat file;
    if (!context->data_cache || stat(source->file, &file) != 0 || !S_ISREG(file.st_mode) ||
        (double)file.st_size > MOST_BYTES) {
        return 0;
    }
    AdabcoContext scratch = context_scratch(context);
    uint64_t key = 0;
    const bool read = hash_file(&scratch, source->file, &key) == ADABCO_OK;
    const char *texts[] = {source->file,
                           source->label,
                           source->dataset,
                           source->date,
                           source->asset,
                           source->price,
                           context_format(&scratch, "%d %d %d %d %" PRIu64 " %d %d %d %d %d",
                                          source->format, source->header, source->decimal,
                                          source->labelled, source->table, source->missing,
                                          source->two_classes, source->prices, source->ratios,
                                          source->percent)};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        key = mix(&scratch, key, texts[k]);
    }
    for (size_t k = 0; k < source->ignore.count; k++) {
        key = mix(&scratch, key, source->ignore.words[k]);
    }
    key = read && !scratch.out_of_memory ? key : 0;
    context_close(&scratch);
    return key;
}

static size_t count_entries(const AdabcoData *data) {
    return data->starts ? data->starts[data->rows] : data->rows * data->columns;
}

static void *copy_of(AdabcoContext *context, const void *array, size_t count, size_t size) {
    void *copy = array ? adabco_allocate(context, count, size) : NULL;
    return copy ? memcpy(copy, array, count * size) : NULL;
}

static const char *copy_text(AdabcoContext *context, const char *text) {
    return copy_of(context, text, text ? strlen(text) + 1 : 0, 1);
}

static AdabcoStatus copy_table(AdabcoContext *context, const AdabcoData *from, AdabcoData *to) {
    *to = *from;
    to->file = copy_text(context, from->file);
    to->summary = copy_text(context, from->summary);
    to->values = copy_of(context, from->values, count_entries(from), sizeof *to->values);
    to->labels = copy_of(context, from->labels, from->rows, sizeof *to->labels);
    to->starts = copy_of(context, from->starts, from->rows + 1, sizeof *to->starts);
    to->indices = copy_of(context, from->indices, count_entries(from), sizeof *to->indices);
    to->lines = copy_of(context, from->lines, from->rows, sizeof *to->lines);
    to->places = copy_of(context, from->places, from->columns, sizeof *to->places);
    to->names = copy_of(context, from->names, from->columns, sizeof *to->names);
    for (size_t k = 0; to->names && k < from->columns; k++) {
        to->names[k] = copy_text(context, from->names[k]);
    }
    return adabco_allocated(context);
}

AdabcoStatus data_cache_find(AdabcoContext *context, uint64_t key, AdabcoData *data) {
    const CachedTable *table = key ? context->data_cache->tables : NULL;
    while (table && table->key != key) {
        table = table->next;
    }
    *data = (AdabcoData){0};
    return table ? copy_table(context, &table->data, data) : ADABCO_OK;
}

void data_cache_add(const AdabcoContext *context, uint64_t key, const AdabcoData *data) {
    DataCache *cache = context->data_cache;
    const double bytes = 12 * (double)count_entries(data) + 24 * (double)data->rows;
    if (!key || cache->bytes + bytes > fmin(MOST_BYTES, context_memory_limit(context) / 20)) {
        return;
    }
    cache->bytes += bytes;
    CachedTable *table = adabco_allocate(&cache->memory, 1, sizeof *table);
    if (table && copy_table(&cache->memory, data, &table->data) == ADABCO_OK) {
        table->key = key;
        table->next = cache->tables;
        cache->tables = table;
    }
}
