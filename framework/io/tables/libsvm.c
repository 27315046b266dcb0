/* Lines of `label index:value ...`, as LIBSVM, SVMlight and scikit-learn write them. */
#include "io/tables/cell.h"

#include <string.h>

enum { MOST_COLUMNS = 100000000, JUDGED_LINES = 1000 };

static bool take_word(Span *line, Span *word) {
    const char *at = line->start;
    while (at < line->end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    word->start = at;
    while (at < line->end && *at != ' ' && *at != '\t' && *at != '#') {
        at++;
    }
    word->end = line->start = at;
    return word->start < word->end;
}

/* Commas are no thousands here: they would come from a decimal comma or from several labels. */
static bool plain_number(Span word, double *number) {
    return !memchr(word.start, ',', (size_t)(word.end - word.start)) &&
           cell_number(word, '.', number);
}

static bool is_query(Span word) {
    return word.end - word.start > 4 && memcmp(word.start, "qid:", 4) == 0;
}

/* Takes `index:` off the front of a word. An index past the limit stays past it. */
static bool take_index(Span *word, size_t *index) {
    const char *at = word->start;
    for (*index = 0; at < word->end && *at >= '0' && *at <= '9'; at++) {
        *index = *index > MOST_COLUMNS ? *index : 10 * *index + (size_t)(*at - '0');
    }
    const bool found = at > word->start && at < word->end && *at == ':';
    word->start = found ? at + 1 : word->start;
    return found;
}

bool looks_like_libsvm(Span text) {
    Span line;
    for (int i = 0; i < JUDGED_LINES && take_line(&text, &line); i++) {
        Span label;
        Span word;
        double number = 0;
        size_t index = 0;
        if (take_word(&line, &label) && take_word(&line, &word) && plain_number(label, &number)) {
            return is_query(word) || take_index(&word, &index);
        }
    }
    return false;
}

static AdabcoStatus reject_word(AdabcoContext *context, const AdabcoData *data, Span word,
                                const char *cause) {
    const int length = word.end - word.start < 40 ? (int)(word.end - word.start) : 40;
    return adabco_data_reject(context, data, data->rows, SIZE_MAX, "'%.*s' %s", length, word.start,
                              cause);
}

static AdabcoStatus read_entries(AdabcoContext *context, Span line, AdabcoData *data) {
    const size_t start = data->starts[data->rows];
    size_t next = start;
    for (Span word; take_word(&line, &word);) {
        Span value = word;
        size_t index = 0;
        if (is_query(word)) {
            continue;
        }
        if (!take_index(&value, &index) || !plain_number(value, &data->values[next])) {
            return reject_word(context, data, word, "is not index:number");
        }
        if (index > MOST_COLUMNS) {
            return reject_word(context, data, word, "has an index above the limit, 100000000");
        }
        if (next > start && index <= data->indices[next - 1]) {
            return reject_word(context, data, word, "is out of order: indices must increase");
        }
        data->indices[next++] = (uint32_t)index;
    }
    data->starts[++data->rows] = next;
    return ADABCO_OK;
}

/* Indices count from 1, unless the file has a 0. */
static void count_columns(AdabcoData *data) {
    const size_t entries = data->starts[data->rows];
    uint32_t base = 1;
    for (size_t k = 0; k < entries; k++) {
        base = data->indices[k] == 0 ? 0 : base;
    }
    for (size_t k = 0; k < entries; k++) {
        data->indices[k] -= base;
        data->columns = data->indices[k] < data->columns ? data->columns : data->indices[k] + 1;
    }
}

AdabcoStatus read_libsvm(AdabcoContext *context, const AdabcoDataSource *source, Span text,
                         AdabcoData *data) {
    if (source->label || source->ignore.count) {
        return adabco_reject(context, "loss.%s does not apply to %s, a LIBSVM file",
                             source->label ? "label" : "ignore", source->file);
    }
    size_t colons = 0;
    for (const char *at = text.start; at < text.end; at++) {
        colons += *at == ':';
    }
    const size_t lines = most_lines(text);
    data->values = adabco_doubles(context, colons);
    data->indices = adabco_allocate(context, colons, sizeof *data->indices);
    data->labels = adabco_doubles(context, lines);
    data->starts = adabco_allocate(context, lines + 1, sizeof *data->starts);
    data->lines = adabco_allocate(context, lines, sizeof *data->lines);
    ADABCO_TRY(adabco_allocated(context));
    Span line;
    Span label;
    for (size_t number = 1; take_line(&text, &line); number++) {
        if (!take_word(&line, &label)) {
            continue;
        }
        data->lines[data->rows] = number;
        if (!plain_number(label, &data->labels[data->rows])) {
            return reject_word(context, data, label, "is not a number, as a label must be");
        }
        ADABCO_TRY(read_entries(context, line, data));
    }
    count_columns(data);
    return data->columns ? finish_table(context, source, &(Reading){0}, data)
                         : adabco_reject(context, "%s has no features", source->file);
}
