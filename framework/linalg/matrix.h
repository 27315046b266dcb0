/* What the framework does with the parts of an AdabcoMatrix. */
#ifndef LINALG_MATRIX_H
#define LINALG_MATRIX_H

#include "linalg/dense/cyclic.h"

struct DenseSum {
    Cyclic matrix; /* both triangles */
    double *work;
    bool spread;
};

/* Whether a matrix has only the parts `identity` and `diagonal`, and an entry of their sum. */
bool matrix_is_diagonal(const AdabcoMatrix *matrix);
double matrix_diagonal_part(const AdabcoMatrix *matrix, size_t index);

/* Whether two descriptions name the same arrays, whatever their scales. */
bool matrix_same_parts(const AdabcoMatrix *a, const AdabcoMatrix *b);

/* Where H vanishes on the hull, or its parts cancel, rounding may leave tr(F'HF) just below 0. This
 * makes such a trace 0. `width` is at least tr(F'F), and the size of the numbers that gave it. */
AdabcoStatus matrix_round_trace(AdabcoContext *context, const AdabcoMatrix *matrix, size_t dim,
                                double width, double *trace);

/* out = (the sum of the terms) panel, part by part, for at most PANEL_WIDTH vectors. */
void matrix_multiply(const AdabcoContext *context, const AdabcoMatrix *terms, size_t count,
                     size_t dim, size_t width, const double *panel, double *out);

/* Adds a term's leading block to `target`. With SHAPE_UPPER, the entries below the diagonal end up
 * meaningless. `work` holds 2 PANEL_WIDTH dim numbers. */
void matrix_assemble(const AdabcoContext *context, const AdabcoMatrix *term, size_t dim,
                     Shape shape, double *work, Cyclic *target);

#endif
