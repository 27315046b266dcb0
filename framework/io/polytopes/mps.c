/* MPS files, in the free format or the fixed one. */
#include "core/context.h"
#include "io/polytopes/formats.h"
#include "io/polytopes/program.h"
#include "io/polytopes/text.h"

#include <ctype.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef enum { NAME, OBJSENSE, ROWS, COLUMNS, RHS, RANGES, BOUNDS, ENDATA, SECTIONS } Section;

static const char *const section_names[SECTIONS] = {"NAME", "OBJSENSE", "ROWS",   "COLUMNS",
                                                    "RHS",  "RANGES",   "BOUNDS", "ENDATA"};

enum { MOST_FIELDS = 6 };

/* By convention a limit of this size is no limit. */
static const double NO_LIMIT = 1e20;

typedef struct {
    Text text;
    bool fixed;  /* fields are found by their columns, so that names may hold spaces */
    bool sensed; /* OBJSENSE has been read */
    Section section;
    const char *set_names[SECTIONS];
    char *fields[MOST_FIELDS + 1];
    size_t count;

    Program program;
    struct hsearch_data row_names, column_names;
} Parser;

static bool field_is(const Parser *parser, size_t index, const char *word) {
    return strcasecmp(parser->fields[index], word) == 0;
}

static void *find_name(struct hsearch_data *table, char *name) {
    ENTRY *entry = NULL;
    return hsearch_r((ENTRY){.key = name}, FIND, &entry, table) ? entry->data : NULL;
}

/* GLPK starts a comment with a $ where a row's or column's name could follow. */
static bool starts_comment(Parser *parser, char *rest) {
    if (parser->count < 2 || *rest != '$') {
        return false;
    }
    char *end = rest + strcspn(rest, " \t");
    const char after = *end;
    *end = '\0';
    const bool named =
        parser->section != ROWS &&
        find_name(parser->section == BOUNDS ? &parser->column_names : &parser->row_names, rest);
    *end = after;
    return !named;
}

static bool split_fixed(Parser *parser) {
    static const size_t spans[MOST_FIELDS][2] = {{1, 3},   {4, 12},  {14, 22},
                                                 {24, 36}, {39, 47}, {49, 61}};
    char *line = parser->text.line;
    const size_t length = strlen(line);
    for (size_t k = 0, at = 1; k < MOST_FIELDS && at < length; k++) {
        at += strspn(line + at, " ");
        if (starts_comment(parser, line + at)) {
            break;
        }
        size_t end = spans[k][1] < length ? spans[k][1] : length;
        if (at >= end) {
            continue;
        }
        if (at < spans[k][0] || (line[end] != ' ' && line[end] != '\0')) {
            return false;
        }
        parser->fields[parser->count++] = line + at;
        at = end + 1;
        while (line[end - 1] == ' ') {
            end--;
        }
        line[end] = '\0';
    }
    return parser->count > 0;
}

static AdabcoStatus split(Parser *parser) {
    parser->count = 0;
    if (parser->fixed && parser->text.line[0] == ' ' && parser->section != OBJSENSE) {
        return split_fixed(parser) ? ADABCO_OK
                                   : text_reject(&parser->text, "a field is outside its columns");
    }
    while (parser->count <= MOST_FIELDS &&
           (parser->fields[parser->count] = text_next_word(&parser->text)) &&
           !starts_comment(parser, parser->fields[parser->count])) {
        parser->count++;
    }
    return ADABCO_OK;
}

/* The tables have room for every word of the file. */
static void add_name(struct hsearch_data *table, char *name, void *data) {
    ENTRY *entry = NULL;
    hsearch_r((ENTRY){.key = name, .data = data}, ENTER, &entry, table);
}

static AdabcoStatus find_row(Parser *parser, char *name, ProgramRow **row) {
    *row = find_name(&parser->row_names, name);
    return *row ? ADABCO_OK : text_reject(&parser->text, "ROWS has no row '%.60s'", name);
}

static AdabcoStatus read_limit(const Parser *parser, const char *word, double *limit) {
    const char *bare = word + (word[0] == '-' || word[0] == '+');
    if (strcasecmp(bare, "inf") == 0 || strcasecmp(bare, "infinity") == 0) {
        *limit = word[0] == '-' ? -INFINITY : INFINITY;
        return ADABCO_OK;
    }
    ADABCO_TRY(text_real(&parser->text, word, limit));
    *limit = fabs(*limit) < NO_LIMIT ? *limit : copysign(INFINITY, *limit);
    return ADABCO_OK;
}

static AdabcoStatus read_sense(Parser *parser) {
    const size_t last = parser->count - 1;
    parser->sensed = true;
    parser->program.maximize = field_is(parser, last, "MAX") || field_is(parser, last, "MAXIMIZE");
    if (!parser->program.maximize && !field_is(parser, last, "MIN") &&
        !field_is(parser, last, "MINIMIZE")) {
        return text_reject(&parser->text, "OBJSENSE must be MIN or MAX, not '%.60s'",
                           parser->fields[last]);
    }
    return ADABCO_OK;
}

static AdabcoStatus read_row(Parser *parser) {
    Program *program = &parser->program;
    const char type = (char)toupper((unsigned char)parser->fields[0][0]);
    if (parser->count != 2 || parser->fields[0][1] || !strchr("NLGE", type)) {
        return text_reject(&parser->text, "a line of ROWS is N, L, G or E and then a name");
    }
    if (find_name(&parser->row_names, parser->fields[1])) {
        return text_reject(&parser->text, "a second row is named '%.60s'", parser->fields[1]);
    }
    if (type == 'N' && program->objective == SIZE_MAX) {
        program->objective = program->row_count;
    }
    ProgramRow *row = &program->rows[program->row_count++];
    *row = (ProgramRow){.type = type, .side = NAN, .range = NAN};
    add_name(&parser->row_names, parser->fields[1], row);
    return ADABCO_OK;
}

static AdabcoStatus refuse_integers(const Parser *parser) {
    return text_reject(&parser->text, "integer and semi-continuous variables make the set non-"
                                      "convex; remove their markers to use the relaxation");
}

static AdabcoStatus open_column(Parser *parser, char *name) {
    Program *program = &parser->program;
    ProgramColumn *column = &program->columns[program->column_count];
    if (program->column_count > 0 && strcmp(column[-1].name, name) == 0) {
        return ADABCO_OK;
    }
    if (find_name(&parser->column_names, name)) {
        return text_reject(&parser->text, "the entries of column '%.60s' must be together", name);
    }
    *column = (ProgramColumn){.lower = NAN, .upper = INFINITY, .name = name};
    add_name(&parser->column_names, name, column);
    program->column_count++;
    return ADABCO_OK;
}

static AdabcoStatus read_column(Parser *parser) {
    Program *program = &parser->program;
    if (parser->count > 1 && field_is(parser, 1, "'MARKER'")) {
        return refuse_integers(parser);
    }
    if (parser->count != 3 && parser->count != 5) {
        return text_reject(&parser->text, "a line of COLUMNS is a column and then one or two "
                                          "pairs of a row and a number");
    }
    ADABCO_TRY(open_column(parser, parser->fields[0]));
    for (size_t k = 1; k < parser->count; k += 2) {
        ProgramRow *row = NULL;
        double value = 0;
        ADABCO_TRY(find_row(parser, parser->fields[k], &row));
        ADABCO_TRY(text_real(&parser->text, parser->fields[k + 1], &value));
        if (row->last_column == program->column_count) {
            return text_reject(&parser->text, "column '%.60s' has a second entry in row '%.60s'",
                               parser->fields[0], parser->fields[k]);
        }
        row->last_column = program->column_count;
        if (value != 0) {
            program->entries[program->entry_count++] =
                (ProgramEntry){(size_t)(row - program->rows), program->column_count - 1, value};
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus check_set(Parser *parser, const char *name) {
    const char **first = &parser->set_names[parser->section];
    if (*first && strcmp(*first, name) != 0) {
        return text_reject(&parser->text, "%s has two sets, '%.60s' and '%.60s'; keep one",
                           section_names[parser->section], *first, name);
    }
    *first = name;
    return ADABCO_OK;
}

/* A line of RHS or RANGES, whose set need have no name. */
static AdabcoStatus read_sides(Parser *parser) {
    const char *section = section_names[parser->section];
    const size_t named = parser->count % 2;
    if (parser->count < 2 || parser->count > 5) {
        return text_reject(&parser->text,
                           "a line of %s is a set and then one or two pairs of a row and a number",
                           section);
    }
    ADABCO_TRY(named ? check_set(parser, parser->fields[0]) : ADABCO_OK);
    for (size_t k = named; k < parser->count; k += 2) {
        ProgramRow *row = NULL;
        ADABCO_TRY(find_row(parser, parser->fields[k], &row));
        double *value = parser->section == RHS ? &row->side : &row->range;
        if (!isnan(*value)) {
            return text_reject(&parser->text, "%s has a second value for row '%.60s'", section,
                               parser->fields[k]);
        }
        ADABCO_TRY(read_limit(parser, parser->fields[k + 1], value));
        if (isinf(row->side) && row->type != (row->side > 0 ? 'L' : 'G')) {
            return text_reject(&parser->text, "row '%.60s' cannot have an infinite right-hand side",
                               parser->fields[k]);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus read_bound(Parser *parser) {
    if (field_is(parser, 0, "BV") || field_is(parser, 0, "LI") || field_is(parser, 0, "UI") ||
        field_is(parser, 0, "SC")) {
        return refuse_integers(parser);
    }
    const bool fixes = field_is(parser, 0, "FX"), frees = field_is(parser, 0, "FR");
    const bool valued = fixes || field_is(parser, 0, "LO") || field_is(parser, 0, "UP");
    const bool lower = fixes || frees || field_is(parser, 0, "LO") || field_is(parser, 0, "MI");
    const bool upper = fixes || frees || field_is(parser, 0, "UP") || field_is(parser, 0, "PL");
    const size_t least = valued ? 3 : 2, named = parser->count > least;
    if (!(lower || upper) || parser->count < least || parser->count > 4) {
        return text_reject(&parser->text, "a line of BOUNDS is UP, LO, FX, FR, MI or PL, then a "
                                          "set, a column and, for the first three, a number");
    }
    ADABCO_TRY(named ? check_set(parser, parser->fields[1]) : ADABCO_OK);
    char *name = parser->fields[1 + named];
    ProgramColumn *column = find_name(&parser->column_names, name);
    if (!column) {
        return text_reject(&parser->text, "COLUMNS has no column '%.60s'", name);
    }
    double value = 0;
    ADABCO_TRY(valued ? read_limit(parser, parser->fields[2 + named], &value) : ADABCO_OK);
    if (lower) {
        column->lower = valued ? value : -INFINITY;
    }
    if (upper) {
        column->upper = valued ? value : INFINITY;
        column->line = parser->text.number;
    }
    if (column->lower == INFINITY || column->upper == -INFINITY) {
        return text_reject(&parser->text, "no number satisfies this bound on '%.60s'", name);
    }
    return ADABCO_OK;
}

/* Solvers disagree on whether a negative upper bound removes the default lower one. */
static AdabcoStatus check_bounds(Parser *parser) {
    for (size_t j = 0; j < parser->program.column_count; j++) {
        const ProgramColumn *column = &parser->program.columns[j];
        if (column->upper < 0 && isnan(column->lower)) {
            parser->text.number = column->line;
            return text_reject(&parser->text,
                               "column '%.60s' has a negative upper bound and no lower one, which "
                               "is ambiguous; add LO or MI",
                               column->name);
        }
    }
    return ADABCO_OK;
}

/* A heading starts in the first column, but so may data in the free format. */
static Section heading(const Parser *parser, bool indented) {
    for (Section section = NAME; section < SECTIONS; section++) {
        const bool takes_words = section <= OBJSENSE && parser->program.row_count == 0;
        const bool alone = parser->count == 1 || takes_words || (section == OBJSENSE && !indented);
        if (alone && field_is(parser, 0, section_names[section])) {
            return section;
        }
    }
    return SECTIONS;
}

static AdabcoStatus read_line(Parser *parser) {
    const bool indented = isspace((unsigned char)parser->text.line[0]);
    ADABCO_TRY(split(parser));
    const Section section = heading(parser, indented);
    if (section != SECTIONS) {
        parser->section = section;
        return section == OBJSENSE && parser->count > 1 ? read_sense(parser) : ADABCO_OK;
    }
    if (parser->section == NAME || (parser->count == 1 && parser->section != OBJSENSE)) {
        return text_reject(&parser->text,
                           "'%.60s' is not a section of a linear program: NAME, OBJSENSE, ROWS, "
                           "COLUMNS, RHS, RANGES, BOUNDS or ENDATA. Comments start with *",
                           parser->fields[0]);
    }
    switch (parser->section) {
    case OBJSENSE:
        return read_sense(parser);
    case ROWS:
        return read_row(parser);
    case COLUMNS:
        return read_column(parser);
    case BOUNDS:
        return read_bound(parser);
    default:
        return read_sides(parser);
    }
}

static AdabcoStatus read_sections(Parser *parser) {
    while (text_next_line(&parser->text)) {
        const char *line = parser->text.line;
        if (line[0] != '*') {
            ADABCO_TRY(read_line(parser));
        } else if (!parser->sensed) {
            /* PuLP's only record of the sense is this comment. */
            int matched = 0;
            sscanf(line, "* %*1[Ss]%*4[ENSens] : %*1[Mm]%*1[Aa]%*1[Xx]%n", &matched);
            parser->program.maximize |= matched > 0;
        }
        if (parser->section == ENDATA) {
            return check_bounds(parser);
        }
    }
    return text_reject(&parser->text, "the file stops before ENDATA");
}

static AdabcoStatus read_program(Parser *parser) {
    AdabcoContext *context = parser->text.context;
    const size_t most = text_count_words(&parser->text) / 2 + 1;
    parser->program = (Program){.rows = adabco_allocate(context, most, sizeof(ProgramRow)),
                                .columns = adabco_allocate(context, most, sizeof(ProgramColumn)),
                                .entries = adabco_allocate(context, most, sizeof(ProgramEntry)),
                                .objective = SIZE_MAX};
    ADABCO_TRY(adabco_allocated(context));
    const bool ready =
        hcreate_r(2 * most, &parser->row_names) && hcreate_r(2 * most, &parser->column_names);
    const AdabcoStatus status =
        ready ? read_sections(parser) : adabco_reject(context, "out of memory for the MPS names");
    hdestroy_r(&parser->row_names);
    hdestroy_r(&parser->column_names);
    return status;
}

/* The free format covers the fixed one but for names with spaces. If neither fits, the one that got
 * further explains why. */
AdabcoStatus parse_mps(AdabcoContext *context, const char *path, char *contents,
                       Constraints *constraints) {
    AdabcoContext first = context_scratch(context), second = context_scratch(context);
    char *copy = context_format(&first, "%s", contents);
    ADABCO_TRY(context_report(&first, adabco_allocated(&first), &context->error));
    Parser by_words = {.text = text_start(&first, path, copy)};
    Parser by_columns = {.text = text_start(&second, path, contents), .fixed = true};
    Parser *parser = &by_words;
    AdabcoStatus status = read_program(parser);
    if (status != ADABCO_OK) {
        status = read_program(&by_columns);
        if (status == ADABCO_OK || by_columns.text.number > by_words.text.number) {
            parser = &by_columns;
        }
    }
    if (context_report(parser->text.context, status, &context->error) == ADABCO_OK) {
        status = program_constraints(context, &parser->program, path, constraints);
        constraints->remark = !constraints->objective    ? NULL
                              : parser->program.maximize ? "an objective to maximise"
                                                         : "an objective to minimise";
    }
    context_close(&first);
    context_close(&second);
    return status;
}
