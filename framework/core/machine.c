#include "core/machine.h"

#include <adabco/kernel.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The least limit in `file` of a control group and its ancestors. Overwrites `group`. */
static double least_limit(const char *mount, char *group, const char *file) {
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char path[2 * PATH_MAX], text[32] = "";
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
        FILE *stream = fopen(path, "re");
        if (stream) {
            /* "max" stands for no limit, and reads as 0. */
            const double limit = fgets(text, sizeof text, stream) ? strtod(text, NULL) : 0;
            least = limit > 0 ? fmin(least, limit) : least;
            fclose(stream);
        }
    }
    return least;
}

/* Each line is ID:CONTROLLERS:PATH. Version 2 of control groups names no controllers. */
static double control_group_limit(void) {
    double least = INFINITY;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && !controllers[0]) {
            least = fmin(least, least_limit("/sys/fs/cgroup", group, "memory.max"));
        } else if (group && strstr(controllers, "memory")) {
            least =
                fmin(least, least_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        }
    }
    if (groups) {
        fclose(groups);
    }
    return least;
}

double machine_memory(void) {
    static _Atomic double known; /* a plan asks once for each run */
    if (known == 0) {
        known = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                     control_group_limit());
    }
    return known;
}

const char *machine_vectors(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f") ? " (AVX-512)"
           : __builtin_cpu_supports("avx2")  ? " (AVX2)"
                                             : "";
#else
    return "";
#endif
}

BlasKernel machine_blas_kernel(void) {
    const char *(*name)(void) = (const char *(*)(void))dlsym(RTLD_DEFAULT, "openblas_get_corename");
    int (*threads)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "openblas_get_num_threads");
    BlasKernel kernel;
    if (!name || !threads) {
        snprintf(kernel.text, sizeof kernel.text, "unknown BLAS %016" PRIx64, machine_rounding());
    } else if (threads() > 1) {
        snprintf(kernel.text, sizeof kernel.text, "%s, %d threads", name(), threads());
    } else {
        snprintf(kernel.text, sizeof kernel.text, "%s", name());
    }
    return kernel;
}

void machine_limit_blas_threads(void) {
    void (*set_threads)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    if (set_threads && !getenv("OPENBLAS_NUM_THREADS")) {
        set_threads(1);
    }
}

void machine_use_blas_kernel(const char *text) {
    void (*set_threads)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    void (*forget)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "gotoblas_dynamic_quit");
    void (*choose)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "gotoblas_dynamic_init");
    const int length = (int)strcspn(text, ",");
    const long threads = text[length] ? strtol(text + length + 1, NULL, 10) : 1;
    /* More threads than CPUs would spin for each other. */
    if (set_threads && threads >= 1 && threads <= sysconf(_SC_NPROCESSORS_ONLN)) {
        set_threads((int)threads);
    }
    BlasKernel name;
    snprintf(name.text, sizeof name.text, "%.*s", length, text);
    if (forget && choose && strcmp(machine_blas_kernel().text, text) != 0) {
        setenv("OPENBLAS_CORETYPE", name.text, 1);
        forget();
        choose();
    }
}

void dgemv_(const char *trans, const int *m, const int *n, const double *alpha, const double *a,
            const int *lda, const double *x, const int *incx, const double *beta, double *y,
            const int *incy, size_t);

uint64_t machine_rounding(void) {
    enum { ORDER = 37, ENTRIES = ORDER * ORDER };
    double matrix[ENTRIES], results[4][ORDER] = {{0}};
    for (size_t i = 0; i < ENTRIES; i++) {
        matrix[i] = exp(sin((double)i));
    }
    const int order = ORDER, step = 1;
    const double one = 1;
    dgemv_("N", &order, &order, &one, matrix, &order, matrix, &step, &one, results[0], &step, 1);
    dgemv_("T", &order, &order, &one, matrix, &order, matrix, &step, &one, results[1], &step, 1);
    for (size_t i = 0; i < ORDER; i++) {
        results[2][i] = adabco_dot(i * ORDER, matrix, matrix + i);
        results[3][i] = adabco_sum_logs(i * ORDER, matrix);
    }
    return XXH3_64bits(results, sizeof results);
}
