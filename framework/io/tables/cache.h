/* The text tables that a job has parsed. Every run reads its loss's file twice, once to be checked
 * and once to be played, and parsing may take longer than its rounds. */
#ifndef IO_TABLES_CACHE_H
#define IO_TABLES_CACHE_H

#include <adabco/data.h>

typedef struct AdabcoDataCache {
    AdabcoContext memory; /* its owner opens and closes this */
    struct CachedTable *tables;
    double bytes;
} DataCache;

/* Stands for the file's present contents and the way to read them. 0 if it is not to be cached. */
uint64_t data_cache_key(AdabcoContext *context, const AdabcoDataSource *source);

/* Both copy the table, since a loss may change its own. The first leaves data->rows 0 if the
 * context's cache lacks it, and the second does nothing once that is full. */
AdabcoStatus data_cache_find(AdabcoContext *context, uint64_t key, AdabcoData *data);
void data_cache_add(const AdabcoContext *context, uint64_t key, const AdabcoData *data);

#endif
