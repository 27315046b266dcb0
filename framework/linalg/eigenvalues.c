#include "linalg/lapack.h"

#include <adabco/matrix.h>

AdabcoStatus adabco_eigenvalues(AdabcoContext *context, size_t order, double *entries,
                                double *values) {
    const int n = (int)order, room = 66 * n;
    double *work = adabco_doubles(context, (size_t)room);
    ADABCO_TRY(adabco_allocated(context));
    int info = 0;
    dsyev_("N", "L", &n, entries, &n, values, work, &room, &info, 1, 1);
    adabco_release(context, work);
    return info == 0 ? ADABCO_OK : adabco_fail(context, "the eigenvalues did not converge");
}
