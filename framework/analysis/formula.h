/* Arithmetic that a user gives for a reference curve. It is evaluated here, and never by gnuplot.
 */
#ifndef ANALYSIS_FORMULA_H
#define ANALYSIS_FORMULA_H

#include "analysis/study.h"

/* A formula has numbers, + - * / ^, parentheses, sqrt, log and exp. Its variables are the round t,
 * the horizon T, the dimension n and the configuration's numeric keys. It is NaN if the
 * configuration lacks a key that another has. */
AdabcoStatus formula_evaluate(AdabcoContext *context, const Study *study,
                              const Configuration *configuration, const char *formula, double round,
                              double *value);

#endif
