/* Keys and values as people read them, in tables and legends. */
#ifndef ANALYSIS_LABELS_H
#define ANALYSIS_LABELS_H

#include "analysis/study.h"

/* A key's value in each configuration, each on one line. Paths lose the directory that they share,
 * and a hash stands for the end of a long list, so that different values stay different. */
AdabcoStatus study_values(AdabcoContext *context, const Study *study, const char *key,
                          const char ***values);

/* Each label is NAME=TEXT. A name is a key, a result, a value, or KEY:VALUE. */
AdabcoStatus study_read_labels(AdabcoContext *context, const AdabcoWords *labels, Study *study);

/* The user's label for a name, or for a key's value. Without one, they give their last argument. */
const char *study_word(const Study *study, const char *name);
const char *study_value_word(const Study *study, const char *key, const char *value);

/* As in "fkm", "entropic barrier" or "domain.dim = 10". NULL without memory. */
const char *study_phrase(AdabcoContext *context, const Study *study, const char *key,
                         const char *value);

/* For each configuration, the phrases of those `keys` that are not `omitted`, which may be NULL. */
AdabcoStatus study_labels(AdabcoContext *context, const Study *study, const Entries *keys,
                          const Entries *omitted, const char ***labels);

#endif
