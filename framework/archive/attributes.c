#include "archive/attributes.h"

#include "core/context.h"

#include <math.h>

_Static_assert(sizeof(size_t) == sizeof(uint64_t), "dimensions are stored as counts");

const Attribute header_attributes[] = {
    {"created", ATTRIBUTE_TEXT, offsetof(ArchiveHeader, created)},
    {"command_line", ATTRIBUTE_TEXT, offsetof(ArchiveHeader, command_line)},
    {"job", ATTRIBUTE_TEXT, offsetof(ArchiveHeader, job)},
    {"inputs", ATTRIBUTE_TEXT, offsetof(ArchiveHeader, inputs)},
    {"skipped", ATTRIBUTE_OPTIONAL_TEXT, offsetof(ArchiveHeader, skipped)},
    {"read", ATTRIBUTE_OPTIONAL_TEXT, offsetof(ArchiveHeader, read)},
    {"replaces", ATTRIBUTE_OPTIONAL_COUNT, offsetof(ArchiveHeader, replaces)},
    {"run_count", ATTRIBUTE_COUNT, offsetof(ArchiveHeader, runs)},
    {"replicates", ATTRIBUTE_COUNT, offsetof(ArchiveHeader, replicates)},
    {"ranks", ATTRIBUTE_COUNT, offsetof(ArchiveHeader, ranks)},
    {0}};

const Attribute shape_attributes[] = {
    {"rounds", ATTRIBUTE_COUNT, offsetof(RunShape, rounds)},
    {"replicate", ATTRIBUTE_COUNT, offsetof(RunShape, replicate)},
    {"ranks_per_run", ATTRIBUTE_COUNT, offsetof(RunShape, ranks)},
    {"record_every", ATTRIBUTE_COUNT, offsetof(RunShape, record_every)},
    {"record_growth", ATTRIBUTE_REAL, offsetof(RunShape, record_growth)},
    {"checkpoint_bytes", ATTRIBUTE_COUNT, offsetof(RunShape, checkpoint_bytes)},
    {"dim", ATTRIBUTE_COUNT, offsetof(RunShape, facts.dim)},
    {"intrinsic_dim", ATTRIBUTE_COUNT, offsetof(RunShape, facts.intrinsic_dim)},
    {"nu", ATTRIBUTE_REAL, offsetof(RunShape, facts.nu)},
    {"loss_bound", ATTRIBUTE_REAL, offsetof(RunShape, facts.loss_bound)},
    {"lipschitz", ATTRIBUTE_REAL, offsetof(RunShape, facts.lipschitz)},
    {"smoothness", ATTRIBUTE_REAL, offsetof(RunShape, facts.smoothness)},
    {"strong_convexity", ATTRIBUTE_REAL, offsetof(RunShape, facts.strong_convexity)},
    {"approximate", ATTRIBUTE_FLAG, offsetof(RunShape, facts.approximate)},
    {"reactive", ATTRIBUTE_FLAG, offsetof(RunShape, facts.reactive)},
    {0}};

static hid_t text_type(size_t size) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, H5T_CSET_UTF8);
    if (size != H5T_VARIABLE) {
        H5Tset_strpad(type, H5T_STR_NULLPAD);
    }
    return type;
}

hid_t field_type(Field field) {
    const FieldFormat *format = &field_formats[field];
    return format->text_size ? text_type(format->text_size)
                             : H5Tcopy(format->integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE);
}

/* Texts have variable length, which h5py returns as str and which has no 64 kB limit. */
static hid_t attribute_type(AttributeType type) {
    switch (type) {
    case ATTRIBUTE_COUNT:
    case ATTRIBUTE_OPTIONAL_COUNT:
        return H5Tcopy(H5T_NATIVE_INT64);
    case ATTRIBUTE_REAL:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case ATTRIBUTE_FLAG:
        return H5Tcopy(H5T_NATIVE_UINT8);
    default:
        return text_type(H5T_VARIABLE);
    }
}

bool attribute_write(hid_t object, const char *name, AttributeType type, const void *value) {
    const char *const *text = value;
    if ((type == ATTRIBUTE_OPTIONAL_COUNT && *(const uint64_t *)value == 0) ||
        (type == ATTRIBUTE_REAL && isnan(*(const double *)value)) ||
        (type == ATTRIBUTE_OPTIONAL_TEXT && (!*text || !**text))) {
        return true;
    }
    const hid_t stored = attribute_type(type), space = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = H5Awrite(attribute, stored, value) >= 0;
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(stored);
    return written;
}

bool attribute_read(AdabcoContext *context, hid_t object, const char *name, AttributeType type,
                    void *value) {
    if (type == ATTRIBUTE_REAL && H5Aexists(object, name) == 0) {
        *(double *)value = NAN;
        return true;
    }
    if (type == ATTRIBUTE_OPTIONAL_TEXT && H5Aexists(object, name) == 0) {
        *(const char **)value = "";
        return true;
    }
    if (type == ATTRIBUTE_OPTIONAL_COUNT && H5Aexists(object, name) == 0) {
        *(uint64_t *)value = 0;
        return true;
    }
    union {
        uint8_t flag;
        uint64_t count;
        double real;
        char *text;
    } read = {.count = 0};
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    const hid_t stored = attribute_type(type), space = H5Aget_space(attribute);
    const bool found =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, stored, &read) >= 0;
    H5Sclose(space);
    H5Tclose(stored);
    H5Aclose(attribute);
    if (!found) {
        return false;
    }
    switch (type) {
    case ATTRIBUTE_COUNT:
    case ATTRIBUTE_OPTIONAL_COUNT:
        *(uint64_t *)value = read.count;
        return read.count <= INT64_MAX;
    case ATTRIBUTE_REAL:
        *(double *)value = read.real;
        return true;
    case ATTRIBUTE_FLAG:
        *(bool *)value = read.flag != 0;
        return true;
    default:
        *(const char **)value = context_format(context, "%s", read.text ? read.text : "");
        H5free_memory(read.text);
        return *(const char **)value != NULL;
    }
}

bool attributes_write(hid_t object, const Attribute *table, const void *structure) {
    bool written = true;
    for (; written && table->name; table++) {
        written = attribute_write(object, table->name, table->type,
                                  (const char *)structure + table->offset);
    }
    return written;
}

bool attributes_read(AdabcoContext *context, hid_t object, const Attribute *table,
                     void *structure) {
    bool found = true;
    for (; found && table->name; table++) {
        found = attribute_read(context, object, table->name, table->type,
                               (char *)structure + table->offset);
    }
    return found;
}
