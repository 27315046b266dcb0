/* The range and tics of an axis, 'x' or 'y', of the plot that has been placed. */
#ifndef FIGURES_AXIS_H
#define FIGURES_AXIS_H

#include "figures/layout.h"

/* It runs from `least` to `greatest`, exactly. */
void axis_linear(const Figure *figure, char axis, double least, double greatest);

/* It leaves a little room, and gives its lower limit. */
double axis_logarithmic(const Figure *figure, char axis, double least, double greatest);

/* Moves the tics of a logarithmic horizontal axis to these increasing values, if they have room. */
void axis_mark_values(const Figure *figure, size_t count, const double *values);

/* The horizontal axis of rounds, logarithmic if the figure is. */
void axis_of_rounds(const Figure *figure, double first, double last);

/* The horizontal axis of names, at 0, 1 and so on. Call the first before layout_begin: it makes
 * room for slanted names if upright ones would touch. */
void axis_measure_names(Figure *figure, const Entries *names);
void axis_of_names(const Figure *figure, const Entries *names);

#endif
