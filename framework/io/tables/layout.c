/* A row or column is left out only if it cannot be data. Where it could be, the job must say. */
#include "io/tables/layout.h"

#include "io/tables/cell.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* The search for columns of remarks takes time in the square of the width. */
enum { MOST_REMARKED = 2000 };

typedef struct {
    size_t numbers, words; /* garbled numbers count as numbers */
    const char *first;     /* the first cell that is not empty */
} Census;

static Census take_census(const SheetRow *row) {
    Census census = {0};
    const char *cell = row->cells;
    for (size_t j = 0; j < row->count; j++, cell += strlen(cell) + 1) {
        census.first = census.first || !*cell ? census.first : cell;
        if (cell_is_number(cell)) {
            census.numbers++;
        } else {
            const bool word = !cell_is_missing(cell) && !cell_is_date(cell);
            const bool garbled = word && strpbrk(cell, "0123456789") &&
                                 !cell[strspn(cell, "0123456789eE+-.,;| \t\r\n")] &&
                                 !strchr("eE", *cell);
            census.words += word && !garbled;
            census.numbers += garbled;
        }
    }
    return census;
}

static bool is_comment(const SheetRow *row) {
    return row->cells[0] == '#' && !cell_is_missing(row->cells);
}

/* Whether a row is data, perhaps damaged, in a table whose typical row has `numbers` numbers. */
static bool is_data(const SheetRow *row, size_t numbers, size_t width) {
    if (is_comment(row)) {
        return false;
    }
    const Census census = take_census(row);
    if (census.numbers == 0) {
        return census.words == 0 && (row->count > 1 || width == 1);
    }
    return census.words == 0 || (census.numbers >= numbers && row->count >= width) ||
           cell_is_number(census.first) || cell_is_date(census.first) ||
           cell_is_missing(census.first) || (row->count == width && census.numbers >= census.words);
}

/* Of the last few rows with numbers, the median by their count. NULL if there is none. */
static const SheetRow *typical_row(const Sheet *sheet) {
    enum { JUDGED_ROWS = 5 };
    const SheetRow *sorted[JUDGED_ROWS] = {NULL};
    size_t seen = 0;
    for (size_t i = sheet->count; i-- > 0 && seen < JUDGED_ROWS;) {
        const SheetRow *row = &sheet->rows[i];
        const size_t numbers = is_comment(row) ? 0 : take_census(row).numbers;
        if (numbers == 0) {
            continue;
        }
        size_t place = seen++;
        for (; place > 0 && take_census(sorted[place - 1]).numbers >= numbers; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = row;
    }
    return sorted[seen / 2];
}

static bool names_label(const AdabcoDataSource *source, const SheetRow *row) {
    const char *label = source->label ? source->label : "label";
    const char *cell = row->cells;
    for (size_t j = 0; source->labelled && j < row->count; j++, cell += strlen(cell) + 1) {
        if (!cell_is_number(label) && strcasecmp(cell + (j ? 0 : strspn(cell, "# ")), label) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a row is 0, 1, 2, ... or 1, 2, 3, ..., perhaps after an empty cell. */
static bool counts_up(const SheetRow *row) {
    const bool indented = row->cells[0] == '\0';
    const char *cell = row->cells + indented;
    double expected = *cell == '1';
    for (size_t j = indented; j < row->count; j++, cell += strlen(cell) + 1) {
        double number = 0;
        if (!cell_number(span_of(cell), '.', &number) || number != expected++ ||
            strchr(cell, '.')) {
            return false;
        }
    }
    return row->count >= 3 || (row->count == 2 && indented);
}

static bool is_index_name(const char *name) {
    static const char *const words[] = {"", "date", "dates", "datetime", "timestamp", "unnamed: 0"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        if (strcasecmp(name, words[k]) == 0) {
            return true;
        }
    }
    return false;
}

/* A row that passes for data may be a header with numbers for names, such as stock codes. */
static AdabcoStatus judge_first_row(AdabcoContext *context, const AdabcoDataSource *source,
                                    const SheetRow *row, bool *is_header) {
    *is_header = source->header == ADABCO_HEADER_PRESENT;
    if (source->header != ADABCO_HEADER_AUTO) {
        return ADABCO_OK;
    }
    const char *corner = row->cells;
    const bool counting = counts_up(row);
    *is_header = names_label(source, row) || (is_index_name(corner) && (*corner || counting)) ||
                 (!cell_is_date(corner) && !cell_is_missing(corner) && cell_is_date(row[1].cells));
    if (!*is_header && (counting || (!*corner && cell_is_date(row[1].cells)))) {
        return adabco_reject(context,
                             "%s, line %zu could be a header or data; set loss.header to present "
                             "or absent",
                             source->file, row->line);
    }
    return ADABCO_OK;
}

/* Among the rows above the data: the one that names the label, or else the last of full width. */
static const SheetRow *find_header(const AdabcoDataSource *source, const SheetRow *rows,
                                   size_t count, size_t width, bool delimited) {
    const SheetRow *header = NULL;
    for (size_t i = 0; i < count; i++) {
        if (rows[i].count > 1 && names_label(source, &rows[i])) {
            return &rows[i];
        }
        header = rows[i].count == width ? &rows[i] : header;
    }
    /* A header of another width is kept, so that the mismatch is reported. */
    const SheetRow *last = count > 0 ? &rows[count - 1] : NULL;
    return !header && last && last->count > 1 && !is_comment(last) && delimited ? last : header;
}

static AdabcoStatus find_rows(AdabcoContext *context, const AdabcoDataSource *source, Sheet *sheet,
                              SheetLayout *layout, const SheetRow **header) {
    const SheetRow *typical = typical_row(sheet);
    if (!typical) {
        return adabco_reject(context, "%s has no rows of numbers", source->file);
    }
    const size_t numbers = take_census(typical).numbers;
    const size_t width = layout->width = typical->count;
    SheetRow *rows = sheet->rows;
    size_t first = 0;
    while (!is_data(&rows[first], numbers, width)) {
        first++;
    }
    *header = find_header(source, rows, first, width, sheet->delimiter != ' ');
    if (first + 1 < sheet->count && (!*header || is_comment(*header))) {
        bool is_header = false;
        ADABCO_TRY(judge_first_row(context, source, &rows[first], &is_header));
        *header = is_header ? &rows[first++] : *header;
    }
    *header = source->header == ADABCO_HEADER_ABSENT ? NULL : *header;
    size_t end = sheet->count;
    while (end > first + 1 && width > 1 && rows[end - 1].count < width &&
           !is_data(&rows[end - 1], numbers, width)) {
        end--;
    }
    layout->rows = rows + first;
    for (size_t i = first; i < end; i++) {
        if (!is_comment(&rows[i])) {
            rows[first + layout->count++] = rows[i];
        }
    }
    return layout->count ? ADABCO_OK : adabco_reject(context, "%s has no data", source->file);
}

static AdabcoStatus take_names(AdabcoContext *context, const SheetRow *header,
                               SheetLayout *layout) {
    /* In spaced text, the # of a commented header is a cell of its own. */
    SheetRow named = *header;
    if (strcmp(named.cells, "#") == 0 && named.count == layout->width + 1) {
        named = (SheetRow){named.cells + 2, named.count - 1, named.line};
    }
    layout->width = named.count;
    layout->names = adabco_allocate(context, named.count, sizeof *layout->names);
    ADABCO_TRY(adabco_allocated(context));
    sheet_cells(&named, named.count, layout->names);
    layout->names[0] += strspn(layout->names[0], "# ");
    return ADABCO_OK;
}

/* Marks dates, an unnamed first column under a header, and columns with nothing in them. */
static void find_indices(SheetLayout *layout) {
    sheet_cells(&layout->rows[0], layout->width, layout->cells);
    size_t blank = 0;
    for (size_t j = 0; j < layout->width; j++) {
        const char *name = layout->names ? layout->names[j] : NULL;
        const bool leading = j == blank;
        if (cell_is_date(layout->cells[j]) || (name && *name && is_index_name(name))) {
            layout->ignored[j] = true;
            layout->dates = layout->dates == SIZE_MAX ? j : layout->dates;
        } else if (leading && name && !*name) {
            layout->ignored[j] = true;
            blank += !*layout->cells[j];
        } else if (leading && !name && !*layout->cells[j] && layout->count > 1) {
            size_t filled = 0;
            for (size_t i = 0; i < layout->count; i++) {
                filled += layout->rows[i].cells[j] != '\0';
            }
            layout->ignored[j] = filled == 0;
            blank += filled == 0;
        }
    }
}

/* Words cannot be prices. Beside labels they could be categories, so there they are refused. */
static void find_remarks(const SheetLayout *layout) {
    for (size_t j = 0; j < layout->width; j++) {
        bool words = false;
        bool digits = false;
        for (size_t i = 0; i < layout->count && !digits; i++) {
            sheet_cells(&layout->rows[i], j + 1, layout->cells);
            digits = strpbrk(layout->cells[j], "0123456789");
            words |= !digits && !cell_is_missing(layout->cells[j]);
        }
        layout->ignored[j] |= words && !digits;
    }
}

/* Whether a column counts from 0 or 1, or holds dates as whole numbers: 2024, 20240102, or a
 * spreadsheet's days or a clock's seconds since their epochs. */
static bool is_counter(const SheetLayout *layout, size_t column) {
    double previous = 0;
    double direction = 0;
    for (size_t i = 0; i < layout->count; i++) {
        sheet_cells(&layout->rows[i], column + 1, layout->cells);
        double number = 0;
        if (!cell_number(span_of(layout->cells[column]), '.', &number) || number != floor(number)) {
            return false;
        }
        if (i == 0 && number > 1 && number < 1900) {
            return false;
        }
        const double step = number - previous;
        direction = i == 1 ? copysign(1, step) : direction;
        const double longest = number > 1.9e7 ? INFINITY : number > 2e4 ? 31 : 1;
        if (i > 0 && (step * direction <= 0 || fabs(step) > longest)) {
            return false;
        }
        previous = number;
    }
    return layout->count >= (previous > 2e4 ? 2 : 4);
}

static AdabcoStatus find_columns(AdabcoContext *context, const AdabcoDataSource *source,
                                 const SheetRow *header, SheetLayout *layout) {
    const size_t width = layout->width;
    find_indices(layout);
    if (!source->labelled && layout->names && width <= MOST_REMARKED) {
        find_remarks(layout);
    }
    ADABCO_TRY(mark_ignored(context, source, layout->names, width, layout->ignored));
    if (source->labelled && (source->label || (header && names_label(source, header)))) {
        ADABCO_TRY(find_column(context, source, "label", source->label ? source->label : "label",
                               layout->names, width, &layout->label));
    }
    size_t first = 0;
    while (first < width && layout->ignored[first]) {
        first++;
    }
    const bool undated = layout->dates == SIZE_MAX && source->ignore.count == 0;
    if (undated && first + 1 < width && first != layout->label && is_counter(layout, first)) {
        return adabco_reject(context,
                             "%s: column %zu could hold row numbers or dates rather than data; "
                             "set loss.ignore to %zu, or to none",
                             source->file, first + 1, first + 1);
    }
    if (source->labelled && layout->label == SIZE_MAX) {
        layout->label = first;
    }
    return ADABCO_OK;
}

AdabcoStatus sheet_layout(AdabcoContext *context, const AdabcoDataSource *source, Sheet *sheet,
                          SheetLayout *layout) {
    *layout = (SheetLayout){.label = SIZE_MAX, .dates = SIZE_MAX};
    const SheetRow *header = NULL;
    ADABCO_TRY(find_rows(context, source, sheet, layout, &header));
    if (header) {
        ADABCO_TRY(take_names(context, header, layout));
    } else if (layout->rows[0].count > layout->width) {
        layout->width = layout->rows[0].count;
    }
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->rows[i].count > layout->width) {
            return adabco_reject(context, "%s, line %zu has %zu columns, but %s %zu", source->file,
                                 layout->rows[i].line, layout->rows[i].count,
                                 header ? "the header has" : "other rows have", layout->width);
        }
    }
    layout->ignored = adabco_allocate(context, layout->width, sizeof *layout->ignored);
    layout->cells = adabco_allocate(context, layout->width, sizeof *layout->cells);
    ADABCO_TRY(adabco_allocated(context));
    return find_columns(context, source, header, layout);
}
