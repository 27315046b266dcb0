#include "figures/samples.h"

#include <inttypes.h>
#include <math.h>

bool figure_shows(const Figure *figure, const Run *run) {
    return run->stored.rows && (run->stored.status == RUN_FINISHED || figure->study->any_status);
}

size_t sample_rows(bool logarithmic, size_t count, size_t rows[MOST_POINTS]) {
    const size_t points = count < MOST_POINTS ? count : MOST_POINTS;
    for (size_t i = 0; i < points; i++) {
        const double share = points > 1 ? (double)i / (double)(points - 1) : 0;
        const double row =
            logarithmic ? pow((double)count, share) - 1 : share * (double)(count - 1);
        rows[i] = (size_t)lround(row);
        if (i && rows[i] <= rows[i - 1]) {
            rows[i] = rows[i - 1] + 1;
        }
    }
    return points;
}

Estimate band_estimate(Band band, size_t count, double *values, double factor) {
    if (band >= BAND_QUARTILES) {
        return quantile_estimate(count, values,
                                 band == BAND_QUARTILES ? 0.25
                                 : band == BAND_DECILES ? 0.1
                                                        : 0);
    }
    const Moments moments = moments_of(count, values);
    return moments_estimate_with(&moments, band == BAND_INTERVAL ? factor
                                           : band == BAND_NONE   ? NAN
                                                                 : 1);
}

const char *band_description(Band band) {
    static const char *const descriptions[BAND_COUNT] = {
        "Means with 95% intervals", "Means with one standard error",      "Means",
        "Medians with quartiles",   "Medians with 10% and 90% quantiles", "Medians with ranges"};
    return descriptions[band];
}

AdabcoStatus note_absent(const Figure *figure, const Configuration *configuration,
                         const char *subject) {
    return entries_note(figure->context, figure->notes,
                        "Configuration %" PRIu64 " of %s is left out: no finished run has %s.",
                        configuration->stored->index, configuration->runs->path, subject);
}

AdabcoStatus reject_empty(const Figure *figure, const char *subject) {
    const bool any = figure->study->any_status;
    return adabco_reject(figure->context, "there is nothing to draw: no %srun has %s%s",
                         any ? "such " : "finished ", subject,
                         any ? "" : " (--run N draws one of any status)");
}
