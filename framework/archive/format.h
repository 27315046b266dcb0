/* The contents of an archive, as docs/archive.md specifies them. */
#ifndef ARCHIVE_FORMAT_H
#define ARCHIVE_FORMAT_H

#include "archive/revisions.h"
#include "archive/row.h"

enum { ARCHIVE_FORMAT_VERSION = 1, ARCHIVE_CHANGES_SIZE = 512 };

/* The datasets of a run. The first COLUMN_COUNT have an entry for each row. */
typedef enum {
    FIELD_ROUND,
    FIELD_X,
    FIELD_Y,
    FIELD_LOSS,
    FIELD_FEEDBACK,
    FIELD_CUMULATIVE_LOSS,
    FIELD_REGRET,
    FIELD_DYNAMIC_REGRET,
    FIELD_ETA,
    FIELD_DELTA,
    FIELD_BOUND,
    FIELD_CLAMPED,
    FIELD_FACTORIZATIONS,
    FIELD_SAMPLING_ERROR,
    FIELD_SPECTRUM,
    FIELD_DECLARED, /* the first of the columns that modules declare */
    FIELD_COMPARATOR = FIELD_DECLARED + ADABCO_MOST_COLUMNS,
    FIELD_COMPARATOR_GAP,
    FIELD_MEAN_ITERATE,
    FIELD_SECONDS_SETUP,
    FIELD_SECONDS_COMPARATOR,
    FIELD_SECONDS_ROUNDS,
    FIELD_SECONDS_FACTOR,
    FIELD_SECONDS_ARCHIVE,
    FIELD_ROWS,
    FIELD_STATUS,
    FIELD_MESSAGE,
    FIELD_CHANGES,
    FIELD_COUNT,
    COLUMN_COUNT = FIELD_COMPARATOR
} Field;

typedef enum { AXIS_NONE, AXIS_COORDINATE, AXIS_MODE } Axis;

typedef struct {
    const char *name, *description;
    Axis axis;        /* what the numbers of one entry run along */
    bool integer;     /* int64, else float64 */
    size_t text_size; /* unless 0, an entry is text padded to this many bytes */
} FieldFormat;

/* A declared column is one float64 a row. Its texts are in the run's facts, and NULL here. */
extern const FieldFormat field_formats[FIELD_COUNT];

bool field_is_declared(Field field);
const char *field_name(const ExperimentFacts *facts, Field field);
const char *field_description(const ExperimentFacts *facts, Field field);

/* The declared column of that name, or FIELD_COUNT, which no run has. */
Field declared_field(const ExperimentFacts *facts, const char *name);

/* Whether archives or exported tables use the name for something of their own. */
bool field_name_is_reserved(const char *name);

/* The numbers in one entry of a field: 1, dim or intrinsic_dim, or 0 if the run lacks the field. */
size_t field_width(const ExperimentFacts *facts, Field field);

/* The bytes of one entry, and of one row of all columns. */
size_t field_bytes(const ExperimentFacts *facts, Field field);
size_t row_bytes(const ExperimentFacts *facts);

/* A column's entry in a row. A single number is put in `*number`, to which the result points. */
const double *row_entry(const Row *row, Field column, double *number);

/* A run that is RUN_STARTED may be running, stopped or killed. */
typedef enum { RUN_PENDING, RUN_STARTED, RUN_FINISHED, RUN_FAILED, RUN_STATUS_COUNT } RunStatus;

extern const char *const run_status_names[RUN_STATUS_COUNT];

/* What a run's numbers depend on, besides its job and group size. */
typedef enum {
    PROVENANCE_VERSION,
    PROVENANCE_COMMIT,
    PROVENANCE_COMPILER,
    PROVENANCE_LIBRARIES,
    PROVENANCE_CPU,
    PROVENANCE_BLAS_KERNEL,
    PROVENANCE_COUNT
} ProvenanceItem;

typedef struct {
    const char *items[PROVENANCE_COUNT];
} Provenance;

extern const char *const provenance_names[PROVENANCE_COUNT];

/* The root's attributes. */
typedef struct {
    Provenance provenance;
    const char *created, *command_line;
    const char *job;    /* the whole job, for job_read_text; job_select then gives a run's */
    const char *inputs; /* JSON: the hash of each input file and plugin, by path */
    const char *read;   /* a line for each thing that was read from a file */
    AdabcoWords swept_keys;
    uint64_t runs, replicates, ranks; /* run i has configuration i / replicates */
    const uint64_t *positions; /* of each configuration in the product of the sweep's lists */
    const char *skipped;       /* a line for each combination that did not apply */
    uint64_t replaces;         /* the number of the backup that --force made, else 0 */
} ArchiveHeader;

/* What is fixed about a run before its first round. */
typedef struct {
    ExperimentFacts facts;
    uint64_t rounds, replicate, ranks;
    uint64_t record_every;
    double record_growth;      /* NaN for none */
    uint64_t planned_rows;     /* the length of each column */
    uint64_t checkpoint_bytes; /* 0 if the run cannot save its state */
    Revisions revisions;
} RunShape;

#endif
