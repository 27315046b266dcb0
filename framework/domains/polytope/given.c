/* The domain `polytope`: constraints from the job or from a file. */
#include "core/context.h"
#include "domains/keys.h"
#include "domains/polytope/hdf5.h"
#include "domains/polytope/limits.h"
#include "io/file.h"
#include "io/polytopes/formats.h"
#include "io/polytopes/text.h"

#include <fnmatch.h>

typedef enum { FORMAT_AUTO, FORMAT_INE, FORMAT_MPS, FORMAT_HDF5 } Format;

static const char *const format_names[] = {"auto", "ine", "mps", "h5", NULL};

typedef struct {
    uint64_t dim;
    const char *file;
    int format;
    AdabcoWords ignore;
    AdabcoTable inequalities, equalities;
    AdabcoVector bounds, levels, lower, upper;

    AdabcoContext parsed; /* holds the constraints from `measure` until `create` */
    Constraints constraints;
} Given;

static size_t read_inline_row(void *source, size_t row, size_t *columns, double *values) {
    const Given *self = source;
    const size_t dim = self->constraints.dim, count = self->inequalities.rows;
    const double *entries = row < count ? self->inequalities.values + row * dim
                                        : self->equalities.values + (row - count) * dim;
    return compress_row(dim, entries, 1, columns, values);
}

static AdabcoStatus check_side(AdabcoContext *context, const char *matrix_key, AdabcoTable matrix,
                               const char *side_key, AdabcoVector side) {
    if (side.count != matrix.rows) {
        return adabco_reject(context, "domain.%s has %zu rows, but domain.%s has %zu entries",
                             matrix_key, matrix.rows, side_key, side.count);
    }
    return ADABCO_OK;
}

static AdabcoStatus describe_inline(AdabcoContext *context, Given *self) {
    const size_t first_equality = self->inequalities.rows;
    const size_t dim = first_equality ? self->inequalities.columns : self->equalities.columns;
    const size_t count = first_equality + self->equalities.rows;
    if (first_equality == 0 && (count == 0 || self->lower.count + self->upper.count == 0)) {
        return adabco_reject(context, "a polytope needs domain.file, or domain.A and domain.b");
    }
    ADABCO_TRY(check_side(context, "A", self->inequalities, "b", self->bounds));
    ADABCO_TRY(check_side(context, "E", self->equalities, "e", self->levels));
    if (self->equalities.rows > 0 && self->equalities.columns != dim) {
        return adabco_reject(context, "domain.A has %zu columns, but domain.E has %zu", dim,
                             self->equalities.columns);
    }
    double *bounds = adabco_doubles(context, count);
    bool *equal = adabco_allocate(context, count, sizeof *equal);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < count; i++) {
        equal[i] = i >= first_equality;
        bounds[i] = equal[i] ? self->levels.values[i - first_equality] : self->bounds.values[i];
    }
    self->constraints = (Constraints){.origin = self->equalities.rows ? "domain.A, b, E and e"
                                                                      : "domain.A and domain.b",
                                      .dim = dim,
                                      .count = count,
                                      .entries = (double)count * (double)dim,
                                      .read_row = read_inline_row,
                                      .source = self,
                                      .bounds = bounds,
                                      .equal = equal};
    return ADABCO_OK;
}

static AdabcoStatus choose_format(AdabcoContext *context, Given *self) {
    if (self->inequalities.rows || self->equalities.rows || self->bounds.count ||
        self->levels.count) {
        return adabco_reject(context, "give domain.file or domain.A, b, E and e, not both");
    }
    static const struct {
        const char *pattern;
        Format format;
    } endings[] = {{"*.ine?(.gz|.bz2|.xz|.zip)", FORMAT_INE},
                   {"*.mps?(.gz|.bz2|.xz|.zip)", FORMAT_MPS},
                   {"*.@(h5|hdf5|mat)", FORMAT_HDF5}};
    for (size_t k = 0; self->format == FORMAT_AUTO && k < sizeof endings / sizeof *endings; k++) {
        if (fnmatch(endings[k].pattern, self->file, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            self->format = (int)endings[k].format;
        }
    }
    if (self->format == FORMAT_AUTO) {
        return adabco_reject(
            context,
            "domain.file: %s does not end in .ine, .mps, .h5 or .mat; if it is one "
            "of those, set domain.format",
            self->file);
    }
    return ADABCO_OK;
}

static PolytopeFile hdf5_file(const Given *self) {
    return (PolytopeFile){self->file, self->ignore, self->lower, self->upper};
}

static AdabcoStatus read_size(AdabcoContext *context, Given *self, AdabcoDomainSize *size) {
    const Constraints *constraints = &self->constraints;
    if (self->file) {
        ADABCO_TRY(choose_format(context, self));
        if (self->format == FORMAT_HDF5) {
            const PolytopeFile file = hdf5_file(self);
            return measure_hdf5(context, &file, size, &self->constraints.remark);
        }
        char *contents = NULL;
        ADABCO_TRY(text_load(context, self->file, &contents));
        ADABCO_TRY((self->format == FORMAT_INE ? parse_ine : parse_mps)(
            context, self->file, contents, &self->constraints));
        adabco_release(context, contents);
    } else {
        ADABCO_TRY(describe_inline(context, self));
    }
    ADABCO_TRY(
        polytope_check_size(context, constraints->origin, constraints->dim, constraints->count));
    ADABCO_TRY(add_job_limits(context, self->lower, self->upper, &self->constraints));
    return polytope_measure(context, constraints, size);
}

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    (void)default_dim;
    Given *self = state;
    self->parsed = context_scratch(context);
    const AdabcoStatus status = read_size(&self->parsed, self, size);
    ADABCO_TRY(context_report(&self->parsed, status, &context->error));
    if (self->dim && self->dim != size->dim) {
        return adabco_reject(context, "domain.dim is %zu, but the polytope has %zu variables",
                             (size_t)self->dim, size->dim);
    }
    self->dim = size->dim;
    if (self->file) {
        const char *remark = self->constraints.remark;
        size->read =
            context_format(context, "%s: %zu variables, %zu constraints%s%s", file_name(self->file),
                           size->dim, size->facets, remark ? "; " : "", remark ? remark : "");
    }
    return adabco_allocated(context);
}

static void destroy(void *state) {
    context_close(&((Given *)state)->parsed);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    Given *self = state;
    const PolytopeFile file = hdf5_file(self);
    const AdabcoStatus status = self->file && self->format == FORMAT_HDF5
                                    ? create_from_hdf5(context, &file, body)
                                    : presolve(context, &self->constraints, body);
    destroy(self);
    return status;
}

static const AdabcoParameter parameters[] = {
    {"file", ADABCO_PATH, offsetof(Given, file), NULL, NULL, NULL,
     "a cdd .ine or an .mps file, perhaps compressed, or an .h5 or .mat file with A and b"},
    {"format", ADABCO_CHOICE, offsetof(Given, format), "auto", NULL, format_names,
     "the file's format: by default what its name ends in"},
    {"ignore", ADABCO_WORDS, offsetof(Given, ignore), NULL, NULL, NULL,
     "datasets of an HDF5 file that hold no constraints"},
    {"A", ADABCO_TABLE, offsetof(Given, inequalities), NULL, NULL, NULL,
     "instead of a file, the rows of A x <= b"},
    {"b", ADABCO_VECTOR, offsetof(Given, bounds), NULL, NULL, NULL, "one bound for each row of A"},
    {"E", ADABCO_TABLE, offsetof(Given, equalities), NULL, NULL, NULL, "the rows of E x = e"},
    {"e", ADABCO_VECTOR, offsetof(Given, levels), NULL, NULL, NULL, "one value for each row of E"},
    {"lower", ADABCO_VECTOR, offsetof(Given, lower), NULL, NULL, NULL,
     "further lower bounds: one for all variables or one for each, with -1e20 for none"},
    {"upper", ADABCO_VECTOR, offsetof(Given, upper), NULL, NULL, NULL,
     "further upper bounds, likewise; they make an unbounded file usable"},
    DIM_PARAMETER(Given),
    {0}};

const AdabcoDomain polytope_domain = {.module = {.name = "polytope",
                                                 .summary = "the points with A x <= b and E x = e",
                                                 .parameters = parameters,
                                                 .state_size = sizeof(Given),
                                                 .stateless = true,
                                                 .destroy = destroy,
                                                 .revision = 1},
                                      .measure = measure,
                                      .create = create};
