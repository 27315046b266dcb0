#include "cli/point.h"

#include "core/context.h"
#include "core/number.h"
#include "io/file.h"

#include <adabco/kernel.h>
#include <string.h>

/* How far from the affine hull a point may be, relative to its size. */
static const double HULL_TOLERANCE = 1e-9;

static AdabcoStatus read_file(AdabcoContext *context, const char *path, char **text) {
    const size_t room = 4096 + 64 * context->body->dim;
    size_t length = 0;
    ADABCO_TRY(file_read(context, "--at: cannot read", path, room, text, &length));
    if (length == room || strlen(*text) != length) {
        return adabco_reject(context, "--at: %s is not %zu numbers as UTF-8 text", path,
                             context->body->dim);
    }
    *text += byte_order_mark(*text, length);
    return ADABCO_OK;
}

static AdabcoStatus read_numbers(AdabcoContext *context, char *text, double *x) {
    /* Beside semicolons, a comma would be a decimal mark. */
    const char *separators = strchr(text, ';') ? "; \t\r\n[]\"" : ", \t\r\n[]\"";
    const size_t dim = context->body->dim;
    size_t count = 0;
    char *rest = NULL;
    for (const char *word = strtok_r(text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest)) {
        double number = 0;
        if (!number_read(word, &number)) {
            return adabco_reject(context,
                                 "--at: coordinate %zu, '%.40s', is not a finite number; give "
                                 "X1,X2,..., @FILE or center",
                                 count + 1, word);
        }
        if (count++ < dim) {
            x[count - 1] = number;
        }
    }
    if (count != dim) {
        return adabco_reject(context, "--at has %zu coordinates, and the domain has %zu", count,
                             dim);
    }
    return ADABCO_OK;
}

/* A point that is off by no more than rounding is left alone, which keeps tiny slacks exact. */
static AdabcoStatus move_to_hull(AdabcoContext *context, double *x) {
    const AdabcoBody *body = context->body;
    double *excess = adabco_doubles(context, 2 * body->dim);
    ADABCO_TRY(adabco_allocated(context));
    double *along = excess + body->dim;
    adabco_add_scaled(body->dim, x, -1, body->center, excess);
    memcpy(along, excess, body->dim * sizeof *along);
    adabco_body_flatten(body, along);
    adabco_add_scaled(body->dim, excess, -1, along, excess);
    const double distance = adabco_norm(body->dim, excess);
    const double size = adabco_norm(body->dim, x) + adabco_norm(body->dim, body->center);
    if (distance > HULL_TOLERANCE * size) {
        return adabco_reject(context,
                             "--at: the point is outside the domain: it misses the equalities (the "
                             "affine hull) by a distance of %.3g",
                             distance);
    }
    if (distance > 1e-14 * size) {
        adabco_add_scaled(body->dim, x, -1, excess, x);
    }
    return ADABCO_OK;
}

AdabcoStatus point_read(AdabcoContext *context, const char *argument, double *x) {
    char *text = context_format(context, "%s", argument);
    ADABCO_TRY(adabco_allocated(context));
    if (argument[0] == '@') {
        ADABCO_TRY(read_file(context, argument + 1, &text));
    }
    ADABCO_TRY(read_numbers(context, text, x));
    return move_to_hull(context, x);
}
