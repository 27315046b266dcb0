#include "archive/provenance.h"

#include "commit.h"
#include "core/context.h"
#include "core/hash.h"
#include "core/machine.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <hdf5.h>
#include <jansson.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { HASH_SIZE = 17 };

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

static AdabcoStatus fingerprint(AdabcoContext *context, const char *path, char text[HASH_SIZE]) {
    uint64_t hash = 0;
    ADABCO_TRY(hash_file(context, path, &hash));
    snprintf(text, HASH_SIZE, "%016" PRIx64, hash);
    return ADABCO_OK;
}

static AdabcoStatus hash_files(AdabcoContext *context, const AdabcoWords *paths, json_t *hashes) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->words[i];
        char hash[HASH_SIZE];
        if (json_object_get(hashes, path)) {
            continue;
        }
        ADABCO_TRY(fingerprint(context, path, hash));
        if (json_object_set_new(hashes, path, json_string(hash)) != 0) {
            return adabco_reject(context, "the name of %s is not UTF-8", path);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus inputs_hash(AdabcoContext *context, const AdabcoWords *paths, const char **inputs) {
    json_t *hashes = json_object();
    const AdabcoStatus status = hash_files(context, paths, hashes);
    const size_t size = json_dumpb(hashes, NULL, 0, JSON_SORT_KEYS);
    char *text = adabco_allocate(context, size + 1, 1);
    if (text) {
        json_dumpb(hashes, text, size, JSON_SORT_KEYS);
    }
    json_decref(hashes);
    *inputs = text;
    return status != ADABCO_OK ? status : adabco_allocated(context);
}

static AdabcoStatus check_hashes(AdabcoContext *context, json_t *hashes) {
    if (!json_is_object(hashes)) {
        return adabco_reject(context, "the archive's list of inputs is damaged");
    }
    const char *path = NULL;
    json_t *stored = NULL;
    json_object_foreach(hashes, path, stored) {
        char hash[HASH_SIZE];
        ADABCO_TRY(fingerprint(context, path, hash));
        if (!json_is_string(stored) || strcmp(hash, json_string_value(stored)) != 0) {
            return adabco_reject(
                context, "%s has changed since the archive was created: its hash differs", path);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus inputs_check(AdabcoContext *context, const char *inputs) {
    json_t *hashes = json_loads(inputs, 0, NULL);
    const AdabcoStatus status = check_hashes(context, hashes);
    json_decref(hashes);
    return status;
}
