/* The state of the two dense factors. Both hold a root G of the inverse of N'AN, G G' = (N'AN)^-1:
 * R^-1 for the Cholesky factor R, or the eigenvectors times the eigenvalues' inverse roots. */
#ifndef LINALG_DENSE_FACTOR_H
#define LINALG_DENSE_FACTOR_H

#include "linalg/dense/decompose.h"
#include "linalg/kinds.h"

typedef struct {
    Factor base;
    size_t n;
    const Hull *pattern; /* the body's own hull, where flattening by it is exact */

    Cyclic basis; /* G = basis diag(scales) */
    Shape shape;
    double *scales; /* NULL for ones */
    double *root_values,
        *unshifted_scales; /* eigen: `scales` until an update, and before a shift */
    bool updated;          /* F itself is G */

    Cyclic triangle;    /* Cholesky: R */
    EigenSolver solver; /* eigen */

    double *panel, *other_panel; /* adjacent, each of PANEL_WIDTH vectors of dim entries */
    double *probe;               /* n fixed numbers of random sign and a size near 1 */
    double *hull_work;           /* (dim + codimension) x codimension */

    double *inverse_diagonal; /* of F F' */
    struct {                  /* since the latest `compute` */
        bool diagonal;
        double identity_trace; /* 0 if not known */
        AdabcoMatrix fixed;
        double fixed_trace;
    } known;
} DenseFactor;

AdabcoStatus dense_factor_compute(AdabcoContext *context, Factor *base, const AdabcoMatrix *terms,
                                  size_t count);
bool dense_factor_update(const AdabcoContext *context, Factor *base, const AdabcoRows *rows,
                         size_t count, const uint32_t *indices, const double *changes);
AdabcoStatus dense_factor_trace(AdabcoContext *context, Factor *base, const AdabcoMatrix *matrix,
                                double *trace);

/* These work on `width` vectors, dim apart, and may destroy their arguments. */

/* out = N G panel */
void dense_root_apply(const AdabcoContext *context, const DenseFactor *factor, size_t width,
                      double *panel, double *out);

/* out = G' N' panel */
void dense_root_apply_transpose(const AdabcoContext *context, const DenseFactor *factor,
                                size_t width, double *panel, double *out);

/* Puts up to PANEL_WIDTH columns of N G in factor->panel, and returns their number. */
size_t dense_root_columns(const AdabcoContext *context, DenseFactor *factor, size_t column);

#endif
