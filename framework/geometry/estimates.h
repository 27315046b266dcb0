/* A running sum of estimated losses l_t(x) = g_t . x + (x - x_t)' Q_t (x - x_t) / 2. With Q for the
 * sum of the Q_t, c for the body's centre and z = x - c,
 *
 *     l_1(x) + ... + l_t(x) = l_1(x_1) + ... + l_t(x_t) - paid + (linear + Q c) . z + z' Q z / 2.
 *
 * Measuring from the centre keeps a body far from 0 accurate. The owner keeps Q. */
#ifndef GEOMETRY_ESTIMATES_H
#define GEOMETRY_ESTIMATES_H

#include "geometry/metric.h"

typedef struct {
    size_t dim;
    const double *origin; /* c, or NULL if that is 0 */
    double *linear, paid;
    double *work; /* for x - c */
} Estimates;

/* `linear` and `work` are the owner's, and it keeps `linear` and `paid` in checkpoints. */
Estimates estimates_start(const AdabcoBody *body, double *linear, double *work);

/* x - c, valid until the next call. */
const double *estimates_offset(const Estimates *estimates, const double *x);

/* Both add g_t = weight times a vector, and Q_t = ridge I. The vector is the metric's dual, or is
 * given, with NULL for 0. */
void estimates_add_draw(Estimates *estimates, AdabcoMetric *metric, double weight, double ridge,
                        const double *x);
void estimates_add_vector(Estimates *estimates, const double *vector, double weight, double ridge,
                          const double *x);

/* For a factor with fused operations: estimates_add_draw, done in one pass with the next at the
 * same x, or else by metric_settle. */
void estimates_postpone_draw(Estimates *estimates, AdabcoMetric *metric, double weight,
                             double ridge, const double *x);

/* Adds any Q_t. `product` is work space. */
AdabcoStatus estimates_add_curvature(AdabcoContext *context, Estimates *estimates,
                                     const AdabcoMatrix *curvature, const double *x,
                                     double *product);

#endif
