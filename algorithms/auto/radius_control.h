/* How adabco-auto sets its radius. Sizes are squared lengths in the norm of a fixed shape S. A play
 * of size s costs h s more than the iterate, and the rule keeps that cost in step with the
 * iterate's own excess loss E. A quadratic loss declares h. For any other, some rounds are probes,
 * which play the iterate itself, and a scalar Kalman filter finds h from the feedback's drop. */
#ifndef ALGORITHMS_AUTO_RADIUS_CONTROL_H
#define ALGORITHMS_AUTO_RADIUS_CONTROL_H

#include <adabco/plugin.h>

/* Plain numbers, all of which are saved. */
typedef struct {
    bool declared;     /* h is */
    double cost_share; /* the cost that is aimed at, over E */
    double size;       /* s, the size that is aimed at; 0 until `begin` */
    double least_size, body_size;
    double long_size;     /* s may always grow to this; 0 unless the body is thin */
    double curvature;     /* h */
    double error;         /* the standard error of a measured h; infinite at first */
    double measured_size; /* s, when h was last measured */
    double ridge;
    double ridge_size; /* the ridge times the size that it suits */
} RadiusControl;

/* What a round that took a step shows. */
typedef struct {
    double played, most; /* the size of a typical play, and of the largest that could be */
    double excess, variance, rate;
    double steps; /* so far */
} RadiusEvidence;

/* Also chooses S. */
AdabcoStatus radius_control_create(AdabcoContext *context, const AdabcoConstants *constants,
                                   RadiusControl *control, AdabcoMatrix *shape);

/* From the first round's largest delta, and the size of a direction Fu there. */
void radius_control_begin(RadiusControl *control, double reach, double unit, double resolution);

/* The probability of a probe, where `size` would be played otherwise. */
double radius_control_probe_chance(const RadiusControl *control, double size, double excess);

/* Learns from a probe whose feedback was `surprise` below the forecast. Returns the change in h. */
double radius_control_probe(RadiusControl *control, double size, double surprise, double variance);

/* From 0, for an h that is lost in its error, to 1 for one that is well known. */
double radius_control_trust(const RadiusControl *control);

/* The cost that is aimed at, over that of a play of the given size. */
double radius_control_shortfall(const RadiusControl *control, double size, double excess);

/* Moves s towards its target. */
void radius_control_update(RadiusControl *control, const RadiusEvidence *evidence);

/* Changes the ridge if it no longer suits s, and then predicts the new size of Fu. */
bool radius_control_reshape(RadiusControl *control, double *unit);

#endif
