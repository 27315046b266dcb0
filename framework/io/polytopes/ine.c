/* The H-representation of cdd and lrs: a row `b a1 ... an` means b + a . x >= 0. */
#include "core/number.h"
#include "io/polytopes/formats.h"
#include "io/polytopes/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    size_t width, rows; /* width = dim + 1 */
    double *entries;
} Table;

typedef struct {
    Text text;
    Table *table;
    size_t most_words;
    bool nonnegative; /* lrs's option */

    uint64_t *equalities; /* row numbers, from 1 */
    size_t equality_count, equality_line;
} Parser;

/* Rows after the file's are the limits x_j >= 0. */
static size_t read_row(void *source, size_t row, size_t *columns, double *values) {
    const Table *table = source;
    if (row >= table->rows) {
        columns[0] = row - table->rows;
        values[0] = -1;
        return 1;
    }
    return compress_row(table->width - 1, table->entries + row * table->width + 1, -1, columns,
                        values);
}

static bool is_word(const char *word, const char *keyword) {
    return strcasecmp(word, keyword) == 0;
}

/* cdd matches an option by its start. A name may start in the same way, but no count follows it. */
static bool lists_equalities(const Text *text, const char *word) {
    static const char *const options[] = {"linearity", "equality", "partial_enum"};
    const bool counted = isdigit((unsigned char)text->line[strspn(text->line, " \t")]);
    for (size_t k = 0; k < sizeof options / sizeof *options; k++) {
        if (strncasecmp(word, options[k], strlen(options[k])) == 0) {
            return counted || is_word(word, options[k]) || is_word(word, "partial_enumeration");
        }
    }
    return false;
}

/* lrs writes ***** for a number of rows that it does not know. */
static bool is_stars(const char *word) {
    return strcmp(word, "*****") == 0;
}

/* The next word on this line or a later one, or NULL. */
static char *next_word(Text *text, bool *starts_line) {
    char *word = text_next_word(text);
    *starts_line = false;
    while (!word || word[0] == '#' || (word[0] == '*' && !is_stars(word))) {
        if (!text_next_line(text)) {
            return NULL;
        }
        word = text_next_word(text);
        *starts_line = true;
    }
    return word;
}

static AdabcoStatus read_count(Text *text, const char *purpose, uint64_t *count) {
    bool starts_line = false;
    const char *word = next_word(text, &starts_line);
    if (!word || !number_read_count(word, count)) {
        return text_reject(text, "expected %s, but found '%.60s'", purpose, word ? word : "");
    }
    return ADABCO_OK;
}

static AdabcoStatus read_linearity(Parser *parser) {
    Text *text = &parser->text;
    if (parser->equalities) {
        return text_reject(text, "a second list of equalities; line %zu has the first",
                           parser->equality_line);
    }
    uint64_t count = 0;
    parser->equality_line = text->number;
    ADABCO_TRY(read_count(text, "the number of equalities", &count));
    parser->equalities = adabco_allocate(
        text->context, count < parser->most_words ? count : parser->most_words, sizeof(uint64_t));
    ADABCO_TRY(adabco_allocated(text->context));
    for (; parser->equality_count < count; parser->equality_count++) {
        ADABCO_TRY(read_count(text, "the row number of an equality",
                              &parser->equalities[parser->equality_count]));
    }
    const char *extra = text_next_word(text);
    if (extra && number_read_count(extra, &count)) {
        return text_reject(text, "more equalities are listed than the %zu announced",
                           parser->equality_count);
    }
    return ADABCO_OK;
}

/* Reads lines up to `begin`, or to the file's end. Any other line is a name, a comment or an option
 * that leaves the set as it is. */
static AdabcoStatus read_options(Parser *parser, bool *begun) {
    Text *text = &parser->text;
    *begun = false;
    while (!*begun && text_next_line(text)) {
        const char *word = text_next_word(text);
        if (is_word(word, "V-representation") || (is_word(word, "hull") && !text_next_word(text))) {
            return text_reject(text, "this file lists vertices; convert it to inequalities (an "
                                     "H-representation) with cdd or lrs");
        }
        if (lists_equalities(text, word)) {
            ADABCO_TRY(read_linearity(parser));
        }
        parser->nonnegative |= is_word(word, "nonnegative") && !text_next_word(text);
        *begun = is_word(word, "begin");
    }
    return ADABCO_OK;
}

static AdabcoStatus read_header(Parser *parser, uint64_t *promised) {
    Text *text = &parser->text;
    bool starts_line = false;
    uint64_t width = 0;
    const char *rows = next_word(text, &starts_line);
    if (!rows || !(is_stars(rows) || number_read_count(rows, promised))) {
        return text_reject(text, "expected the number of rows after 'begin', but found '%.60s'",
                           rows ? rows : "");
    }
    ADABCO_TRY(read_count(text, "the number of columns", &width));
    if (width < 2 || width > MAX_POLYTOPE_DIM + 1) {
        return text_reject(text, "the number of columns must be from 2 to %d, not %zu",
                           MAX_POLYTOPE_DIM + 1, (size_t)width);
    }
    const char *type = next_word(text, &starts_line);
    if (!type ||
        !(is_word(type, "integer") || is_word(type, "rational") || is_word(type, "real"))) {
        return text_reject(text, "expected 'integer', 'rational' or 'real', but found '%.60s'",
                           type ? type : "");
    }
    parser->table->width = width;
    return ADABCO_OK;
}

/* A row may wrap, and a line may hold several rows. A line that ends one row and starts another
 * means that a number is missing or extra. */
static AdabcoStatus read_entries(Parser *parser) {
    Text *text = &parser->text;
    Table *table = parser->table;
    size_t count = 0, row_line = 0;
    bool wrapped = false;
    for (;; count++) {
        bool starts_line = false;
        const char *word = next_word(text, &starts_line);
        if (!word) {
            return text_reject(text, "the file stops before 'end'");
        }
        const bool ends = is_word(word, "end"), starts_row = count % table->width == 0;
        if (!ends) {
            ADABCO_TRY(text_real(text, word, &table->entries[count]));
        }
        if (ends ? !starts_row : starts_row && wrapped && !starts_line) {
            text->number = row_line;
            return text_reject(text, "row %zu does not have the %zu numbers that the header gives",
                               (count - 1) / table->width + 1, table->width);
        }
        if (ends) {
            table->rows = count / table->width;
            return ADABCO_OK;
        }
        wrapped = !starts_row && (wrapped || starts_line);
        row_line = starts_row ? text->number : row_line;
    }
}

static AdabcoStatus describe(Parser *parser, Constraints *constraints) {
    Text *text = &parser->text;
    Table *table = parser->table;
    const size_t dim = table->width - 1, count = table->rows + (parser->nonnegative ? dim : 0);
    double *bounds = adabco_doubles(text->context, count);
    bool *equal = adabco_allocate(text->context, count, sizeof *equal);
    ADABCO_TRY(adabco_allocated(text->context));
    for (size_t i = 0; i < table->rows; i++) {
        bounds[i] = table->entries[i * table->width];
    }
    for (size_t k = 0; k < parser->equality_count; k++) {
        const size_t row = parser->equalities[k];
        if (row < 1 || row > table->rows) {
            text->number = parser->equality_line;
            return text_reject(text, "row %zu is listed as an equality, but rows run from 1 to %zu",
                               row, table->rows);
        }
        equal[row - 1] = true;
    }
    *constraints = (Constraints){.origin = text->path,
                                 .dim = dim,
                                 .count = count,
                                 .entries = (double)table->rows * (double)dim,
                                 .read_row = read_row,
                                 .source = table,
                                 .bounds = bounds,
                                 .equal = equal};
    return ADABCO_OK;
}

AdabcoStatus parse_ine(AdabcoContext *context, const char *path, char *contents,
                       Constraints *constraints) {
    Parser parser = {.text = text_start(context, path, contents),
                     .table = adabco_allocate(context, 1, sizeof(Table))};
    parser.most_words = text_count_words(&parser.text);
    double *entries = adabco_doubles(context, parser.most_words);
    ADABCO_TRY(adabco_allocated(context));
    parser.table->entries = entries;
    bool begun = false;
    uint64_t promised = 0;
    ADABCO_TRY(read_options(&parser, &begun));
    if (!begun) {
        return adabco_reject(context, "%s has no line 'begin', so it is not in cdd's format", path);
    }
    ADABCO_TRY(read_header(&parser, &promised));
    ADABCO_TRY(read_entries(&parser));
    if (parser.table->rows < promised) {
        return text_reject(&parser.text, "the header gives %zu rows, but there are only %zu",
                           (size_t)promised, parser.table->rows);
    }
    const bool nonnegative = parser.nonnegative;
    parser.nonnegative = false;
    ADABCO_TRY(read_options(&parser, &begun));
    if (begun) {
        return text_reject(&parser.text, "a second 'begin'; a file holds one polytope");
    }
    const bool late = parser.nonnegative && !nonnegative;
    parser.nonnegative = nonnegative;
    ADABCO_TRY(describe(&parser, constraints));
    constraints->remark =
        late ? "'nonnegative' after 'end' has no effect, as in cdd and lrs" : NULL;
    return ADABCO_OK;
}
