/* A study's summaries, with the comparisons that were asked for and notes on what they leave out.
 */
#ifndef ANALYSIS_REPORT_H
#define ANALYSIS_REPORT_H

#include "analysis/summary.h"

/* Start it zeroed. */
typedef struct {
    const char *exponent_key; /* NULL for `rounds`, if that varies */
    AdabcoWords against;      /* see summaries_subtract */
} ReportOptions;

typedef struct {
    const Study *study;
    Summary *summaries;
    const char *exponent_key; /* NULL if nothing was fitted */
    const char *reference;    /* as the user named it; NULL without one */
    Entries notes;            /* sentences */
} Report;

/* It lives in the context's memory. */
AdabcoStatus study_report(AdabcoContext *context, const Study *study, const ReportOptions *options,
                          Report *report);

#endif
