/* The user's own matrix Q of a quadratic, from the job or from a file. */
#ifndef LOSSES_GIVEN_FORM_H
#define LOSSES_GIVEN_FORM_H

#include <adabco/plugin.h>

typedef struct {
    AdabcoTable table; /* no rows if there is none */
    const char *file;

    size_t dim;
    double *entries;
} GivenForm;

/* Reads the file, if any, and checks that the matrix is square. */
AdabcoStatus given_form_open(AdabcoContext *context, GivenForm *form, AdabcoLossHints *hints);

/* Refuses a matrix that is not symmetric and positive semidefinite, up to the rounding of its
 * entries. Describes it, and gives its extreme eigenvalues. */
AdabcoStatus given_form_create(AdabcoContext *context, GivenForm *form, AdabcoMatrix *matrix,
                               double *least, double *greatest);

#endif
