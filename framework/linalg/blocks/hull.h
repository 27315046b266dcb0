/* The hull of a product: each block of coordinates has equalities of its own, and a coordinate
 * that is in no block is fixed. */
#ifndef LINALG_BLOCKS_HULL_H
#define LINALG_BLOCKS_HULL_H

#include "linalg/hull.h"

#include <adabco/body.h>

/* The parts are consecutive and cover every coordinate, or there is one, with `indices`. They must
 * outlive the hull, which is NULL if no part has one. */
AdabcoStatus block_hull_create(AdabcoContext *context, size_t dim, const AdabcoPart *parts,
                               size_t count, const Hull **hull);

/* Those parts and their number, or 0 for a hull of another kind. */
size_t block_hull_parts(const Hull *hull, const AdabcoPart **parts);

#endif
