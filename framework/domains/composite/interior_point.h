/* A point inside every part of an intersection, found from the parts' barriers alone. */
#ifndef DOMAINS_COMPOSITE_INTERIOR_POINT_H
#define DOMAINS_COMPOSITE_INTERIOR_POINT_H

#include <adabco/body.h>

/* Sets the `hull` and `center` of context->body, or refuses an intersection that is empty or flat.
 */
AdabcoStatus find_interior_point(AdabcoContext *context, AdabcoBody *body);

#endif
