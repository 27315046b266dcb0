/* What the Python package sees of the library. The build preprocesses this file, and cffi reads the
 * result, so the package follows the public headers with no copy of them. */
#define ADABCO_DATA_H
#define ADABCO_KERNEL_H

#include <adabco/adabco.h>
#include <adabco/campaign.h>
#include <adabco/plugin.h>

enum { PLUGIN_VERSION = ADABCO_PLUGIN_VERSION };

typedef union {
    double real;
    uint64_t count;
    bool flag;
    const char *text;
    AdabcoVector vector;
} ParameterValue;

/* The state of a module that is written in Python. */
typedef struct {
    void *descriptor, *instance; /* handles of Python objects */
    ParameterValue parameters[];
} ModuleState;
