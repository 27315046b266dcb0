#include "linalg/blocks/hull.h"

#include "linalg/coordinates.h"

#include <string.h>

typedef struct {
    Hull base;
    const AdabcoPart *parts;
    size_t count;
    double *work;
} BlockHull;

static void reduce(const Hull *hull, size_t dim, const double *vector, double *reduced) {
    (void)dim;
    const BlockHull *self = (const BlockHull *)hull;
    for (const AdabcoPart *part = self->parts; part < self->parts + self->count; part++) {
        const AdabcoBody *body = part->body;
        hull_reduce(body->hull, body->dim,
                    coordinates_gather(part->coordinates, vector, self->work), self->work);
        memcpy(reduced, self->work, body->intrinsic_dim * sizeof *reduced);
        reduced += body->intrinsic_dim;
    }
}

/* From the last part to the first, so that it can work in place. */
static void expand(const Hull *hull, size_t dim, const double *reduced, double *vector) {
    const BlockHull *self = (const BlockHull *)hull;
    reduced += dim - hull->codimension;
    for (size_t k = self->count; k-- > 0;) {
        const AdabcoPart *part = &self->parts[k];
        reduced -= part->body->intrinsic_dim;
        hull_expand(part->body->hull, part->body->dim, reduced, self->work);
        memset(vector + part->coordinates.first, 0,
               (part->coordinates.indices ? dim : part->body->dim) * sizeof *vector);
        coordinates_add(part->coordinates, 1, self->work, vector);
    }
}

static void flatten(const Hull *hull, size_t dim, double *vector) {
    const BlockHull *self = (const BlockHull *)hull;
    for (const AdabcoPart *part = self->parts; part < self->parts + self->count; part++) {
        coordinates_gather(part->coordinates, vector, self->work);
        double *own = coordinates_place(part->coordinates, vector, self->work);
        hull_flatten(part->body->hull, part->body->dim, own);
        memset(vector, 0, part->coordinates.indices ? dim * sizeof *vector : 0);
        coordinates_scatter(part->coordinates, own, vector);
    }
}

static const HullOperations operations = {
    .reduce = reduce, .expand = expand, .flatten = flatten, .exact = true};

AdabcoStatus block_hull_create(AdabcoContext *context, size_t dim, const AdabcoPart *parts,
                               size_t count, const Hull **hull) {
    size_t codimension = dim;
    bool costly = false, needed = false;
    for (size_t k = 0; k < count; k++) {
        codimension -= parts[k].body->intrinsic_dim;
        needed |= parts[k].body->hull != NULL;
        costly |= parts[k].body->hull && parts[k].body->hull->costly;
    }
    BlockHull *self = adabco_allocate(context, 1, sizeof *self);
    double *work = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    *self = (BlockHull){{.operations = &operations, .codimension = codimension, .costly = costly},
                        parts,
                        count,
                        work};
    *hull = codimension > 0 || needed ? &self->base : NULL;
    return ADABCO_OK;
}

size_t block_hull_parts(const Hull *hull, const AdabcoPart **parts) {
    if (!hull || hull->operations != &operations) {
        return 0;
    }
    *parts = ((const BlockHull *)hull)->parts;
    return ((const BlockHull *)hull)->count;
}
