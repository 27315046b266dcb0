/* An algorithm proposes points and receives the feedback that it declares; it never holds a loss.
 * docs/writing-algorithms.md has examples. */
#ifndef ADABCO_ALGORITHM_H
#define ADABCO_ALGORITHM_H

#include <adabco/body.h>
#include <adabco/certificate.h>
#include <adabco/geometry.h>
#include <adabco/mirror.h>
#include <adabco/module.h>
#include <adabco/query.h>

typedef struct {
    AdabcoModule module;
    AdabcoFeedback feedback;
    unsigned needs;    /* the constants that a loss must declare */
    bool uses_barrier; /* `create` gets a geometry, and makes at least one leader or mirror */

    /* Required. `create` gets the run's constants. It also marks which numbers of a report the
     * algorithm has, by setting those fields of `reported`, all NaN on entry, to 0. */
    AdabcoStatus (*create)(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported);

    /* Required. `ask` begins a round, counted from 1, with that round's constants. `tell` ends it
     * with one value for each point of the query, or with a gradient. */
    AdabcoStatus (*ask)(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query);
    AdabcoStatus (*tell)(AdabcoContext *context, void *state, const double *feedback);

    /* Optional. Called after some rounds only, so it must not affect later ones. */
    AdabcoStatus (*report)(AdabcoContext *context, void *state, AdabcoReport *report);

    /* An algorithm without a barrier sets this if it begins at context->start, where the job gives
     * one; otherwise such a job is refused. Leaders and mirrors begin there by themselves. */
    bool takes_start;

    bool anytime; /* its plays do not depend on context->rounds */
} AdabcoAlgorithm;

#endif
