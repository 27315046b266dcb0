/* What follows the reading of any table: its missing values, and the line that describes it. */
#include "core/context.h"
#include "io/file.h"
#include "io/tables/readers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 8, LINE_SIZE = 2000 };

const char *extend_list(AdabcoContext *context, const char *list, const char *name) {
    if (!list || !name) {
        return name ? context_format(context, "%.80s", name) : list;
    }
    size_t count = 1;
    const size_t length = strlen(name);
    for (const char *at = list;; at += 2, count++) {
        if (strncmp(at, name, length) == 0 && (at[length] == ',' || at[length] == '\0')) {
            return list;
        }
        if (!(at = strstr(at, ", "))) {
            break;
        }
    }
    return count > MOST_LISTED
               ? list
               : context_format(context, "%s, %.80s", list, count == MOST_LISTED ? "..." : name);
}

const char *column_name(AdabcoContext *context, const Columns *columns, size_t column) {
    return columns->names && *columns->names[column]
               ? columns->names[column]
               : context_format(context, "column %zu", column + 1);
}

void name_columns(AdabcoContext *context, const Columns *columns, Reading *reading) {
    for (size_t j = 0; j < columns->count; j++) {
        if (columns->roles[j] == ROLE_UNUSED) {
            reading->left_out =
                extend_list(context, reading->left_out, column_name(context, columns, j));
        } else if (columns->roles[j] == ROLE_LABEL) {
            reading->label = column_name(context, columns, j);
        }
    }
}

static size_t count_missing(const AdabcoData *data, size_t row, size_t *first) {
    size_t count = data->labels && !isfinite(data->labels[row]);
    *first = SIZE_MAX;
    for (size_t k = data->columns; k-- > 0;) {
        if (!isfinite(data->values[row * data->columns + k])) {
            *first = k;
            count++;
        }
    }
    return count;
}

static AdabcoStatus reject_missing(AdabcoContext *context, const AdabcoDataSource *source,
                                   const Reading *reading, const AdabcoData *data, size_t row,
                                   size_t column) {
    const char *advice = source->prices ? "loss.missing: skip-rows leaves out such dates, and "
                                          "drop-assets such assets"
                                        : "loss.missing: skip-rows leaves out such rows";
    if (data->tidy) {
        return adabco_reject(context, "%s: the value of %.60s is missing for %.60s; %s", data->file,
                             data->names[column], reading->dates[row], advice);
    }
    return adabco_data_reject(context, data, row, column, "the %s is missing; %s",
                              column == SIZE_MAX ? "label" : "value", advice);
}

/* Dropping assets skips only the rows that have no value at all, such as holidays. */
static AdabcoStatus skip_rows(AdabcoContext *context, const AdabcoDataSource *source,
                              const Reading *reading, AdabcoData *data) {
    size_t kept = 0;
    for (size_t i = 0; i < data->rows; i++) {
        size_t column = 0;
        const size_t missing = count_missing(data, i, &column);
        if (missing > 0 && source->missing == ADABCO_MISSING_REFUSE) {
            return reject_missing(context, source, reading, data, i, column);
        }
        if (missing >= (source->missing == ADABCO_MISSING_SKIP_ROWS ? 1 : data->columns)) {
            continue;
        }
        if (kept < i) {
            memcpy(data->values + kept * data->columns, data->values + i * data->columns,
                   data->columns * sizeof(double));
            if (data->labels) {
                data->labels[kept] = data->labels[i];
            }
            if (data->lines) {
                data->lines[kept] = data->lines[i];
            }
            if (reading->dates) {
                reading->dates[kept] = reading->dates[i];
            }
        }
        kept++;
    }
    data->rows = kept;
    return kept ? ADABCO_OK
                : adabco_reject(context, "%s: every row has a missing value", data->file);
}

static const char *value_name(AdabcoContext *context, const AdabcoData *data, size_t k) {
    return data->names && *data->names[k]
               ? data->names[k]
               : context_format(context, "column %zu", (data->places ? data->places[k] : k) + 1);
}

static AdabcoStatus drop_assets(AdabcoContext *context, AdabcoData *data, const char **dropped) {
    const size_t width = data->columns;
    size_t kept = 0, *sources = adabco_allocate(context, width, sizeof *sources);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < width; k++) {
        size_t row = 0;
        while (row < data->rows && isfinite(data->values[row * width + k])) {
            row++;
        }
        if (row < data->rows) {
            *dropped = extend_list(context, *dropped, value_name(context, data, k));
            continue;
        }
        if (data->names) {
            data->names[kept] = data->names[k];
        }
        if (data->places) {
            data->places[kept] = data->places[k];
        }
        sources[kept++] = k;
    }
    for (size_t k = 0; k < data->rows * kept; k++) {
        data->values[k] = data->values[k / kept * width + sources[k % kept]];
    }
    data->columns = kept;
    return kept ? ADABCO_OK
                : adabco_reject(context, "%s: every asset has a missing value", data->file);
}

static void add(FILE *line, const char *before, const char *text, const char *after) {
    if (text) {
        fprintf(line, "%s%.700s%s", before, text, after);
    }
}

static void describe(AdabcoContext *context, const AdabcoDataSource *source, const Reading *reading,
                     const AdabcoData *data, FILE *line) {
    const char *names = NULL;
    for (size_t k = 0; data->names && k < data->columns && k <= MOST_LISTED; k++) {
        names = extend_list(context, names, value_name(context, data, k));
    }
    add(line, "", file_name(data->file), "");
    add(line, ", dataset ", data->dataset, "");
    add(line, ", table ", reading->title, "");
    fprintf(line, ": %zu %s%s", data->columns,
            source->prices     ? "asset"
            : source->labelled ? "feature"
                               : "column",
            data->columns == 1 ? "" : "s");
    add(line, " (", names, ")");
    add(line, " from ", reading->price, "");
    add(line, ", label ", data->starts ? "first on each line" : reading->label, "");
    add(line, " (", reading->classes[1], " is +1, ");
    add(line, "", reading->classes[0], " is -1)");
    fprintf(line, ", %zu row%s", data->rows, data->rows == 1 ? "" : "s");
    if (reading->dates) {
        add(line, " from ", reading->dates[0], "");
        add(line, " to ", reading->dates[data->rows - 1], "");
    } else if (source->prices) {
        fputs(" without dates to check their order by", line);
    }
    add(line, "; left out ", reading->left_out, "");
}

AdabcoStatus finish_table(AdabcoContext *context, const AdabcoDataSource *source,
                          const Reading *reading, AdabcoData *data) {
    const size_t rows = data->rows, columns = data->columns;
    const char *dropped = NULL;
    if (source->missing == ADABCO_MISSING_DROP_ASSETS && !source->prices) {
        return adabco_reject(context, "loss.missing: drop-assets is for portfolios; use skip-rows, "
                                      "or leave columns out with loss.ignore");
    }
    ADABCO_TRY(data->starts ? ADABCO_OK : skip_rows(context, source, reading, data));
    if (source->missing == ADABCO_MISSING_DROP_ASSETS) {
        ADABCO_TRY(drop_assets(context, data, &dropped));
    }
    char *summary = adabco_allocate(context, LINE_SIZE, 1);
    FILE *line = summary ? fmemopen(summary, LINE_SIZE - 1, "w") : NULL;
    if (!line) {
        return adabco_fail(context, "out of memory");
    }
    describe(context, source, reading, data, line);
    if (data->rows < rows) {
        fprintf(line, "; skipped %zu of %zu rows for missing values", rows - data->rows, rows);
    }
    if (dropped) {
        fprintf(line, "; dropped %zu of %zu assets for missing values (%s)",
                columns - data->columns, columns, dropped);
    }
    fclose(line);
    for (char *at = summary; (at = strpbrk(at, "\r\n"));) {
        *at = ' ';
    }
    data->summary = summary;
    return adabco_allocated(context);
}
