/* The keys of a job that belong to no module. */
#ifndef JOB_SETTINGS_H
#define JOB_SETTINGS_H

#include "job/job.h"

typedef struct {
    uint64_t rounds, seed, replicates, replicate;
    uint64_t ranks_per_run; /* 0 for auto */
    uint64_t threads;       /* 0 for auto */
    bool skip_inapplicable;
    AdabcoVector start;
    int factor; /* a FactorKind */
    double drift;
    uint64_t record_every; /* 0 for auto */
    double record_growth;  /* NaN for auto, or for none */
} Settings;

enum { SETTINGS_SECTIONS = 3 };

/* The top level, `geometry` and `record`, pointing into `settings`. */
void settings_sections(Settings *settings, JobSection sections[SETTINGS_SECTIONS]);

/* The keys that every loss has. */
typedef enum { NOISE_UNIFORM, NOISE_GAUSSIAN, NOISE_STUDENT } NoiseLaw;

typedef struct {
    double scale, offset, noise, noise_degrees;
    int noise_law;
} LossSettings;

extern const AdabcoParameter loss_parameters[];

#endif
