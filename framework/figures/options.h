/* What a user can ask of a figure. */
#ifndef FIGURES_OPTIONS_H
#define FIGURES_OPTIONS_H

#include "analysis/study.h"

typedef enum {
    FIGURE_REGRET,
    FIGURE_FINAL,
    FIGURE_STEPS,
    FIGURE_SPECTRUM,
    FIGURE_PATH,
    FIGURE_KIND_COUNT
} FigureKind;

/* The first three are drawn about the mean, and the quantiles about the median. */
typedef enum {
    BAND_INTERVAL,
    BAND_STANDARD_ERROR,
    BAND_NONE,
    BAND_QUARTILES,
    BAND_DECILES,
    BAND_RANGE,
    BAND_COUNT
} Band;

/* Each ends with NULL. */
extern const char *const figure_kind_names[FIGURE_KIND_COUNT + 1];
extern const char *const band_names[BAND_COUNT + 1];

/* Start it zeroed, which gives the defaults. */
typedef struct {
    FigureKind kind;
    const char *title, *x_label, *y_label;
    double width;       /* in inches */
    const char *x, *y;  /* a key, for FIGURE_FINAL; a result or column */
    AdabcoWords panels; /* lists of keys, two in all at most */
    Band band;
    bool logarithmic, per_round, certificate, no_caption;
    AdabcoVector slopes;
    AdabcoWords references; /* each FORMULA or LABEL=FORMULA */
    AdabcoWords plugins;    /* those that the user allows */
    bool trust;             /* and the archives' own */
} FigureOptions;

#endif
