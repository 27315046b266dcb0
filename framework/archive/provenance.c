#include "archive/provenance.h"

#include "commit.h"
#include "core/context.h"
#include "core/machine.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <hdf5.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char *ask_openblas(const char *function) {
    const char *(*ask)(void) = NULL;
    *(void **)&ask = dlsym(RTLD_DEFAULT, function);
    return ask ? ask() : "unknown BLAS";
}

static const char *libraries(AdabcoContext *context) {
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    unsigned major = 0, minor = 0, release = 0;
    MPI_Get_library_version(mpi, &length);
    H5get_libversion(&major, &minor, &release);
    /* The rest of OpenBLAS's line, after its name and version, depends on the CPU. */
    const char *blas = ask_openblas("openblas_get_config");
    const char *version = blas + strcspn(blas, " ") + 1;
    return context_format(context, "%.*s, HDF5 %u.%u.%u, %.*s, glibc %s", (int)strcspn(mpi, ",\n"),
                          mpi, major, minor, release, (int)(version + strcspn(version, " ") - blas),
                          blas, gnu_get_libc_version());
}

static const char *cpu_model(AdabcoContext *context) {
    char line[256], model[sizeof line] = "unknown";
    FILE *file = fopen("/proc/cpuinfo", "re");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file)) {
        found = sscanf(line, "model name : %255[^\n]", model) == 1 ||
                sscanf(line, "CPU part : %255[^\n]", model) == 1;
    }
    if (file) {
        fclose(file);
    }
    /* A virtual machine's model name may not tell which kernels run. */
    return context_format(context, "%s%s", model, machine_vectors());
}

AdabcoStatus provenance_now(AdabcoContext *context, Provenance *provenance) {
    *provenance = (Provenance){
        {[PROVENANCE_VERSION] = ADABCO_VERSION,
         [PROVENANCE_COMMIT] = ADABCO_COMMIT,
         [PROVENANCE_COMPILER] = COMPILER ", " ADABCO_BUILD_TYPE,
         [PROVENANCE_LIBRARIES] = libraries(context),
         [PROVENANCE_CPU] = cpu_model(context),
         [PROVENANCE_BLAS_KERNEL] = context_format(context, "%s", machine_blas_kernel().text)}};
    return adabco_allocated(context);
}

bool provenance_is_other_version(const Provenance *stored) {
    return strcmp(stored->items[PROVENANCE_VERSION], ADABCO_VERSION) != 0;
}

void provenance_imitate(AdabcoContext *context, const Provenance *stored) {
    const char *cpu = cpu_model(context);
    if (cpu && strcmp(cpu, stored->items[PROVENANCE_CPU]) == 0) {
        machine_use_blas_kernel(stored->items[PROVENANCE_BLAS_KERNEL]);
    }
}

AdabcoStatus provenance_changes(AdabcoContext *context, const Provenance *stored,
                                const char **changes) {
    Provenance now;
    ADABCO_TRY(provenance_now(context, &now));
    *changes = "";
    for (size_t i = 0; *changes && i < PROVENANCE_COUNT; i++) {
        if (strcmp(now.items[i], stored->items[i]) != 0) {
            *changes = context_format(context, "%s%s%s is now %s", *changes, **changes ? "; " : "",
                                      provenance_names[i], now.items[i]);
        }
    }
    return adabco_allocated(context);
}
