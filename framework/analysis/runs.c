#include "analysis/runs.h"

#include <math.h>
#include <string.h>

Field run_field(const Run *run, const char *name) {
    for (Field field = 0; field < FIELD_DECLARED; field++) {
        if (field_formats[field].axis == AXIS_NONE &&
            strcmp(field_formats[field].name, name) == 0) {
            return field;
        }
    }
    return declared_field(&run->stored.shape.facts, name);
}

bool run_has(const Run *run, Field field) {
    const ExperimentFacts *facts = &run->stored.shape.facts;
    const bool is_bound = field == FIELD_BOUND || field == declared_field(facts, "printed_bound");
    return field < FIELD_COUNT && field_width(facts, field) &&
           !(is_bound && (facts->approximate || facts->reactive));
}

AdabcoStatus run_entry(AdabcoContext *context, const Run *run, Field field, uint64_t row,
                       double *values) {
    return archive_read(context, run->archive, &run->stored, field, row, 1, values);
}

AdabcoStatus run_last(AdabcoContext *context, const Run *run, Field field, double *number) {
    const uint64_t rows = run->stored.rows;
    *number = NAN;
    return rows && run_has(run, field)
               ? run_entry(context, run, field, field < COLUMN_COUNT ? rows - 1 : 0, number)
               : ADABCO_OK;
}

AdabcoStatus run_last_round(AdabcoContext *context, const Run *run, double *round) {
    const bool finished = run->stored.status == RUN_FINISHED;
    *round = finished ? (double)run->stored.shape.rounds : 0;
    return finished || !run->stored.rows ? ADABCO_OK : run_last(context, run, FIELD_ROUND, round);
}

AdabcoStatus run_column(AdabcoContext *context, const Run *run, Field field, double **values) {
    const ArchiveRun *stored = &run->stored;
    *values = adabco_doubles(context, stored->rows * field_width(&stored->shape.facts, field));
    ADABCO_TRY(adabco_allocated(context));
    return archive_read(context, run->archive, stored, field, 0, stored->rows, *values);
}
