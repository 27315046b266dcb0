/* An orthonormal basis N of the directions that satisfy a body's equalities. A few equalities are
 * held as Householder reflections: O(equalities * dim) memory and work, so that sparse rows can
 * stay sparse. Equalities with a pattern, of which there may be very many, bring their own
 * operations. */
#ifndef LINALG_HULL_H
#define LINALG_HULL_H

#include <adabco/context.h>

typedef struct AdabcoHull Hull;

/* As hull_reduce, hull_expand and hull_flatten below. */
typedef struct {
    void (*reduce)(const Hull *hull, size_t dim, const double *vector, double *reduced);
    void (*expand)(const Hull *hull, size_t dim, const double *reduced, double *vector);
    void (*flatten)(const Hull *hull, size_t dim, double *vector);

    bool exact; /* `flatten` leaves exact zeros or exact symmetry */
} HullOperations;

/* The first member of each implementation. */
struct AdabcoHull {
    const HullOperations *operations;
    size_t codimension;
    bool costly; /* flattening is a linear solve */
};

/* From `count` normals of length dim, one after another, which may be dependent and are
 * overwritten. A normal within `tolerance` of the others' span, after scaling to length 1, adds
 * nothing. The hull is NULL if none is left. */
AdabcoStatus hull_create(AdabcoContext *context, size_t dim, size_t count, double *normals,
                         double tolerance, const Hull **hull);

/* Replaces a hull that is not held as reflections by one that is, with another basis N. */
AdabcoStatus hull_explicit(AdabcoContext *context, size_t dim, const Hull **hull);

/* The number of independent equalities; 0 for NULL. */
size_t hull_codimension(const Hull *hull);

/* For reflections only. An orthonormal basis of the normals: hull_codimension vectors, one after
 * another. */
const double *hull_normals(const Hull *hull);

/* For reflections only. N is the leading columns of I - W V'. Both have hull_codimension columns of
 * dim entries. */
void hull_reflections(const Hull *hull, const double **w, const double **v);

/* N' v, N z, and N N' v in place. A NULL hull has N = I. A result may overwrite its argument. */
void hull_reduce(const Hull *hull, size_t dim, const double *vector, double *reduced);
void hull_expand(const Hull *hull, size_t dim, const double *reduced, double *vector);
void hull_flatten(const Hull *hull, size_t dim, double *vector);

/* For a gradient that only meets the hull's directions, such as a solve's right side. Flattening it
 * keeps a large normal part from causing cancellation. A costly hull leaves it as it is: its factor
 * needs no such help, and where the variables' scales differ, flattening would spoil it. */
static inline void hull_flatten_gradient(const Hull *hull, size_t dim, double *gradient) {
    if (hull && !hull->costly) {
        hull_flatten(hull, dim, gradient);
    }
}

#endif
