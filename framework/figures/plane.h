/* The body and barrier of a stored run of two dimensions, rebuilt for drawing. */
#ifndef FIGURES_PLANE_H
#define FIGURES_PLANE_H

#include "archive/reader.h"
#include "job/entries.h"
#include "run/problem.h"

#include <stdio.h>

/* It must not be moved. Messages go to problem.context. */
typedef struct {
    AdabcoJob *job;
    Problem problem;
    bool has_barrier, trusted;
    double *work; /* two vectors in the user's coordinates */
} Plane;

/* Loads no plugin but those given and, if `trusted`, the run's. Starts no program. Close it
 * whatever the outcome. */
AdabcoStatus plane_open(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                        const AdabcoWords *plugins, bool trusted, Plane *plane);
void plane_close(Plane *plane);

/* Without this, the metric is taken to be round, as it is for algorithms with no barrier. */
AdabcoStatus plane_add_barrier(AdabcoContext *context, const ArchiveRun *run, Plane *plane);

/* The user's coordinates if there are two, else orthonormal ones about the centre. */
void plane_project(const Plane *plane, const double *x, double point[2]);

/* Lines of two coordinates that go round the boundary. */
void plane_write_outline(const Plane *plane, FILE *stream);

/* Likewise for the ellipse about x from which y was drawn with radius delta, if y is not x. Each
 * line ends with the round. */
AdabcoStatus plane_write_ellipse(Plane *plane, const double *x, const double *y, double delta,
                                 double round, FILE *stream);

#endif
