/* What the product and the intersection share: a list of parts. */
#ifndef DOMAINS_COMPOSITE_PARTS_H
#define DOMAINS_COMPOSITE_PARTS_H

#include "domains/domain.h"
#include "domains/shape.h"

/* The state of both domains. */
typedef struct {
    AdabcoDomains parts;
    Extent extent;
    uint32_t *indices; /* work space of a product */
    double *points;    /* and of an intersection: two of them */
} Composite;

#define PARTS_PARAMETER(help)                                                                      \
    { "parts", ADABCO_DOMAINS, offsetof(Composite, parts), NULL, NULL, NULL, help }

AdabcoStatus composite_check(AdabcoContext *context, const Composite *self);

/* All but the dimension, from the parts as they were last measured. */
AdabcoStatus composite_size(AdabcoContext *context, const Composite *self, AdabcoDomainSize *size);

/* Builds the parts, whose coordinates are shared if body->intersects and otherwise consecutive. */
AdabcoStatus composite_build(AdabcoContext *context, Composite *self, AdabcoBody *body);

/* Operations of both: the shortest of the parts' chords. */
double composite_chord(const AdabcoContext *context, const double *x, const double *direction);
void composite_chords(const AdabcoContext *context, const double *x, const double *direction,
                      double *forward, double *backward);

/* The projector's state is a projector for each part, and then NULL. */
AdabcoStatus composite_start_projector(AdabcoContext *context, AdabcoProjector *projector);
void composite_visit_projector(void *state, AdabcoSnapshot *snapshot);

/* ADABCO_TRY, with a part's body selected during the call. */
#define TRY_ON_PART(part, call)                                                                    \
    do {                                                                                           \
        const AdabcoBody *whole_body = adabco_body_select(context, (part)->body);                  \
        const AdabcoStatus part_status = (call);                                                   \
        adabco_body_select(context, whole_body);                                                   \
        ADABCO_TRY(part_status);                                                                   \
    } while (0)

static inline const AdabcoPart *parts_end(const AdabcoBody *body) {
    return body->parts + body->part_count;
}

#endif
