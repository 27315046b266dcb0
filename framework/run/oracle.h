/* A problem's loss as the learner meets it: scaled, shifted and with noise. */
#ifndef RUN_ORACLE_H
#define RUN_ORACLE_H

#include "run/noise.h"
#include "run/problem.h"

/* Constants with the matrices that they point to. */
typedef struct {
    AdabcoConstants constants;
    AdabcoMatrix smoothness, curvature;
} ScaledConstants;

typedef struct {
    Problem *problem;
    const AdabcoLoss *loss;
    void *state;
    ScaledConstants whole_run, this_round;
    Noise noise;
} Oracle;

/* Builds the problem's loss, on its body. Refuses one whose changes rounding would hide. */
AdabcoStatus oracle_create(Problem *problem, Oracle *oracle);

/* Gives the round's constants, or NULL if they are the run's. */
AdabcoStatus oracle_begin(Oracle *oracle, uint64_t round, const AdabcoConstants **constants);

/* The loss times its scale, without the offset, which cancels from regret. */
AdabcoStatus oracle_value(Oracle *oracle, const double *x, double *value);
AdabcoStatus oracle_least(Oracle *oracle, double *value);
AdabcoStatus oracle_gradient(Oracle *oracle, const double *x, double *gradient);

/* The feedback for a value, at the round's point of a given index. */
double oracle_feedback(Oracle *oracle, uint64_t round, unsigned point, double value);

#endif
