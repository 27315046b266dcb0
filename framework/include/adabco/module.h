/* What domains, barriers, losses and algorithms have in common: a name and a parameter table. */
#ifndef ADABCO_MODULE_H
#define ADABCO_MODULE_H

#include <adabco/context.h>

typedef enum {
    ADABCO_REAL,   /* double; NaN when absent */
    ADABCO_COUNT,  /* uint64_t; 0 when absent */
    ADABCO_FLAG,   /* bool */
    ADABCO_CHOICE, /* int, an index into `choices` */
    ADABCO_TEXT,   /* const char *; NULL when absent */
    ADABCO_PATH,   /* const char *: an input file, made absolute and hashed into the archive */
    ADABCO_WORDS,  /* AdabcoWords; one word may stand for the list */
    ADABCO_VECTOR, /* AdabcoVector; one number may stand for the list */
    ADABCO_TABLE,  /* AdabcoTable: a list of rows */
    ADABCO_DOMAINS /* AdabcoDomains: a list of `domain` sections */
} AdabcoParameterType;

typedef struct {
    size_t count; /* 0 when absent */
    const char *const *words;
    const char *directory; /* of the job file that gave them, else the working directory */
} AdabcoWords;

typedef struct {
    size_t count; /* 0 when absent */
    const double *values;
} AdabcoVector;

typedef struct {
    size_t rows, columns; /* 0 when absent */
    const double *values; /* row by row */
} AdabcoTable;

/* A domain module with values for its parameters. See adabco/domain.h. */
typedef struct AdabcoBoundDomain AdabcoBoundDomain;

typedef struct {
    size_t count; /* 0 when absent */
    AdabcoBoundDomain *const *items;
} AdabcoDomains;

/* One key of a job. Its value is stored at `offset` in the module's state before `create` runs.
 * What the field holds after `create` goes into the archive, so write derived defaults back. */
typedef struct {
    const char *name; /* NULL ends a table */
    AdabcoParameterType type;
    size_t offset;
    const char *fallback;       /* the default as YAML; NULL or "auto" leaves the value absent */
    const char *range;          /* such as "(0, inf)" or "[1, 1e9]"; NULL for any finite value */
    const char *const *choices; /* ends with NULL */
    const char *help;
} AdabcoParameter;

typedef struct {
    const char *name;
    const char *summary;
    const AdabcoParameter *parameters; /* may be NULL */
    size_t state_size;                 /* the framework allocates the state, zeroed */

    /* For checkpoints, either say that nothing changes from round to round or supply `visit`.
     * With neither, an interrupted run starts again from its first round. */
    bool stateless;
    void (*visit)(void *state, AdabcoSnapshot *snapshot);

    /* Optional. Releases what the context does not own; also called after a failed `create`. */
    void (*destroy)(void *state);

    /* Raise it whenever the same job would give other numbers. Archives record it, so that runs of
     * two rules are never mixed. */
    unsigned revision;

    /* Optional: state_size bytes that each state starts as, instead of zeros. A module that is made
     * at run time passes its own data this way. */
    const void *initial_state;
} AdabcoModule;

#endif
