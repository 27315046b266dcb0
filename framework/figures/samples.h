/* Which runs and rows a figure shows, and the band that sums them up. */
#ifndef FIGURES_SAMPLES_H
#define FIGURES_SAMPLES_H

#include "analysis/statistics.h"
#include "figures/layout.h"

enum { MOST_POINTS = 500 };

bool figure_shows(const Figure *figure, const Run *run);

/* At most MOST_POINTS of `count` rows in order, even on the axis's scale. Gives their number. */
size_t sample_rows(bool logarithmic, size_t count, size_t rows[MOST_POINTS]);

/* The centre and band of some runs' values, which it may reorder. `factor` is their
 * interval_factor. */
Estimate band_estimate(Band band, size_t count, double *values, double factor);

/* As in "Means with 95% intervals". */
const char *band_description(Band band);

AdabcoStatus note_absent(const Figure *figure, const Configuration *configuration,
                         const char *subject);

/* The refusal of a figure with no data on `subject`. */
AdabcoStatus reject_empty(const Figure *figure, const char *subject);

#endif
