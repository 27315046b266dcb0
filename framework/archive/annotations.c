#include "archive/annotations.h"

#include "archive/attributes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if H5_VERSION_GE(1, 12, 0)
#define reclaim H5Treclaim
#else
#define reclaim H5Dvlen_reclaim
#endif

typedef struct {
    hid_t object;
    bool root;
} Target;

/* The root's optional attributes are absent where they no longer apply. */
static bool is_own(const char *name) {
    const Attribute *attribute = header_attributes;
    while (attribute->name && strcmp(attribute->name, name) != 0) {
        attribute++;
    }
    return attribute->name || strcmp(name, "positions") == 0;
}

static herr_t copy_attribute(hid_t object, const char *name, const H5A_info_t *info, void *data) {
    (void)info;
    const Target *target = data;
    if (H5Aexists(target->object, name) != 0 || (target->root && is_own(name))) {
        return 0;
    }
    const hid_t from = H5Aopen(object, name, H5P_DEFAULT), stored = H5Aget_type(from);
    const hid_t type = H5Tcopy(stored), space = H5Aget_space(from);
    void *values = calloc((size_t)H5Sget_simple_extent_npoints(space) + 1, H5Tget_size(type));
    herr_t outcome = values ? H5Aread(from, type, values) : -1;
    if (outcome >= 0) {
        const hid_t to = H5Acreate2(target->object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        outcome = H5Awrite(to, type, values);
        H5Aclose(to);
        reclaim(type, space, H5P_DEFAULT, values);
    }
    free(values);
    H5Sclose(space);
    H5Tclose(type);
    H5Tclose(stored);
    H5Aclose(from);
    return outcome < 0 ? -1 : 0;
}

static bool copy_attributes(hid_t from, Target target) {
    return H5Aiterate2(from, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, copy_attribute, &target) >= 0;
}

static herr_t copy_member(hid_t group, const char *name, const H5L_info_t *info, void *data) {
    const hid_t target = *(const hid_t *)data;
    if (H5Lexists(target, name, H5P_DEFAULT) <= 0) {
        return info->type == H5L_TYPE_HARD
                   ? H5Ocopy(group, name, target, name, H5P_DEFAULT, H5P_DEFAULT)
                   : H5Lcopy(group, name, target, name, H5P_DEFAULT, H5P_DEFAULT);
    }
    if (info->type != H5L_TYPE_HARD) {
        return 0;
    }
    const hid_t from = H5Oopen(group, name, H5P_DEFAULT), to = H5Oopen(target, name, H5P_DEFAULT);
    const bool copied = copy_attributes(from, (Target){to, false});
    H5Oclose(to);
    H5Oclose(from);
    return copied ? 0 : -1;
}

static bool copy_group(const Archive *archive, const char *old_name, hid_t file, const char *name) {
    const hid_t from = H5Gopen2(archive_file(archive), old_name, H5P_DEFAULT);
    hid_t to = H5Gopen2(file, name, H5P_DEFAULT);
    const bool copied =
        copy_attributes(from, (Target){to, strcmp(name, "/") == 0}) &&
        H5Literate(from, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, copy_member, &to) >= 0;
    H5Gclose(to);
    H5Gclose(from);
    return copied;
}

AdabcoStatus annotations_copy(AdabcoContext *context, const char *path, const RunOrigin *origins,
                              uint64_t runs, uint64_t *end) {
    const hid_t access = quiet_file_access(), file = H5Fopen(path, H5F_ACC_RDWR, access);
    H5Pclose(access);
    const Archive *latest = NULL;
    bool copied = file >= 0;
    for (uint64_t i = 0; copied && i < runs; i++) {
        const Archive *archive = origins[i].archive;
        char old_name[32], name[32];
        snprintf(old_name, sizeof old_name, RUN_GROUP_FORMAT, origins[i].index);
        snprintf(name, sizeof name, RUN_GROUP_FORMAT, i);
        copied = !archive || (copy_group(archive, old_name, file, name) &&
                              (archive == latest || copy_group(archive, "/", file, "/")));
        latest = archive ? archive : latest;
    }
    struct stat facts;
    if (H5Fclose(file) < 0 || !copied || stat(path, &facts) != 0) {
        return adabco_fail(context, "cannot copy to %s what was added to the archive by hand",
                           path);
    }
    *end = (uint64_t)facts.st_size;
    return ADABCO_OK;
}
