#include "io/polytopes/constraints.h"

#include <math.h>

enum { EXTREME_EXPONENT = 30 };

size_t constraints_read(const Constraints *constraints, size_t row, size_t *columns, double *values,
                        double *bound) {
    const size_t entries = constraints->read_row(constraints->source, row, columns, values);
    double largest = 0;
    for (size_t k = 0; k < entries; k++) {
        largest = fabs(values[k]) > largest ? fabs(values[k]) : largest;
    }
    const int exponent = largest > 0 ? ilogb(largest) : 0;
    *bound = constraints->bounds[row];
    if (exponent < -EXTREME_EXPONENT || exponent > EXTREME_EXPONENT) {
        *bound = scalbn(*bound, -exponent);
        for (size_t k = 0; k < entries; k++) {
            values[k] = scalbn(values[k], -exponent);
        }
    }
    return entries;
}

typedef struct {
    Constraints given;
    const size_t *sides; /* of the further rows: 2 j for x_j's lower limit, 2 j + 1 for its upper */
} LimitedConstraints;

static size_t read_limited_row(void *source, size_t row, size_t *columns, double *values) {
    const LimitedConstraints *self = source;
    if (row < self->given.count) {
        return self->given.read_row(self->given.source, row, columns, values);
    }
    const size_t side = self->sides[row - self->given.count];
    columns[0] = side / 2;
    values[0] = side % 2 ? 1 : -1;
    return 1;
}

AdabcoStatus constraints_add_limits(AdabcoContext *context, const double *lower,
                                    const double *upper, Constraints *constraints) {
    const size_t most = constraints->count + 2 * constraints->dim;
    LimitedConstraints *self = adabco_allocate(context, 1, sizeof *self);
    size_t *sides = adabco_allocate(context, 2 * constraints->dim, sizeof *sides);
    double *bounds = adabco_doubles(context, most);
    bool *equal = adabco_allocate(context, most, sizeof *equal);
    ADABCO_TRY(adabco_allocated(context));
    *self = (LimitedConstraints){*constraints, sides};
    size_t count = 0;
    for (; count < constraints->count; count++) {
        bounds[count] = constraints->bounds[count];
        equal[count] = constraints->equal && constraints->equal[count];
    }
    for (size_t side = 0; side < 2 * constraints->dim; side++) {
        const double low = lower ? lower[side / 2] : -INFINITY;
        const double high = upper ? upper[side / 2] : INFINITY;
        const double bound = side % 2 ? high : -low;
        if (bound < INFINITY && (side % 2 || low != high)) {
            sides[count - constraints->count] = side;
            equal[count] = low == high;
            bounds[count++] = bound;
        }
    }
    constraints->entries += 2 * (double)(count - constraints->count);
    constraints->count = count;
    constraints->read_row = read_limited_row;
    constraints->source = self;
    constraints->bounds = bounds;
    constraints->equal = equal;
    return ADABCO_OK;
}
