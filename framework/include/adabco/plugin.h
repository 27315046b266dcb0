/* The one header for authors of domains, barriers, losses and algorithms. */
#ifndef ADABCO_PLUGIN_H
#define ADABCO_PLUGIN_H

#include <adabco/algorithm.h>
#include <adabco/barrier.h>
#include <adabco/column.h>
#include <adabco/data.h>
#include <adabco/domain.h>
#include <adabco/eigen.h>
#include <adabco/estimator.h>
#include <adabco/explorer.h>
#include <adabco/kernel.h>
#include <adabco/loss.h>
#include <adabco/random.h>

/* Changes whenever a structure in these headers does. */
#define ADABCO_PLUGIN_VERSION 3

/* Each list ends with NULL, or is NULL. */
typedef struct {
    int version;
    const AdabcoBarrier *const *barriers;
    const AdabcoLoss *const *losses;
    const AdabcoAlgorithm *const *algorithms;
    const AdabcoDomain *const *domains;
} AdabcoPlugin;

ADABCO_BEGIN_C
__attribute__((visibility("default"))) extern const AdabcoPlugin adabco_plugin;
ADABCO_END_C

/* A plugin's entry point, as in ADABCO_PLUGIN(.barriers = my_barriers); In C++ the lists must come
 * in the order above. */
#define ADABCO_PLUGIN(...)                                                                         \
    const AdabcoPlugin adabco_plugin = {.version = ADABCO_PLUGIN_VERSION, __VA_ARGS__}

#endif
