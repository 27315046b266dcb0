#include "analysis/output.h"

#include "io/hdf5_input.h"

#include <errno.h>
#include <string.h>

AdabcoStatus output_open(AdabcoContext *context, const char *path, FILE **stream) {
    if (input_is_hdf5(path)) {
        return adabco_reject(context, "%s is an HDF5 file, and is not overwritten", path);
    }
    *stream = fopen(path, "wb");
    return *stream ? ADABCO_OK
                   : adabco_reject(context, "cannot write %s: %s", path, strerror(errno));
}

AdabcoStatus output_close(AdabcoContext *context, const char *path, FILE *stream,
                          AdabcoStatus status) {
    const bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && status == ADABCO_OK) {
        return adabco_fail(context, "cannot write %s: %s", path, strerror(errno));
    }
    return status;
}
