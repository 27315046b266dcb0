#include "domains/domain.h"

extern const AdabcoDomain box_domain, ball_domain, ellipsoid_domain, simplex_domain, l1_ball_domain,
    polytope_domain, random_polytope_domain, birkhoff_domain, flow_domain, spectrahedron_domain,
    product_domain, intersection_domain;

const AdabcoDomain *const builtin_domains[] = {&box_domain,
                                               &ball_domain,
                                               &ellipsoid_domain,
                                               &simplex_domain,
                                               &l1_ball_domain,
                                               &polytope_domain,
                                               &random_polytope_domain,
                                               &birkhoff_domain,
                                               &flow_domain,
                                               &spectrahedron_domain,
                                               &product_domain,
                                               &intersection_domain,
                                               NULL};
