/* A self-concordant barrier R on the body. Load a point, then ask about it.
 *
 * R may carry any constant: the framework finds its minimum and subtracts it. With equalities,
 * only the gradient's and Hessian's action within the affine hull matters. The answers must be a
 * function of the latest `load` or `conjugate` call's arguments and of what `visit` keeps, to the
 * last bit: a checkpoint is restored by repeating that call. */
#ifndef ADABCO_BARRIER_H
#define ADABCO_BARRIER_H

#include <adabco/body.h>
#include <adabco/module.h>

ADABCO_BEGIN_C

typedef struct {
    double nu;          /* the barrier's parameter */
    bool approximate;   /* sampled, so that the run has no certificate */
    bool refuses_ridge; /* cancels `takes_ridge` on this body */
    bool logarithmic;   /* R is exactly -sum log slack_i over adabco_body_facets */
    bool rounded;       /* it offers `shift_for`, which is worth its cost on this body */
    bool ignores_start; /* its `conjugate` never reads the tilt's `start`, which saves a vector */
} AdabcoBarrierTraits;

/* The problem: minimise R(x) - step (pull . x) + ridge |x|^2 / 2. */
typedef struct {
    double step;
    const double *pull;
    double ridge;        /* 0 unless the barrier `takes_ridge` */
    const double *start; /* an interior point, usually near the answer; given when ridge > 0 */
    const double *shift; /* NULL, or a sum of answers of `shift_for`, to add to the gradient */
} AdabcoTilt;

typedef struct {
    AdabcoModule module;

    /* The AdabcoShape values that it serves, joined by |. Descriptors with one name and different
     * shapes make one barrier. A barrier for polytopes also serves boxes and simplices, unless
     * another of its name does; it gets their rows from adabco_body_facets. */
    unsigned shapes;

    /* Required; `load` may be NULL if there is a `conjugate`. `load` returns ADABCO_OUTSIDE unless
     * x is interior. x stays unchanged until the next load, and so must the Hessian's arrays. */
    AdabcoStatus (*create)(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits);
    AdabcoStatus (*load)(AdabcoContext *context, void *state, const double *x);
    AdabcoStatus (*value)(AdabcoContext *context, void *state, double *value);
    AdabcoStatus (*gradient)(AdabcoContext *context, void *state, double *gradient);
    AdabcoStatus (*hessian)(AdabcoContext *context, void *state, AdabcoMatrix *hessian);

    /* Optional: solves the tilted problem, writes its answer to x and loads that point. With no
     * ridge this is the conjugate map from the gradient step * pull to x. */
    AdabcoStatus (*conjugate)(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x);
    bool takes_ridge;

    /* Optional, on bodies with facets: a k >= 1 such that the Hessians at two points are within a
     * factor k^2 of each other, given the least and greatest ratio of their slacks. */
    double (*drift)(const void *state, double least_ratio, double greatest_ratio);

    /* For approximate barriers. `resample` is called with a point loaded, and draws a new sample
     * there if the old one no longer serves; R has then changed and the point must be loaded again.
     * Callers repeat it until nothing changes at the point that they want, and `settled` says that
     * this may be that point: on the way there, a rough sample will do.
     * `sampling_error` estimates the loaded Hessian's relative error in its worst direction. */
    AdabcoStatus (*resample)(AdabcoContext *context, void *state, bool settled, bool *changed);
    AdabcoStatus (*sampling_error)(AdabcoContext *context, void *state, double *error);

    /* Instead of `shapes`: the name of the domain that it serves. The first such barrier is that
     * domain's own. It must have `load`, and it also answers to the name `log`. */
    const char *domain;

    /* Optional, with `conjugate`. On a body that is 1e6 times longer than it is wide, the last bit
     * of a gradient in the user's coordinates moves x by more than that width. This writes the
     * loaded Hessian H times a direction in coordinates of the barrier's choice that round the
     * body, as at most dim numbers, and gives the local length, the root of direction' H direction.
     */
    AdabcoStatus (*shift_for)(AdabcoContext *context, void *state, const double *direction,
                              double *shift, double *length);
} AdabcoBarrier;

/* A barrier module at work on a body, with a loaded point of its own. */
typedef struct AdabcoBoundBarrier AdabcoBoundBarrier;

/* Makes the barrier of this kind, with default keys, or for NULL the job's barrier with the job's
 * keys. It lasts as long as the context's memory. */
AdabcoStatus adabco_barrier_create(AdabcoContext *context, const AdabcoBody *body, const char *kind,
                                   AdabcoBoundBarrier **barrier);

const AdabcoBarrierTraits *adabco_barrier_traits(const AdabcoBoundBarrier *barrier);

/* The module's operations, on the barrier's own body. `load` works on every barrier, and
 * `conjugate` is refused by one that lacks it. */
AdabcoStatus adabco_barrier_load(AdabcoContext *context, AdabcoBoundBarrier *barrier,
                                 const double *x);
AdabcoStatus adabco_barrier_conjugate(AdabcoContext *context, AdabcoBoundBarrier *barrier,
                                      const AdabcoTilt *tilt, double *x);
AdabcoStatus adabco_barrier_value(AdabcoContext *context, AdabcoBoundBarrier *barrier,
                                  double *value);
AdabcoStatus adabco_barrier_gradient(AdabcoContext *context, AdabcoBoundBarrier *barrier,
                                     double *gradient);
AdabcoStatus adabco_barrier_hessian(AdabcoContext *context, AdabcoBoundBarrier *barrier,
                                    AdabcoMatrix *hessian);

/* For its owner's `visit`. After a restore the owner loads its point again. */
void adabco_barrier_visit(AdabcoBoundBarrier *barrier, AdabcoSnapshot *snapshot);

ADABCO_END_C

#endif
