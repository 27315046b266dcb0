/* What the checks share: seeded points, and a record of each test. */
#ifndef CHECK_TESTER_H
#define CHECK_TESTER_H

#include "check/check.h"

typedef struct {
    AdabcoContext *context;
    const AdabcoBody *body;
    size_t dim;
    Findings *findings;
    AdabcoRandom random;
    uint64_t drawn;
    const double *point; /* where the tests are now */
    char place[80];      /* and that in words */
} Tester;

void tester_start(Tester *tester, AdabcoContext *context, Findings *findings);

/* Records a test of a property, with a printf format for its failure. Returns `holds`. */
bool tester_expect(Tester *tester, const char *property, bool holds, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The next dim standard normals. */
void tester_normals(Tester *tester, double *out);

/* A random direction within the affine hull. */
void tester_direction(Tester *tester, double *direction);

/* Makes `direction` reach from the centre to the boundary: straight along it or, if `extreme`, to
 * the point of the body that lies farthest that way, such as a vertex. */
AdabcoStatus tester_to_boundary(Tester *tester, bool extreme, double *direction);

/* v' M v, using `work`. */
AdabcoStatus tester_form(Tester *tester, const AdabcoMatrix *matrix, const double *v, double *work,
                         double *form);

#endif
