/* The operations of a body that its domain does not supply, derived from its own barrier R, whose
 * parameter is nu. Each has the meaning of the function of its name in adabco/body.h, and starts
 * afresh, so that no answer depends on earlier questions. */
#ifndef DOMAINS_DERIVED_DERIVED_H
#define DOMAINS_DERIVED_DERIVED_H

#include "domains/derived/newton.h"
#include "domains/shape.h"

/* Every body is the first member of one of these. */
typedef struct {
    AdabcoBody body;
    AdabcoContext *owner; /* the context that made it, which holds what is allocated later */
    double *work;         /* dim numbers */
    double outer_radius;  /* about the centre; 0 until it is needed */

    /* Only for a body that lacks an operation. */
    Newton newton;
    double *minimizer; /* of R */
    double scale;      /* a length that is typical of the body */
    double *offset;    /* work space for the gauge */
    Extent extent;
} Body;

static inline Body *body_of(const AdabcoContext *context) {
    return (Body *)context->body;
}

/* Completes context->body, which is `self`. */
AdabcoStatus derived_create(AdabcoContext *context, Body *self);

/* Calls `function` with the owner's context and this body, and passes on its message. */
typedef AdabcoStatus BodyFunction(AdabcoContext *owner, Body *body, void *argument);
AdabcoStatus derived_call(AdabcoContext *context, BodyFunction *function, void *argument);

/* Puts Newton's method at the minimiser of R, with the Hessian there factored. */
AdabcoStatus derived_restart(AdabcoContext *owner, Body *self);

/* After a restart: the body lies within this distance of the minimiser, in the Hessian's norm. */
double derived_outer_radius(const Body *self);

/* chord.c */
double derived_gauge(const AdabcoContext *context, const double *x);
double derived_chord(const AdabcoContext *context, const double *x, const double *direction);
void derived_chords(const AdabcoContext *context, const double *x, const double *direction,
                    double *forward, double *backward);

/* The shorter of those two, less at most 0.5%, for a third of the work. It is the same for the
 * opposite direction. */
double derived_rough_chord(const AdabcoContext *context, const double *x, const double *direction);

/* central_path.c. The tolerance is relative to the body's width in that direction. */
AdabcoStatus derived_support_within(AdabcoContext *context, const double *direction,
                                    double tolerance, double *bound, double *point);
AdabcoStatus derived_support(AdabcoContext *context, const double *direction, double *bound,
                             double *point);
AdabcoStatus derived_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                             double *x);

/* bounds.c */
AdabcoStatus derived_extent(AdabcoContext *context, const double **lower, const double **upper);
AdabcoStatus derived_farthest(AdabcoContext *context, const double *point, double *distance);
AdabcoStatus derived_diameter(AdabcoContext *context, double *diameter);
AdabcoStatus derived_inner_radius(AdabcoContext *context, double *radius);

#endif
