#include "io/hdf5_input.h"

#include "io/hdf5_access.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct InputFile {
    const char *path;
    hid_t id;
    bool matlab;
};

/* Beyond this, a product of sizes could overflow. */
static const double MOST_ENTRIES = 1e15;

bool input_is_hdf5(const char *path) {
    struct stat facts;
    htri_t found = 0;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode)) {
        H5E_BEGIN_TRY {
            found = H5Fis_hdf5(path);
        }
        H5E_END_TRY;
    }
    return found > 0;
}

static bool is_mat_file(const char *path) {
    char start[8] = {0};
    FILE *file = fopen(path, "rbe");
    const bool found = file && fread(start, 1, 7, file) == 7 && strcmp(start, "MATLAB ") == 0;
    if (file) {
        fclose(file);
    }
    return found;
}

AdabcoStatus input_open(AdabcoContext *context, const char *path, InputFile **file) {
    *file = adabco_allocate(context, 1, sizeof **file);
    ADABCO_TRY(adabco_allocated(context));
    **file = (InputFile){path, H5I_INVALID_HID, is_mat_file(path)};
    if (access(path, R_OK) != 0) {
        return adabco_reject(context, "cannot read %s: %s", path, strerror(errno));
    }
    H5E_BEGIN_TRY {
        const hid_t options = lockless_file_access();
        (*file)->id = H5Fopen(path, H5F_ACC_RDONLY, options);
        H5Pclose(options);
    }
    H5E_END_TRY;
    if ((*file)->id < 0) {
        return adabco_reject(context, "%s is not an HDF5 file, or is damaged%s", path,
                             (*file)->matlab ? "; in MATLAB, save it with -v7.3" : "");
    }
    return ADABCO_OK;
}

void input_close(InputFile *file) {
    if (file && file->id >= 0) {
        H5Fclose(file->id);
        file->id = H5I_INVALID_HID;
    }
}

bool input_has(const InputFile *file, const char *name) {
    htri_t exists = 0;
    H5E_BEGIN_TRY {
        exists = H5Lexists(file->id, name, H5P_DEFAULT);
    }
    H5E_END_TRY;
    return exists > 0;
}

const char *input_member(AdabcoContext *context, const InputFile *file, size_t index) {
    enum { NAME_SIZE = 256 };
    char *name = adabco_allocate(context, NAME_SIZE, 1);
    ssize_t length = -1;
    H5E_BEGIN_TRY {
        length = H5Lget_name_by_idx(file->id, ".", H5_INDEX_NAME, H5_ITER_INC, index, name,
                                    NAME_SIZE, H5P_DEFAULT);
    }
    H5E_END_TRY;
    return length >= 0 ? name : NULL;
}

/* MATLAB stores text as integers. */
static bool is_matlab_text(hid_t dataset) {
    char class[8] = {0};
    const hid_t attribute = H5Aopen(dataset, "MATLAB_class", H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    if (H5Tis_variable_str(type) == 0 && H5Tget_size(type) < sizeof class &&
        H5Sget_simple_extent_npoints(space) == 1) {
        H5Aread(attribute, type, class);
    }
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return strcmp(class, "char") == 0 || strcmp(class, "string") == 0;
}

/* NumPy's booleans are stored as an enumeration, and MATLAB's [] as a list of its sizes. */
static bool describe(const InputFile *file, hid_t dataset, InputTable *table) {
    const hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    const H5T_class_t class = H5Tget_class(type);
    hsize_t sizes[H5S_MAX_RANK] = {1, 1};
    table->axes = H5Sget_simple_extent_dims(space, sizes, NULL);
    table->transposed =
        table->axes == 2 && (file->matlab || H5Aexists(dataset, "MATLAB_class") > 0);
    const bool empty =
        H5Sget_simple_extent_type(space) == H5S_NULL || H5Aexists(dataset, "MATLAB_empty") > 0;
    table->rows = empty ? 0 : sizes[table->transposed];
    table->columns = sizes[!table->transposed];
    H5Sclose(space);
    H5Tclose(type);
    return table->axes >= 0 && (class == H5T_FLOAT || class == H5T_INTEGER || class == H5T_ENUM) &&
           !is_matlab_text(dataset);
}

AdabcoStatus input_find(AdabcoContext *context, InputFile *file, const char *name,
                        InputTable *table) {
    *table = (InputTable){.name = name};
    if (!input_has(file, name)) {
        return adabco_reject(context, "%s has no dataset '%s'", file->path, name);
    }
    bool numeric = false;
    H5E_BEGIN_TRY {
        const hid_t dataset = H5Dopen2(file->id, name, H5P_DEFAULT);
        numeric = dataset >= 0 && describe(file, dataset, table);
        H5Dclose(dataset);
    }
    H5E_END_TRY;
    if (!numeric) {
        return adabco_reject(context, "%s: '%s' is not a dataset of real numbers%s", file->path,
                             name, file->matlab ? "; save a full numeric matrix" : "");
    }
    if (table->axes > 2) {
        return adabco_reject(context, "%s: dataset '%s' has %d axes, and at most 2 are allowed",
                             file->path, name, table->axes);
    }
    if (fmax((double)table->rows, 1) * fmax((double)table->columns, 1) > MOST_ENTRIES) {
        return adabco_reject(context, "%s: dataset '%s' is too large: %zu by %zu", file->path, name,
                             table->rows, table->columns);
    }
    return ADABCO_OK;
}

static bool read_rows(hid_t file, const InputTable *table, size_t first, size_t count,
                      double *out) {
    hsize_t start[] = {0, 0}, sizes[] = {table->columns, table->columns};
    start[table->transposed] = first;
    sizes[table->transposed] = count;
    const hid_t dataset = H5Dopen2(file, table->name, H5P_DEFAULT);
    const hid_t stored = H5Dget_space(dataset);
    const hid_t wanted = H5Screate_simple(table->axes, sizes, NULL);
    const bool read = (table->axes == 0 || H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL,
                                                               sizes, NULL) >= 0) &&
                      H5Dread(dataset, H5T_NATIVE_DOUBLE, wanted, stored, H5P_DEFAULT, out) >= 0;
    H5Sclose(wanted);
    H5Sclose(stored);
    H5Dclose(dataset);
    return read;
}

AdabcoStatus input_read(AdabcoContext *context, InputFile *file, const InputTable *table,
                        size_t first, size_t count, double *out) {
    const size_t entries = count * table->columns;
    double *stored = table->transposed ? adabco_doubles(context, entries) : out;
    ADABCO_TRY(adabco_allocated(context));
    bool read = false;
    H5E_BEGIN_TRY {
        read = entries == 0 || read_rows(file->id, table, first, count, stored);
    }
    H5E_END_TRY;
    if (table->transposed) {
        for (size_t i = 0; i < entries; i++) {
            out[i] = stored[i % table->columns * count + i / table->columns];
        }
        adabco_release(context, stored);
    }
    if (!read) {
        return adabco_reject(context,
                             "%s: cannot read dataset '%s': it is damaged, or compressed by a "
                             "filter that HDF5 lacks",
                             file->path, table->name);
    }
    for (size_t i = 0; i < entries; i++) {
        if (!isfinite(out[i]) && !table->unchecked) {
            return adabco_reject(context, "%s: dataset '%s' has %g in row %zu, column %zu",
                                 file->path, table->name, out[i], first + i / table->columns + 1,
                                 i % table->columns + 1);
        }
    }
    return ADABCO_OK;
}
