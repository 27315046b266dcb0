#include "core/context.h"
#include "core/nearest.h"
#include "core/number.h"
#include "io/file.h"
#include "io/hdf5_input.h"
#include "io/tables/cache.h"
#include "io/tables/readers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool take_line(Span *rest, Span *line) {
    const char *at = rest->start;
    if (at == rest->end) {
        return false;
    }
    while (at < rest->end && *at != '\n' && *at != '\r') {
        at++;
    }
    *line = (Span){rest->start, at};
    at += at + 1 < rest->end && at[0] == '\r' && at[1] == '\n';
    rest->start = at + (at < rest->end);
    return true;
}

size_t most_lines(Span text) {
    size_t count = 1;
    for (const char *at = text.start; at < text.end; at++) {
        count += (size_t)(*at == '\n') + (size_t)(*at == '\r');
    }
    return count;
}

size_t column_with(const Columns *columns, Role role) {
    for (size_t j = 0; j < columns->count; j++) {
        if (columns->roles[j] == role) {
            return j;
        }
    }
    return SIZE_MAX;
}

AdabcoStatus assign_column(AdabcoContext *context, const AdabcoDataSource *source, const char *key,
                           const char *word, Role role, Columns *columns) {
    const char *const *names = columns->names;
    const size_t count = columns->count;
    size_t matches = 0;
    for (int exact = 1; names && exact >= 0 && matches == 0; exact--) {
        for (size_t j = 0; j < count; j++) {
            if ((exact ? strcmp(names[j], word) : strcasecmp(names[j], word)) == 0) {
                columns->roles[j] = role;
                matches++;
            }
        }
    }
    if (matches > 1 && role != ROLE_UNUSED) {
        return adabco_reject(context, "%s has %zu columns named '%s'; give a number in loss.%s",
                             source->file, matches, word, key);
    }
    uint64_t number = 0;
    if (matches == 0 && number_read_count(word, &number) && number >= 1 && number <= count) {
        columns->roles[number - 1] = role;
    } else if (matches == 0) {
        Nearest nearest = {.word = word};
        for (size_t j = 0; names && j < count; j++) {
            nearest_offer(&nearest, names[j]);
        }
        return adabco_reject(context, "loss.%s: '%s' is none of the %zu columns of %s; %s", key,
                             word, count, source->file,
                             names ? nearest_advice(&nearest) : "they are numbered from 1");
    }
    return ADABCO_OK;
}

AdabcoStatus ignore_columns(AdabcoContext *context, const AdabcoDataSource *source,
                            Columns *columns) {
    for (size_t k = 0; k < source->ignore.count; k++) {
        const char *word = source->ignore.words[k];
        if (strcmp(word, "none") != 0) {
            ADABCO_TRY(assign_column(context, source, "ignore", word, ROLE_UNUSED, columns));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus allocate_table(AdabcoContext *context, size_t rows, const Columns *columns,
                            AdabcoData *data) {
    const bool labelled = column_with(columns, ROLE_LABEL) != SIZE_MAX;
    data->rows = rows;
    data->places = adabco_allocate(context, columns->count, sizeof *data->places);
    data->names = columns->names ? adabco_allocate(context, columns->count, sizeof(char *)) : NULL;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < columns->count; j++) {
        if (columns->roles[j] == ROLE_VALUE && data->names) {
            data->names[data->columns] = context_format(context, "%s", columns->names[j]);
        }
        data->places[data->columns] = j;
        data->columns += columns->roles[j] == ROLE_VALUE;
    }
    if (data->columns == 0) {
        return adabco_reject(context, "%s has no column of numbers%s", data->file,
                             labelled ? " beside the label" : "");
    }
    data->values = adabco_allocate(context, rows, data->columns * sizeof(double));
    data->labels = labelled ? adabco_doubles(context, rows) : NULL;
    return adabco_allocated(context);
}

/* A key that the format has no use for would otherwise pass unnoticed. */
static AdabcoStatus check_text_keys(AdabcoContext *context, const AdabcoDataSource *source) {
    const char *key = source->table   ? "table"
                      : source->date  ? "date"
                      : source->asset ? "asset"
                      : source->price ? "price"
                                      : NULL;
    return key ? adabco_reject(context, "loss.%s applies to CSV files, and %s is not one", key,
                               source->file)
               : ADABCO_OK;
}

AdabcoStatus adabco_data_parse(AdabcoContext *context, const AdabcoDataSource *source,
                               const char *text, size_t length, AdabcoData *data) {
    *data = (AdabcoData){.file = source->file};
    if (memchr(text, '\0', length)) {
        return adabco_reject(context, "%s is not UTF-8 text; save it as that", source->file);
    }
    if (source->dataset) {
        return adabco_reject(context, "loss.dataset applies to HDF5 files, and %s is text",
                             source->file);
    }
    const Span span = {text + byte_order_mark(text, length), text + length};
    const bool sparse = source->format == ADABCO_FORMAT_AUTO
                            ? source->labelled && looks_like_libsvm(span)
                            : source->format == ADABCO_FORMAT_LIBSVM;
    if (sparse && !source->labelled) {
        return adabco_reject(context, "loss.format: this loss reads CSV or HDF5, not LIBSVM");
    }
    ADABCO_TRY(sparse ? check_text_keys(context, source) : ADABCO_OK);
    return sparse ? read_libsvm(context, source, span, data)
                  : read_csv(context, source, span, data);
}

AdabcoStatus adabco_data_read(AdabcoContext *context, const AdabcoDataSource *source,
                              AdabcoData *data) {
    if (!source->file) {
        return adabco_reject(context, "loss.file is missing: this loss reads its data from a file");
    }
    if (source->format == ADABCO_FORMAT_AUTO ? input_is_hdf5(source->file)
                                             : source->format == ADABCO_FORMAT_HDF5) {
        *data = (AdabcoData){.file = source->file};
        ADABCO_TRY(check_text_keys(context, source));
        return read_hdf5(context, source, data);
    }
    const uint64_t key = data_cache_key(context, source);
    ADABCO_TRY(data_cache_find(context, key, data));
    if (data->rows > 0) {
        return ADABCO_OK;
    }
    char *text = NULL;
    size_t length = 0;
    ADABCO_TRY(file_load_text(context, "loss.file", source->file, &text, &length));
    const AdabcoStatus status = adabco_data_parse(context, source, text, length, data);
    adabco_release(context, text);
    if (status == ADABCO_OK) {
        data_cache_add(context, key, data);
    }
    return status;
}

AdabcoStatus adabco_data_reject(AdabcoContext *context, const AdabcoData *data, size_t row,
                                size_t column, const char *format, ...) {
    char cause[ADABCO_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char line[32] = "";
    char place[128] = "";
    if (data->lines) {
        snprintf(line, sizeof line, ", line %zu", data->lines[row]);
    }
    if (column != SIZE_MAX) {
        const char *name = data->names ? data->names[column] : "";
        snprintf(place, sizeof place, *name ? ", column %zu (%.60s)" : ", column %zu%s",
                 (data->places ? data->places[column] : column) + 1, name);
    }
    return adabco_reject(context, "%s%s, data row %zu%s: %s", data->file, line, row + 1, place,
                         cause);
}
