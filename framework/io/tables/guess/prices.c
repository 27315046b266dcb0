/* One price for each asset, from names such as Close, AAPL.Adjusted or Volume_MSFT. */
#include "core/context.h"
#include "io/tables/sheet.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>
#include <strings.h>

/* In the order in which they are tried; the earlier of two prices is the better. */
typedef enum { ADJUSTED, CLOSE, OTHER, PRICE, UNNAMED } Field;

/* Comparing names takes time in the square of their number. */
enum { MOST_COMPARED = 5000 };

#define FIELD(words) "(^|[^[:alnum:]])(" words ")($|[^[:alnum:]])"
static const char *const PATTERNS[UNNAMED] = {
    FIELD("adj(usted)?[ ._]*(close|price)|adjusted|close[ ._]*adj(usted)?"),
    FIELD("clos(e|ing)([ _]price|/last)?|px_last"),
    FIELD("(adj(usted)?[ ._]*)?(open|high|low|volume)([ _]price)?"), FIELD("price|prc")};

typedef struct {
    Field field;
    const char *word, *asset;
} Name;

static Name parse_name(AdabcoContext *context, const regex_t *patterns, const char *text) {
    static const char marks[] = " ._-:,'\"()<>";
    for (Field field = ADJUSTED; field < UNNAMED; field++) {
        regmatch_t at[3];
        if (strlen(text) < 100 && regexec(&patterns[field], text, 3, at, 0) == 0) {
            char *rest =
                context_format(context, "%.*s%s", (int)at[2].rm_so, text, text + at[2].rm_eo);
            for (size_t end = rest ? strlen(rest) : 0; end > 0 && strchr(marks, rest[end - 1]);) {
                rest[--end] = '\0';
            }
            return (Name){field,
                          context_format(context, "%.*s", (int)(at[2].rm_eo - at[2].rm_so),
                                         text + at[2].rm_so),
                          rest ? rest + strspn(rest, marks) : ""};
        }
    }
    return (Name){UNNAMED, text, text};
}

/* Of two header rows, the one with more fields names them, and the other names the assets. */
static AdabcoStatus parse_names(Sheet *sheet, Name **names) {
    const size_t width = sheet->width;
    Name *both = adabco_allocate(sheet->context, 2 * width, sizeof *both);
    ADABCO_TRY(adabco_allocated(sheet->context));
    regex_t patterns[UNNAMED];
    for (Field field = ADJUSTED; field < UNNAMED; field++) {
        regcomp(&patterns[field], PATTERNS[field], REG_EXTENDED | REG_ICASE);
    }
    const char *given = sheet->source->price;
    size_t fields[2] = {0, 0};
    for (size_t k = 0; k < 2 * width; k++) {
        const char *text = k < width ? sheet->columns.names[k] : cell_at(&sheet->upper, k - width);
        both[k] = parse_name(sheet->context, patterns, text);
        fields[k / width] += sheet->columns.roles[k % width] == ROLE_VALUE &&
                             (both[k].field != UNNAMED || (given && strcasecmp(text, given) == 0));
    }
    for (Field field = ADJUSTED; field < UNNAMED; field++) {
        regfree(&patterns[field]);
    }
    const bool above = fields[1] > fields[0];
    *names = both + above * width;
    for (size_t j = 0; sheet->upper.count && fields[above] && j < width; j++) {
        if ((*names)[j].field == UNNAMED || !*(*names)[j].asset) {
            (*names)[j].asset = above ? sheet->columns.names[j] : cell_at(&sheet->upper, j);
        }
    }
    return adabco_allocated(sheet->context);
}

/* The price that the job gives, or else the best of those that most assets have, or else NULL. */
static AdabcoStatus choose_price(Sheet *sheet, const Name *names, bool tidy, const char **word) {
    const AdabcoDataSource *source = sheet->source;
    size_t counts[UNNAMED + 1] = {0}, values = 0;
    const char *words[UNNAMED + 1] = {0}, *list = NULL;
    bool volumes = false, given = false;
    for (size_t j = 0; j < sheet->width; j++) {
        if (sheet->columns.roles[j] == ROLE_VALUE) {
            counts[names[j].field]++;
            words[names[j].field] = names[j].word;
            volumes |= cell_is(names[j].word, "*volume");
            given |= source->price && strcasecmp(names[j].word, source->price) == 0;
            list = extend_list(sheet->context, list, names[j].word);
            values++;
        }
    }
    Field best = counts[CLOSE] > counts[ADJUSTED] ? CLOSE : ADJUSTED;
    best = counts[PRICE] > counts[best] ? PRICE : best;
    *word = source->price ? source->price : words[best];
    const bool unsure = !*word ? volumes || counts[OTHER] > 2 || (tidy && values > 1)
                               : tidy && source->ratios && counts[UNNAMED] > 0;
    if (source->price ? !given : unsure) {
        return adabco_reject(sheet->context, "%s: set loss.price to the one of %s to read%s",
                             source->file, list ? list : "its columns",
                             tidy ? "" : ", or to none if every column is an asset");
    }
    return ADABCO_OK;
}

/* Each column that is left out must belong to an asset that is kept, and no asset come twice. */
static AdabcoStatus keep_price(Sheet *sheet, const Name *names, const char *word, bool tidy) {
    Columns *columns = &sheet->columns;
    size_t kept = 0, *places = adabco_allocate(sheet->context, sheet->width, sizeof *places);
    ADABCO_TRY(adabco_allocated(sheet->context));
    bool bare = false; /* beside Close, a Previous Close is no other asset, but Close.1 is */
    for (size_t j = 0; j < sheet->width; j++) {
        if (columns->roles[j] == ROLE_VALUE && (!word || strcasecmp(names[j].word, word) == 0)) {
            places[kept++] = j;
            bare |= word && !*names[j].asset;
        }
    }
    for (size_t j = 0; j < sheet->width; j++) {
        if (columns->roles[j] != ROLE_VALUE) {
            continue;
        }
        const Name own = names[j];
        const bool taken = !word || strcasecmp(own.word, word) == 0;
        size_t same = tidy || kept == 1 ? kept : taken ? 0 : kept > MOST_COMPARED;
        for (size_t k = 0; !tidy && kept > 1 && k < kept && k < MOST_COMPARED; k++) {
            const char *asset = names[places[k]].asset; /* LOW.High could be either way round */
            same += !strcmp(asset, own.asset) || (!taken && !strcmp(asset, own.word));
        }
        if (taken
                ? (same > 1 && (*own.asset || tidy)) || (bare && isalpha((unsigned char)*own.asset))
                : !same) {
            return adabco_reject(sheet->context,
                                 "%s: column %zu (%.60s) %s; add it to loss.ignore, or set "
                                 "loss.price to none if every column is an asset",
                                 sheet->source->file, j + 1, columns->names[j],
                                 taken ? "is not its asset's only price"
                                       : "is not named as the others are");
        }
        columns->roles[j] = taken ? ROLE_VALUE : ROLE_UNUSED;
        columns->names[j] = taken && *own.asset ? own.asset : own.word;
    }
    sheet->reading.price = word;
    return ADABCO_OK;
}

/* A table is tidy if the job or a name says so, or if its dates repeat beside one column of words.
 */
static AdabcoStatus find_assets(Sheet *sheet, bool repeated_dates) {
    const AdabcoDataSource *source = sheet->source;
    Columns *columns = &sheet->columns;
    if (source->asset) {
        return assign_column(sheet->context, source, "asset", source->asset, ROLE_ASSET, columns);
    }
    size_t found[2] = {0, 0}, column[2] = {0, 0};
    for (size_t j = 0; j < sheet->width; j++) {
        const char *cell = cell_at(sheet->rows, j);
        const bool words = !cell_is_number(cell) && !cell_is_missing(cell) && !cell_is_date(cell);
        const bool named = columns->names && (words || repeated_dates) &&
                           cell_is(columns->names[j], "@(tic?(ker)|symbol|permno)");
        if (columns->roles[j] != ROLE_TIME && (named || (words && repeated_dates))) {
            found[named]++;
            column[named] = j;
        }
    }
    if (found[found[1] > 0] == 1) {
        columns->roles[column[found[1] > 0]] = ROLE_ASSET;
    } else if (found[0] + found[1] > 1) {
        return adabco_reject(sheet->context,
                             "%s has several rows a date; give the column that "
                             "names each row's asset in loss.asset",
                             source->file);
    }
    return ADABCO_OK;
}

AdabcoStatus sheet_find_prices(Sheet *sheet, bool repeated_dates) {
    ADABCO_TRY(find_assets(sheet, repeated_dates));
    const char *word = sheet->source->price;
    const bool tidy = column_with(&sheet->columns, ROLE_ASSET) != SIZE_MAX;
    if (word && strcmp(word, "none") == 0) {
        return ADABCO_OK;
    }
    if (!sheet->columns.names) {
        return word ? adabco_reject(sheet->context, "loss.price: %s has no header",
                                    sheet->source->file)
                    : ADABCO_OK;
    }
    if (cell_is_date(sheet->columns.names[sheet->width - 1])) {
        return adabco_reject(sheet->context,
                             "%s has a column for each date; transpose it, to give each date a row",
                             sheet->source->file);
    }
    Name *names = NULL;
    ADABCO_TRY(parse_names(sheet, &names));
    ADABCO_TRY(choose_price(sheet, names, tidy, &word));
    return keep_price(sheet, names, word, tidy);
}
