/* A domain turns the `domain` section of a job into a body. The least that it supplies is an
 * interior point and, as a module of its own, a barrier whose `domain` is this one's name. The
 * framework derives everything in adabco/body.h from those two. */
#ifndef ADABCO_DOMAIN_H
#define ADABCO_DOMAIN_H

#include <adabco/body.h>
#include <adabco/module.h>

ADABCO_BEGIN_C

struct AdabcoProjector {
    const AdabcoBody *body;
    void *state; /* set by `start_projector` */
};

/* Each is optional, and has the meaning of the function of its name in adabco/body.h. A formula is
 * quicker and tighter than what the framework derives. The context is that of a run, which may end
 * before the body does, so whatever a body caches goes into memory that it took in `create`. */
struct AdabcoBodyOperations {
    double (*gauge)(const AdabcoContext *context, const double *x);
    double (*chord)(const AdabcoContext *context, const double *x, const double *direction);
    void (*chords)(const AdabcoContext *context, const double *x, const double *direction,
                   double *forward, double *backward);
    AdabcoStatus (*support)(AdabcoContext *context, const double *direction, double *bound,
                            double *point);
    AdabcoStatus (*range)(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high);
    AdabcoStatus (*extent)(AdabcoContext *context, const double **lower, const double **upper);
    AdabcoStatus (*farthest)(AdabcoContext *context, const double *point, double *distance);
    AdabcoStatus (*farthest_l1)(AdabcoContext *context, const double *point, double *distance);
    AdabcoStatus (*inner_radius)(AdabcoContext *context, double *radius);
    AdabcoStatus (*diameter)(AdabcoContext *context, double *diameter);
    AdabcoStatus (*facets)(AdabcoContext *context, AdabcoFacets *facets);

    /* 0 < shrink <= 1. The other two are for a projector that remembers its last answer. */
    AdabcoStatus (*project)(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x);
    AdabcoStatus (*start_projector)(AdabcoContext *context, AdabcoProjector *projector);
    void (*visit_projector)(void *state, AdabcoSnapshot *snapshot);

    /* Where it costs O(dim): replaces an x outside K by the nearest point of K, in the norm of a
     * diagonal matrix of positive weights. */
    void (*project_weighted)(const AdabcoBody *body, const double *weights, double *x);
};

/* Known before the body is built. Only `dim` is required; the next three estimate memory and time.
 */
typedef struct {
    size_t dim;
    size_t facets;    /* of a polytope */
    double entries;   /* stored numbers of its rows */
    bool dense;       /* barriers on it have no structured Hessian */
    const char *read; /* one line on what was read from a file, or NULL */

    /* Set by a sparse polytope: the entries of its factor, and the work of computing them. */
    bool sparse;
    double factor_entries, factor_operations;

    size_t eigen_order; /* of an eigen-solve that its barrier needs in every round, else 0 */
} AdabcoDomainSize;

typedef struct {
    AdabcoModule module;

    /* Checks the parameters and gives the size, reading no more than it must. `default_dim`, unless
     * 0, is the dimension that the rest of the job suggests. */
    AdabcoStatus (*measure)(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size);

    /* On entry context->body is `body`, whose `dim` is set and whose `details` is the state. Sets
     * `center` to any interior point; unless the body has its own `gauge`, the framework then moves
     * it to the barrier's minimiser. The context lives as long as the body, which may serve many
     * runs, so nothing that it caches may change a later answer. */
    AdabcoStatus (*create)(AdabcoContext *context, void *state, AdabcoBody *body);
} AdabcoDomain;

/* For `create`: confines the body to the points x with normal . x = normal . center, for each of
 * `count` normals of dim entries, one after another. They may be dependent. */
AdabcoStatus adabco_body_set_equalities(AdabcoContext *context, AdabcoBody *body, size_t count,
                                        const double *normals);

/* For a domain that is made of others, and has a parameter of the type ADABCO_DOMAINS: measures one
 * of them, as often as needed, and then builds its body. */
AdabcoStatus adabco_domain_measure(AdabcoContext *context, AdabcoBoundDomain *domain,
                                   size_t default_dim, AdabcoDomainSize *size);
AdabcoStatus adabco_domain_build(AdabcoContext *context, AdabcoBoundDomain *domain,
                                 const AdabcoBody **body);

ADABCO_END_C

#endif
