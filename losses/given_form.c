#include "given_form.h"

enum { LARGEST_ORDER = 5000 };

/* Relative to the diagonal, as far as numbers that were saved to seven digits may be off. */
static const double ROUNDING = 1e-6;

AdabcoStatus given_form_open(AdabcoContext *context, GivenForm *form, AdabcoLossHints *hints) {
    AdabcoTable table = form->table;
    if (form->file && table.rows) {
        return adabco_reject(context, "give loss.matrix or loss.file, not both");
    }
    if (form->file) {
        static const char *const none[] = {"none"};
        const AdabcoDataSource source = {.file = form->file, .ignore = {1, none, NULL}};
        AdabcoData data;
        ADABCO_TRY(adabco_data_read(context, &source, &data));
        table = (AdabcoTable){data.rows, data.columns, data.values};
        hints->read = data.summary;
    }
    if (table.rows != table.columns || table.rows > LARGEST_ORDER) {
        return adabco_reject(context, "%s is %zu by %zu; Q must be square, of order at most %d",
                             form->file ? form->file : "loss.matrix", table.rows, table.columns,
                             LARGEST_ORDER);
    }
    form->dim = table.rows;
    form->entries = adabco_doubles(context, table.rows * table.rows);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(table.rows * table.rows, 1, table.values, form->entries);
    hints->dim = table.rows ? table.rows : hints->dim;
    return ADABCO_OK;
}

static AdabcoStatus symmetrize(AdabcoContext *context, const char *origin, size_t dim, double *q) {
    for (size_t i = 0; i < dim; i++) {
        for (size_t j = 0; j < i; j++) {
            const double size = sqrt(fabs(q[i * dim + i])) * sqrt(fabs(q[j * dim + j]));
            if (fabs(q[i * dim + j] - q[j * dim + i]) > ROUNDING * size) {
                return adabco_reject(context,
                                     "%s is not symmetric: row %zu, column %zu has %g, and its "
                                     "mirror image %g",
                                     origin, i + 1, j + 1, q[i * dim + j], q[j * dim + i]);
            }
            q[i * dim + j] = q[j * dim + i] = (q[i * dim + j] + q[j * dim + i]) / 2;
        }
    }
    return ADABCO_OK;
}

/* Scaled to a unit diagonal, the least eigenvalue does not depend on the coordinates' units. One
 * that rounding has taken below 0 is lifted there, so that the loss is convex. */
static AdabcoStatus make_convex(AdabcoContext *context, const char *origin, size_t dim, double *q,
                                double *work) {
    double *values = work + dim * dim;
    for (size_t i = 0; i < dim; i++) {
        values[i] = q[i * dim + i] != 0 ? 1 / sqrt(fabs(q[i * dim + i])) : 1e50;
    }
    for (size_t k = 0; k < dim * dim; k++) {
        work[k] = q[k] * values[k / dim] * values[k % dim];
    }
    ADABCO_TRY(adabco_eigenvalues(context, dim, work, values));
    if (!(values[0] >= -ROUNDING * sqrt((double)dim))) {
        return adabco_reject(context, "%s has a negative eigenvalue, so the loss is not convex",
                             origin);
    }
    for (size_t i = 0; i < dim; i++) {
        q[i * dim + i] *= 1 + fmax(1e-14 * (double)dim - values[0], 0);
    }
    return ADABCO_OK;
}

AdabcoStatus given_form_create(AdabcoContext *context, GivenForm *form, AdabcoMatrix *matrix,
                               double *least, double *greatest) {
    const char *origin = form->file ? form->file : "loss.matrix";
    const size_t dim = form->dim;
    if (dim != context->body->dim) {
        return adabco_reject(context, "%s has %zu rows, but the domain has %zu coordinates", origin,
                             dim, context->body->dim);
    }
    double *work = adabco_doubles(context, dim * dim + dim), *values = NULL;
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(symmetrize(context, origin, dim, form->entries));
    ADABCO_TRY(make_convex(context, origin, dim, form->entries, work));
    adabco_scale(dim * dim, 1, form->entries, work);
    values = work + dim * dim;
    ADABCO_TRY(adabco_eigenvalues(context, dim, work, values));
    const double error = 1e-13 * (double)dim * values[dim - 1];
    *least = fmax(values[0] - error, 0);
    *greatest = values[dim - 1] + error;
    adabco_release(context, work);
    *matrix = (AdabcoMatrix){.scale = 1, .dense = form->entries, .fixed = true};
    return ADABCO_OK;
}
