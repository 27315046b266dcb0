#include "core/nearest.h"
#include "core/number.h"
#include "io/file.h"
#include "io/hdf5_input.h"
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

AdabcoStatus find_column(AdabcoContext *context, const AdabcoDataSource *source, const char *key,
                         const char *word, const char *const *names, size_t count, size_t *column) {
    size_t matches = 0;
    for (int exact = 1; names && exact >= 0 && matches == 0; exact--) {
        for (size_t j = 0; j < count; j++) {
            if ((exact ? strcmp(names[j], word) : strcasecmp(names[j], word)) == 0) {
                *column = j;
                matches++;
            }
        }
    }
    if (matches > 1) {
        return adabco_reject(context, "%s has %zu columns named '%s'; give a number in loss.%s",
                             source->file, matches, word, key);
    }
    uint64_t number = 0;
    if (matches == 0 && number_read_count(word, &number) && number >= 1 && number <= count) {
        *column = number - 1;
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

AdabcoStatus mark_ignored(AdabcoContext *context, const AdabcoDataSource *source,
                          const char *const *names, size_t count, bool *ignored) {
    for (size_t k = 0; k < source->ignore.count; k++) {
        const char *word = source->ignore.words[k];
        size_t column = 0;
        if (strcmp(word, "none") != 0) {
            ADABCO_TRY(find_column(context, source, "ignore", word, names, count, &column));
            ignored[column] = true;
        }
    }
    return ADABCO_OK;
}

AdabcoStatus allocate_table(AdabcoContext *context, size_t rows, size_t count, const bool *ignored,
                            size_t label, AdabcoData *data) {
    data->rows = rows;
    data->places = adabco_allocate(context, count, sizeof *data->places);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < count; j++) {
        if (!ignored[j] && j != label) {
            data->places[data->columns++] = j;
        }
    }
    if (data->columns == 0) {
        return adabco_reject(context, "%s has no column of numbers%s", data->file,
                             label < count ? " beside the label" : "");
    }
    data->values = adabco_allocate(context, rows, data->columns * sizeof(double));
    data->labels = label < count ? adabco_doubles(context, rows) : NULL;
    return adabco_allocated(context);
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
        return read_hdf5(context, source, data);
    }
    char *text = NULL;
    size_t length = 0;
    ADABCO_TRY(file_load_text(context, "loss.file", source->file, &text, &length));
    const AdabcoStatus status = adabco_data_parse(context, source, text, length, data);
    adabco_release(context, text);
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
