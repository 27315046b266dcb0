/* A linear program as an MPS file states it: rows and variables that each have two limits. */
#ifndef IO_POLYTOPES_PROGRAM_H
#define IO_POLYTOPES_PROGRAM_H

#include "io/polytopes/constraints.h"

typedef struct {
    char type;          /* N, L, G or E */
    double side, range; /* NaN until given */
    size_t last_column; /* of its latest entry, plus 1 */
} ProgramRow;

typedef struct {
    double lower, upper; /* the lower is NaN until given, which means 0 */
    size_t line;         /* of the upper limit */
    const char *name;
} ProgramColumn;

typedef struct {
    size_t row, column;
    double value;
} ProgramEntry;

typedef struct {
    size_t row_count, column_count, entry_count;
    ProgramRow *rows;
    ProgramColumn *columns;
    ProgramEntry *entries; /* in the order of their columns */
    size_t objective;      /* a row, or SIZE_MAX */
    bool maximize;
} Program;

/* One constraint for each finite limit: the rows' in order, then the variables'. */
AdabcoStatus program_constraints(AdabcoContext *context, const Program *program, const char *origin,
                                 Constraints *constraints);

#endif
