/* (x - c)' Q (x - c)/2 + b . x, where Q is the identity, a diagonal or a dense matrix. */
#include "given_form.h"
#include "sequence.h"
#include "toeplitz.h"

typedef struct {
    Sequence sequence; /* its matrix is Q */
    AdabcoVector weights, linear;
    GivenForm given;
    double *difference; /* x - c, for a given Q */
    double condition;
    Toeplitz toeplitz;

    /* For the total loss, which is mass * (shape(x; mean) + b . x) + scatter. */
    double *mean, scatter;
} Quadratic;

ADABCO_KERNEL static double weighted_distance(size_t dim, const double *weights, const double *x,
                                              const double *center) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        sum += weights[i] * (x[i] - center[i]) * (x[i] - center[i]);
    }
    return sum;
}

static double shape(const Quadratic *quadratic, const double *x, const double *center) {
    const size_t dim = quadratic->sequence.dim;
    if (quadratic->given.dim) {
        double sum = 0;
        adabco_add_scaled(dim, x, -1, center, quadratic->difference);
        for (size_t i = 0; i < dim; i++) {
            const double *row = quadratic->given.entries + i * dim, own = quadratic->difference[i];
            sum += own * (adabco_dot(i, row, quadratic->difference) + row[i] * own / 2);
        }
        return sum < 0 ? 0 : sum;
    }
    if (quadratic->toeplitz.band) {
        return toeplitz_form(&quadratic->toeplitz, x, center) / 2;
    }
    if (quadratic->weights.count) {
        return weighted_distance(dim, quadratic->weights.values, x, center) / 2;
    }
    return adabco_squared_distance(dim, x, center) / 2;
}

/* out = weight * Q (x - center) */
static void slope(const Quadratic *quadratic, const double *x, const double *center, double weight,
                  double *out) {
    const Sequence *sequence = &quadratic->sequence;
    if (quadratic->given.dim) {
        adabco_add_scaled(sequence->dim, x, -1, center, quadratic->difference);
        for (size_t i = 0; i < sequence->dim; i++) {
            out[i] = adabco_dot(sequence->dim, quadratic->given.entries + i * sequence->dim,
                                quadratic->difference);
        }
    } else if (quadratic->toeplitz.band) {
        toeplitz_apply(&quadratic->toeplitz, x, center, out);
    } else {
        adabco_add_scaled(sequence->dim, x, -1, center, out);
    }
    for (size_t i = 0; i < quadratic->weights.count; i++) {
        out[i] *= quadratic->weights.values[i];
    }
    adabco_scale(sequence->dim, weight, out, out);
}

static double linear_part(const Quadratic *quadratic, const double *x) {
    return quadratic->linear.count
               ? adabco_dot(quadratic->linear.count, quadratic->linear.values, x)
               : 0;
}

static AdabcoStatus choose_form(AdabcoContext *context, Quadratic *quadratic,
                                AdabcoConstants *constants) {
    AdabcoMatrix *form = &quadratic->sequence.matrix;
    AdabcoVector *weights = &quadratic->weights;
    constants->smoothness = constants->strong_convexity = 1;
    if ((weights->count > 0) + (quadratic->condition > 1) + (quadratic->given.dim > 0) > 1) {
        return adabco_reject(
            context, "give only one of loss.weights, loss.condition, loss.matrix and loss.file");
    }
    if (quadratic->given.dim) {
        quadratic->difference = adabco_doubles(context, quadratic->given.dim);
        ADABCO_TRY(given_form_create(context, &quadratic->given, form, &constants->strong_convexity,
                                     &constants->smoothness));
    } else if (weights->count) {
        ADABCO_TRY(fit_vector(context, "weights", weights));
        *form = (AdabcoMatrix){.scale = 1, .diagonal = weights->values, .fixed = true};
        constants->smoothness = constants->strong_convexity = weights->values[0];
        for (size_t i = 1; i < weights->count; i++) {
            constants->smoothness = fmax(constants->smoothness, weights->values[i]);
            constants->strong_convexity = fmin(constants->strong_convexity, weights->values[i]);
        }
    } else if (quadratic->condition > 1 && context->body->dim > 1) {
        ADABCO_TRY(toeplitz_create(context, quadratic->condition, &quadratic->toeplitz, form));
        constants->strong_convexity = 1 / quadratic->condition;
    } else {
        *form = (AdabcoMatrix){.scale = 1, .identity = 1, .fixed = true};
        return ADABCO_OK;
    }
    constants->smoothness_matrix = constants->curvature_matrix = form;
    return ADABCO_OK;
}

/* Lowers C and L to what they are on the box around the body, or to a bound on that: Q has no
 * negative entry, so each coordinate may be replaced by its largest distance from the centre. */
static AdabcoStatus tighten(AdabcoContext *context, const Quadratic *quadratic,
                            const double *center, double *bound, double *lipschitz) {
    const size_t dim = quadratic->sequence.dim;
    const double *lower = NULL;
    const double *upper = NULL;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    double *corner = adabco_doubles(context, 2 * dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < dim; i++) {
        corner[i] = fmax(upper[i], 2 * center[i] - lower[i]);
    }
    *bound = fmin(*bound, shape(quadratic, corner, center));
    for (size_t i = 0; i < dim; i++) {
        corner[i] += (upper[i] - lower[i]) / 2;
    }
    slope(quadratic, corner, center, 1, corner + dim);
    *lipschitz = fmin(*lipschitz, adabco_norm(dim, corner + dim));
    adabco_release(context, corner);
    return ADABCO_OK;
}

static AdabcoStatus cover_anchor(AdabcoContext *context, const Quadratic *quadratic,
                                 const double *center, AdabcoConstants *constants) {
    double distance = 0;
    double diameter = 0;
    ADABCO_TRY(adabco_body_farthest(context, center, &distance));
    ADABCO_TRY(adabco_body_diameter(context, &diameter));
    double bound = constants->smoothness * distance * distance / 2;
    double lipschitz = constants->smoothness * (distance + diameter / 2);
    if (constants->smoothness_matrix && !quadratic->given.dim) {
        ADABCO_TRY(tighten(context, quadratic, center, &bound, &lipschitz));
    }
    constants->loss_bound = fmax(constants->loss_bound, bound);
    constants->lipschitz = fmax(constants->lipschitz, lipschitz);
    return ADABCO_OK;
}

static AdabcoStatus cover_linear(AdabcoContext *context, Quadratic *quadratic,
                                 AdabcoConstants *constants) {
    const size_t dim = quadratic->sequence.dim;
    ADABCO_TRY(fit_vector(context, "linear", &quadratic->linear));
    double *opposite = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(dim, -1, quadratic->linear.values, opposite);
    double above = 0, below = 0, length = 0;
    ADABCO_TRY(support_within_budget(context, 2, quadratic->linear.values, &above));
    ADABCO_TRY(support_within_budget(context, 2, opposite, &below));
    ADABCO_TRY(length_along_body(context, opposite, &length));
    constants->loss_bound = fmax(constants->loss_bound + above, below);
    constants->lipschitz += length;
    return ADABCO_OK;
}

/* With a linear term, the loss is x' Q x/2 + b . x unless the job places c. */
static AdabcoStatus open_quadratic(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    static const double origin = 0;
    Quadratic *quadratic = state;
    Sequence *sequence = &quadratic->sequence;
    ADABCO_TRY(sequence_open(context, state, hints));
    hints->dim = hints->dim > quadratic->weights.count ? hints->dim : quadratic->weights.count;
    hints->dim = hints->dim > quadratic->linear.count ? hints->dim : quadratic->linear.count;
    if (quadratic->linear.count && sequence->first.count == 0 && !(sequence->signs > 0)) {
        sequence->first = (AdabcoVector){1, &origin};
    }
    return given_form_open(context, &quadratic->given, hints);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    Quadratic *quadratic = state;
    Sequence *sequence = &quadratic->sequence;
    AdabcoConstants *constants = &traits->constants;
    ADABCO_TRY(sequence_create(context, sequence, POINT_CENTER));
    ADABCO_TRY(choose_form(context, quadratic, constants));
    for (size_t k = 0; k < sequence->anchors; k++) {
        ADABCO_TRY(cover_anchor(context, quadratic, sequence_anchor(sequence, k), constants));
    }
    constants->declared =
        ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ | ADABCO_SMOOTHNESS | ADABCO_CURVATURE;
    constants->properties = ADABCO_QUADRATIC | ADABCO_EXTENDS;
    if (quadratic->linear.count == 0) {
        return sequence_declare_centered(context, sequence, traits);
    }
    ADABCO_TRY(cover_linear(context, quadratic, constants));
    sequence_declare(sequence, traits);
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    (void)context;
    const Sequence *sequence = state;
    *result = sequence->weight * (shape(state, x, sequence->point) + linear_part(state, x));
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, const double *x, double *out) {
    (void)context;
    const Sequence *sequence = state;
    const AdabcoVector linear = ((const Quadratic *)state)->linear;
    slope(state, x, sequence->point, sequence->weight, out);
    adabco_add_scaled(linear.count, out, sequence->weight, linear.values, out);
    return ADABCO_OK;
}

static AdabcoStatus minimize(AdabcoContext *context, void *state, double *x, double *gap,
                             bool *solved) {
    Quadratic *quadratic = state;
    if (quadratic->linear.count) {
        return ADABCO_OK;
    }
    *gap = 0;
    ADABCO_TRY(sequence_mean(context, &quadratic->sequence, x));
    return quadratic->toeplitz.band || quadratic->given.dim ? body_contains(context, x, solved)
                                                            : confine_separable(context, x, solved);
}

static AdabcoStatus total(AdabcoContext *context, void *state, const double *x, double smoothing,
                          AdabcoTotal *out) {
    (void)smoothing;
    Quadratic *quadratic = state;
    Sequence *sequence = &quadratic->sequence;
    if (!quadratic->mean) {
        quadratic->mean = adabco_doubles(context, sequence->dim);
        ADABCO_TRY(adabco_allocated(context));
        ADABCO_TRY(sequence_mean(context, sequence, quadratic->mean));
        for (size_t j = 0; j < sequence->positions; j++) {
            sequence_move(sequence, j);
            quadratic->scatter +=
                sequence->masses[j] * shape(quadratic, quadratic->mean, sequence->point);
        }
    }
    out->value =
        sequence->mass * (shape(quadratic, x, quadratic->mean) + linear_part(quadratic, x)) +
        quadratic->scatter;
    out->minorant = out->value;
    slope(quadratic, x, quadratic->mean, sequence->mass, out->gradient);
    adabco_add_scaled(quadratic->linear.count, out->gradient, sequence->mass,
                      quadratic->linear.values, out->gradient);
    out->hessian = sequence->matrix;
    out->hessian.scale = sequence->mass;
    return ADABCO_OK;
}

static const AdabcoParameter parameters[] = {
    CENTER_PARAMETER,
    {"weights", ADABCO_VECTOR, offsetof(Quadratic, weights), NULL, "[0, inf)", NULL,
     "a diagonal Q"},
    {"condition", ADABCO_REAL, offsetof(Quadratic, condition), "1", "[1, 1e10]", NULL,
     "above 1, Q is dense, with eigenvalues from 1/condition to 1"},
    {"matrix", ADABCO_TABLE, offsetof(Quadratic, given.table), NULL, NULL, NULL,
     "your own Q, by rows: symmetric, with no negative eigenvalue"},
    {"file", ADABCO_PATH, offsetof(Quadratic, given.file), NULL, NULL, NULL,
     "the same, as a CSV or HDF5 file"},
    {"linear", ADABCO_VECTOR, offsetof(Quadratic, linear), NULL, NULL, NULL,
     "b, which adds b . x; c is then 0 by default"},
    SEQUENCE_PARAMETERS,
    {0}};

const AdabcoLoss quadratic_loss = {
    .module = {"quadratic", "(x - c)' Q (x - c)/2, by default with Q = I", parameters,
               sizeof(Quadratic), .visit = sequence_visit},
    .open = open_quadratic,
    .create = create,
    .value = value,
    .begin = sequence_begin,
    .gradient = gradient,
    .least = sequence_least_is_zero,
    .minimize = minimize,
    .total = total,
    .account = sequence_account};
