/* Which rows are data. One is left out only if it cannot be; where it could be, the job must say.
 */
#include "core/context.h"
#include "io/tables/sheet.h"

#include <string.h>
#include <strings.h>

typedef struct {
    size_t numbers, words, width; /* garbled numbers count as numbers */
    size_t date;                  /* the first such column, plus 1 */
    bool leads;                   /* the first cell that is not empty is no word */
} Census;

static bool is_comment(const SheetRow *row) {
    return row->cells[0][0] == '#' && !cell_is_missing(row->cells[0]);
}

static Census take_census(const SheetRow *row) {
    Census census = {.width = row->count};
    for (size_t j = is_comment(row) ? 0 : row->count; j-- > 0;) {
        const char *cell = row->cells[j];
        const bool plain = cell_is_number(cell), date = !plain && cell_is_date(cell);
        const bool other = !plain && !date && !cell_is_missing(cell);
        const bool garbled = other && strpbrk(cell, "0123456789") && !strchr("eE", *cell) &&
                             !cell[strspn(cell, "0123456789eE+-.,;|$%() \t\r\n")];
        census.numbers += plain || garbled;
        census.words += other && !garbled;
        census.date = date ? j + 1 : census.date;
        census.leads = *cell ? !other : census.leads;
    }
    return census;
}

static bool is_heading(const SheetRow *row) {
    return cell_is(row->cells[0], "@(date?(s|time)|timestamp|ticker|symbol?(s)|unnamed: 0)");
}

/* Whether a row is data, perhaps damaged, in a table with this typical row. */
static bool is_data(const SheetRow *row, Census typical) {
    const Census own = take_census(row);
    if (is_comment(row) || (row->count == 1 && typical.width > 1 && own.numbers == 0) ||
        is_heading(row)) {
        return false;
    }
    return own.words == 0 || (own.date && own.date == typical.date) ||
           (own.numbers > 0 &&
            (own.leads || (own.numbers >= typical.numbers && row->count >= typical.width) ||
             (row->count == typical.width && own.numbers >= own.words)));
}

/* Of the last five rows with numbers, the median by their count. */
static Census typical_row(const SheetRow *rows, size_t count) {
    Census sorted[5] = {{0}};
    size_t seen = 0;
    for (size_t i = count; i-- > 0 && seen < 5;) {
        const Census census = take_census(&rows[i]);
        size_t place = seen;
        for (; census.numbers && place > 0 && sorted[place - 1].numbers >= census.numbers;
             place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = census;
        seen += census.numbers > 0;
    }
    return sorted[seen / 2];
}

/* A header that has data both above and below it starts another table. */
static AdabcoStatus choose_table(Sheet *sheet) {
    const Census typical = typical_row(sheet->rows, sheet->count);
    const size_t wanted = sheet->source->table ? sheet->source->table : 1;
    size_t tables = 0, begin = 0, end = sheet->count, gap = 0, header = 0;
    const char *titles = NULL;
    for (size_t i = 0; i < sheet->count; i++) {
        const SheetRow *row = &sheet->rows[i];
        const bool plain = i == gap && i > 0 && cell_is_number(row->cells[row->count - 1]);
        if (!plain && !is_data(row, typical)) {
            header = take_census(row).words > 1 && take_census(row).numbers == 0 ? i : header;
            continue;
        }
        if (tables == 0 || (header >= gap && header > 0)) {
            const size_t title = header > gap ? header - 1 : i;
            const char *name =
                context_format(sheet->context, "%zu at line %zu%s%.50s", ++tables, row->line,
                               title < i ? ": " : "", title < i ? sheet->rows[title].cells[0] : "");
            titles = extend_list(sheet->context, titles, name);
            sheet->reading.title =
                tables == wanted && sheet->source->table ? name : sheet->reading.title;
            begin = tables == wanted ? gap : begin;
            end = tables == wanted + 1 ? gap : end;
        }
        gap = i + 1;
    }
    if (typical.numbers > 0 && (sheet->source->table ? wanted > tables : tables > 1)) {
        return adabco_reject(sheet->context, "%s has %zu table%s; choose one in loss.table (%s)",
                             sheet->source->file, tables, tables > 1 ? "s" : "", titles);
    }
    sheet->rows += begin;
    sheet->count = end - begin;
    return ADABCO_OK;
}

/* A `y` above a word is a label itself. */
static bool names_label(const AdabcoDataSource *source, const SheetRow *row) {
    for (size_t j = 0; source->labelled && j < row->count; j++) {
        const char *cell = row->cells[j] + strspn(row->cells[j], "# ");
        if (source->label && !cell_is_number(source->label)
                ? strcasecmp(cell, source->label) == 0
                : cell_is(cell, LABEL_NAMES) && (cell[1] || cell_is_number(cell_at(row + 1, j)))) {
            return true;
        }
    }
    return false;
}

/* Whether a row is 0, 1, 2, ... or 1, 2, 3, ..., perhaps after an empty cell. */
static bool counts_up(const SheetRow *row) {
    const size_t indent = !*row->cells[0], first = *row->cells[indent] == '1';
    double number = 0;
    size_t j = indent;
    while (j < row->count && !strchr(row->cells[j], '.') &&
           cell_number(span_of(row->cells[j]), '.', &number) &&
           number == (double)(first + j - indent)) {
        j++;
    }
    return j == row->count && j + indent >= 3;
}

/* R's write.table gives the column of row names no name. They differ, and are no fractions. */
static bool has_row_names(const SheetRow *rows, size_t count) {
    for (size_t i = 0; i < count && i < 50; i++) {
        const char *cell = rows[i].cells[0];
        bool unfit = cell_is_number(cell) && strpbrk(cell, "-.,");
        for (size_t k = 0; k < i; k++) {
            unfit |= strcmp(rows[k].cells[0], cell) == 0;
        }
        if (unfit) {
            return false;
        }
    }
    return true;
}

/* Among the rows above the data: the last of full width. One of another width is taken in want of
 * that, so that the mismatch is reported. */
static void find_header(Sheet *sheet, size_t first) {
    const bool spaced = sheet->delimiter == ' ';
    for (size_t i = 0; i < first; i++) {
        SheetRow row = sheet->rows[i];
        const bool comment = is_comment(&row), last = i + 1 == first;
        if (spaced && strcmp(row.cells[0], "#") == 0 && row.count > 1) {
            row = (SheetRow){row.cells + 1, row.count - 1, row.line};
        }
        const bool indexed = last && !comment && row.count + 1 == sheet->width && row.count > 1 &&
                             *row.cells[0] && (spaced || !sheet->header.count) &&
                             has_row_names(sheet->rows + first, sheet->count - first);
        /* pandas puts the index's name in a row of its own. */
        const bool sparse = sheet->header.count && !*cell_at(&row, 1) && !*cell_at(&row, 2);
        const bool other = row.count > 1 && !spaced && !comment &&
                           (sheet->header.count ? row.count == sheet->header.count
                                                : last || row.count > sheet->width ||
                                                      names_label(sheet->source, sheet->rows + i));
        if ((row.count == sheet->width || indexed || other) && !(sparse && row.count > 2)) {
            sheet->upper = sheet->header.count == row.count ? sheet->header : (SheetRow){0};
            sheet->header = row;
            sheet->indexed = indexed;
        }
    }
}

/* A first row that passes for data may be a header with numbers for names, such as stock codes. */
static AdabcoStatus judge_first_row(Sheet *sheet, size_t *first) {
    const SheetRow *row = &sheet->rows[*first];
    const char *corner = row->cells[0];
    const bool counting = counts_up(row), dated = cell_is_date(row[1].cells[0]);
    const bool judged = sheet->source->header == ADABCO_HEADER_AUTO;
    if (judged ? names_label(sheet->source, row) || (!*corner && counting) ||
                     (dated && !cell_is_date(corner) && !cell_is_missing(corner))
               : sheet->source->header == ADABCO_HEADER_PRESENT) {
        sheet->header = sheet->rows[(*first)++];
    } else if (judged && (counting || (!*corner && dated))) {
        return adabco_reject(sheet->context,
                             "%s, line %zu could be a header or data; set loss.header to present "
                             "or absent",
                             sheet->source->file, row->line);
    }
    return ADABCO_OK;
}

AdabcoStatus sheet_find_rows(Sheet *sheet) {
    ADABCO_TRY(choose_table(sheet));
    SheetRow *rows = sheet->rows;
    const Census typical = typical_row(rows, sheet->count);
    size_t first = 0, end = sheet->count;
    /* Below a header, a row of its width is damaged data if it has a number or needs a label. */
    for (bool headed = false, labelled = false; first < end && !is_data(&rows[first], typical);
         first++) {
        const SheetRow *row = &rows[first];
        const bool full = row->count == typical.width && !is_comment(row);
        if (full && (labelled || (headed && take_census(row).numbers > 0 && !is_heading(row)))) {
            break;
        }
        headed |= full && sheet->delimiter != ' ';
        labelled |= full && names_label(sheet->source, row);
    }
    if (typical.numbers == 0 || first == end) {
        return adabco_reject(sheet->context, "%s has no rows of numbers", sheet->source->file);
    }
    while (end > first + 1 && rows[end - 1].count != typical.width &&
           (rows[end - 1].count < typical.width || sheet->delimiter == ' ') && typical.width > 1 &&
           !is_data(&rows[end - 1], typical)) {
        end--;
    }
    sheet->count = end;
    sheet->width = rows[first].count > typical.width ? rows[first].count : typical.width;
    find_header(sheet, first);
    if (first + 1 < end && (!sheet->header.count || is_comment(&sheet->header))) {
        ADABCO_TRY(judge_first_row(sheet, &first));
    }
    if (sheet->source->header == ADABCO_HEADER_ABSENT) {
        sheet->header = sheet->upper = (SheetRow){0};
    }
    sheet->width = sheet->header.count ? sheet->header.count + sheet->indexed : sheet->width;
    sheet->count = 0;
    for (size_t i = first; i < end; i++) {
        if (!is_comment(&rows[i]) && rows[i].count > sheet->width) {
            return adabco_reject(sheet->context, "%s, line %zu has %zu columns, but %s %zu",
                                 sheet->source->file, rows[i].line, rows[i].count,
                                 sheet->header.count ? "the header has" : "other rows have",
                                 sheet->width);
        }
        rows[sheet->count] = rows[i];
        sheet->count += !is_comment(&rows[i]);
    }
    return sheet->count ? ADABCO_OK
                        : adabco_reject(sheet->context, "%s has no data", sheet->source->file);
}
