/* Vaidya's volumetric barrier V(x) = log det(S'S)/2, where row i of S is a_i / slack_i. With m
 * facets in n dimensions, 9 sqrt(m) V is self-concordant with nu = 9 sqrt(m) n, though V itself is
 * not. If P = UU' projects onto the columns of S, and sigma is its diagonal, then
 *
 *     grad V = S' sigma,   Hess V = S' (3 diag(sigma) - 2 P o P) S.
 *
 * Proof of the claim. For a direction h, let d = Sh, D = diag d, M = U'DU and N = (I - P)DU. In
 * Frobenius norms, the derivatives along h are
 *
 *     V1 = tr M,   V2 = |M|^2 + 3 |N|^2,   V3 = 2 tr M^3 + 6 tr MN'N + 12 tr N'DN.
 *
 * So V1^2 <= n V2 and |V3| <= 6 max |d_i| V2. Let q = sum sigma_i d_i^2 = |M|^2 + |N|^2 <= V2. Then
 * |d_i| <= sqrt(q / sigma_i). Since d = Pd and |P_ij| <= sqrt(sigma_i sigma_j), also
 * |d_i| <= sqrt(sigma_i m q). Their product gives d_i^2 <= sqrt(m) V2, and hence
 * |V3| <= 6 m^(1/4) V2^(3/2). The factor 9 sqrt(m) turns 6 m^(1/4) into 2.
 *
 * Every rank does all of the work, O(m^2 n) a point, and the framework spreads the Hessian. */
#include <adabco/plugin.h>
#include <string.h>

typedef struct {
    AdabcoFacets facets;
    size_t m, n, dim;
    double scale;
    double *rows;    /* the a_i, one after another */
    double *reduced; /* the same in a basis of the affine hull */

    /* For the loaded point. */
    double *slacks;
    double *basis; /* n orthonormal vectors that span the columns of S */
    double *sigma;
    double log_volume;
    double *hessian;

    double *facet_work, *point_work;
} Volumetric;

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    Volumetric *self = state;
    ADABCO_TRY(adabco_body_facets(context, &self->facets));
    const size_t m = self->m = self->facets.count;
    const size_t n = self->n = context->body->intrinsic_dim;
    const size_t dim = self->dim = context->body->dim;
    self->scale = 9 * sqrt((double)m);
    traits->nu = self->scale * (double)n;

    self->rows = adabco_doubles(context, m * dim);
    self->reduced = adabco_doubles(context, m * n);
    self->slacks = adabco_doubles(context, m);
    self->basis = adabco_doubles(context, m * n);
    self->sigma = adabco_doubles(context, m);
    self->hessian = adabco_doubles(context, dim * dim);
    self->facet_work = adabco_doubles(context, m);
    self->point_work = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_rows_copy(context, self->facets.rows, 0, m, self->rows);
    for (size_t i = 0; i < m; i++) {
        adabco_body_reduce(context->body, self->rows + i * dim, self->point_work);
        memcpy(self->reduced + i * n, self->point_work, n * sizeof(double));
    }
    return ADABCO_OK;
}

/* Gram-Schmidt, done twice for accuracy. The lengths that are left multiply to sqrt(det S'S). */
static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    Volumetric *self = state;
    const size_t m = self->m, n = self->n;
    if (!adabco_facets_slacks(context, &self->facets, x, self->slacks)) {
        return ADABCO_OUTSIDE;
    }
    self->log_volume = 0;
    memset(self->sigma, 0, m * sizeof(double));
    for (size_t k = 0; k < n; k++) {
        double *column = self->basis + k * m;
        for (size_t i = 0; i < m; i++) {
            column[i] = self->reduced[i * n + k] / self->slacks[i];
        }
        for (size_t j = 0; j < 2 * k; j++) {
            const double *earlier = self->basis + j % k * m;
            adabco_add_scaled(m, column, -adabco_dot(m, earlier, column), earlier, column);
        }
        const double length = adabco_norm(m, column);
        self->log_volume += log(length);
        for (size_t i = 0; i < m; i++) {
            column[i] /= length;
            self->sigma[i] += column[i] * column[i];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *out) {
    const Volumetric *self = state;
    *out = self->scale * self->log_volume;
    return ADABCO_OK;
}

/* out = S' weights */
static void combine(const Volumetric *self, const double *weights, double *out) {
    memset(out, 0, self->dim * sizeof *out);
    for (size_t i = 0; i < self->m; i++) {
        adabco_add_scaled(self->dim, out, weights[i] / self->slacks[i], self->rows + i * self->dim,
                          out);
    }
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *out) {
    const Volumetric *self = state;
    combine(self, self->sigma, out);
    adabco_scale(self->dim, self->scale, out, out);
    return ADABCO_OK;
}

/* Row i of 3 diag(sigma) - 2 P o P. */
static void middle_row(const Volumetric *self, size_t i, double *row) {
    const size_t m = self->m;
    memset(row, 0, m * sizeof *row);
    for (size_t k = 0; k < self->n; k++) {
        adabco_add_scaled(m, row, self->basis[k * m + i], self->basis + k * m, row);
    }
    for (size_t j = 0; j < m; j++) {
        row[j] *= -2 * row[j];
    }
    row[i] += 3 * self->sigma[i];
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *out) {
    Volumetric *self = state;
    const size_t dim = self->dim;
    memset(self->hessian, 0, dim * dim * sizeof(double));
    for (size_t i = 0; i < self->m; i++) {
        middle_row(self, i, self->facet_work);
        combine(self, self->facet_work, self->point_work);
        for (size_t j = 0; j < dim; j++) {
            double *row = self->hessian + j * dim;
            adabco_add_scaled(dim, row, self->rows[i * dim + j] / self->slacks[i], self->point_work,
                              row);
        }
    }
    *out = (AdabcoMatrix){.scale = self->scale, .dense = self->hessian};
    return ADABCO_OK;
}

static const AdabcoBarrier volumetric = {
    .module = {.name = "volumetric",
               .summary = "Vaidya's barrier, scaled to be self-concordant",
               .state_size = sizeof(Volumetric),
               .stateless = true},
    .shapes = ADABCO_POLYTOPE,
    .create = create,
    .load = load,
    .value = value,
    .gradient = gradient,
    .hessian = hessian};

static const AdabcoBarrier *const barriers[] = {&volumetric, NULL};
ADABCO_PLUGIN(.barriers = barriers);
