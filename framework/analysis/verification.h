/* Recomputes an archive's runs, and describes how they compare. */
#ifndef ANALYSIS_VERIFICATION_H
#define ANALYSIS_VERIFICATION_H

#include "analysis/selection/selection.h"

#include <adabco/plugin.h>
#include <stdio.h>

typedef struct {
    const Selection *selection; /* of one archive */
    double tolerance;           /* NaN for the default */
    bool trust;
    const AdabcoPlugin *modules; /* the caller's own; may be NULL */
    FILE *report, *notices;
} VerifyOptions;

/* Collective, and rank 0 writes. It fails at the first run that differs. */
AdabcoStatus verify_archive(AdabcoContext *context, const VerifyOptions *options);

#endif
