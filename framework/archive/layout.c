#include "archive/layout.h"

#include "archive/attributes.h"
#include "archive/lock.h"
#include "archive/scales.h"
#include "core/context.h"
#include "core/lines.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

static const double METADATA_BYTES = 16e3; /* of one run */

void archive_start_library(void) {
    H5dont_atexit();
    H5open();
}

double layout_bytes(const RunShape *shape) {
    const ExperimentFacts *facts = &shape->facts;
    const size_t scales = (facts->dim + field_width(facts, FIELD_SPECTRUM)) * sizeof(int64_t);
    return METADATA_BYTES +
           (double)(scales + field_bytes(facts, FIELD_COMPARATOR) +
                    field_bytes(facts, FIELD_MEAN_ITERATE)) +
           (double)shape->planned_rows * (double)row_bytes(facts);
}

/* Allocated and filled at once. `fill` may be NULL for zeros. */
static hid_t create_dataset(hid_t group, const char *name, const char *description, hid_t type,
                            int rank, const hsize_t *sizes, const void *fill) {
    const hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(properties, H5D_FILL_TIME_ALLOC);
    H5Pset_obj_track_times(properties, false);
    if (fill) {
        H5Pset_fill_value(properties, type, fill);
    }
    const hid_t space = H5Screate_simple(rank, sizes, NULL);
    const hid_t dataset =
        H5Dcreate2(group, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(properties);
    return attribute_write(dataset, "description", ATTRIBUTE_TEXT, &description) ? dataset
                                                                                 : H5I_INVALID_HID;
}

static bool create_index(AdabcoContext *context, hid_t group, const char *name,
                         const char *description, hsize_t size, Scale *scale) {
    int64_t *indices = adabco_allocate(context, size, sizeof *indices);
    for (hsize_t i = 0; indices && i < size; i++) {
        indices[i] = (int64_t)i;
    }
    const hid_t dataset =
        create_dataset(group, name, description, H5T_NATIVE_INT64, 1, &size, NULL);
    const bool written =
        scale_open(scale, dataset, name) && indices &&
        H5Dwrite(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, indices) >= 0;
    adabco_release(context, indices);
    return written;
}

/* scales[AXIS_NONE] is the scale of the rows, which FIELD_ROUND makes. */
static bool create_field(hid_t group, Field field, Scale scales[3], RunPlace *place) {
    const FieldFormat *format = &field_formats[field];
    const ExperimentFacts *facts = &place->shape.facts;
    hsize_t sizes[2];
    Scale *along[2];
    int rank = 0;
    if (field < COLUMN_COUNT) {
        along[rank] = &scales[AXIS_NONE];
        sizes[rank++] = place->shape.planned_rows;
    }
    if (format->axis != AXIS_NONE) {
        along[rank] = &scales[format->axis];
        sizes[rank++] = field_width(facts, field);
    }
    const double missing = NAN;
    const hid_t type = field_type(field);
    const hid_t dataset =
        create_dataset(group, field_name(facts, field), field_description(facts, field), type, rank,
                       sizes, format->integer || format->text_size ? NULL : &missing);
    bool created = dataset >= 0;
    if (field == FIELD_STATUS) {
        created = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                           run_status_names[RUN_PENDING]) >= 0;
    }
    H5Tclose(type);
    place->offsets[field] = H5Dget_offset(dataset);
    if (field == FIELD_ROUND) {
        return scale_open(&scales[AXIS_NONE], dataset, format->name);
    }
    created = created && (rank == 0 || scales_attach(dataset, rank, along));
    return H5Dclose(dataset) >= 0 && created;
}

static bool list_declared(AdabcoContext *context, hid_t group, const ExperimentFacts *facts) {
    char *names = NULL;
    for (size_t k = 0; k < facts->declared_count; k++) {
        char *earlier = names;
        names = context_format(context, "%s%s%s", earlier ? earlier : "", k ? "\n" : "",
                               facts->declared[k].name);
        adabco_release(context, earlier);
    }
    const bool written =
        facts->declared_count == 0 ||
        (names && attribute_write(group, "declared_columns", ATTRIBUTE_TEXT, &names));
    adabco_release(context, names);
    return written;
}

static bool create_run(AdabcoContext *context, hid_t file, uint64_t index, const char *job,
                       RunPlace *place) {
    const ExperimentFacts *facts = &place->shape.facts;
    const bool certified = facts->has_bound && !facts->approximate && !facts->reactive;
    const char *revisions = place->shape.revisions.text;
    char name[32];
    snprintf(name, sizeof name, RUN_GROUP_FORMAT, index);
    const hid_t group = H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool created = attribute_write(group, "job", ATTRIBUTE_TEXT, &job) &&
                   attributes_write(group, shape_attributes, &place->shape) &&
                   list_declared(context, group, facts) &&
                   attribute_write(group, "revisions", ATTRIBUTE_OPTIONAL_TEXT, &revisions) &&
                   attribute_write(group, "certificate_applies", ATTRIBUTE_FLAG, &certified);
    Scale scales[3] = {0};
    created = created && create_index(context, group, "coordinate", "the index of a coordinate",
                                      facts->dim, &scales[AXIS_COORDINATE]);
    if (facts->has_spectrum) {
        created = created && create_index(context, group, "mode", "the index of an eigenvalue",
                                          facts->intrinsic_dim, &scales[AXIS_MODE]);
    }
    for (Field field = 0; created && field < FIELD_COUNT; field++) {
        created = field_width(facts, field) == 0 || create_field(group, field, scales, place);
    }
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        created = scale_close(&scales[i]) && created;
    }
    return H5Gclose(group) >= 0 && created;
}

/* They are left out where they count from 0 without a gap. */
static bool write_positions(AdabcoContext *context, hid_t file, const ArchiveHeader *header) {
    const uint64_t count = header->runs / header->replicates;
    if (header->positions[count - 1] == count - 1) {
        return true;
    }
    char *text = adabco_allocate(context, count, sizeof "18446744073709551615\n"), *end = text;
    for (uint64_t i = 0; text && i < count; i++) {
        end += sprintf(end, "%s%" PRIu64, i ? "\n" : "", header->positions[i]);
    }
    return text && attribute_write(file, "positions", ATTRIBUTE_TEXT, &text);
}

static bool create_root(AdabcoContext *context, hid_t file, const ArchiveHeader *header) {
    const char *format = ARCHIVE_FORMAT_NAME, *keys = lines_join(context, &header->swept_keys);
    const uint64_t version = ARCHIVE_FORMAT_VERSION;
    bool created = keys && attribute_write(file, "format", ATTRIBUTE_TEXT, &format) &&
                   attribute_write(file, "format_version", ATTRIBUTE_COUNT, &version) &&
                   attribute_write(file, "swept_keys", ATTRIBUTE_TEXT, &keys) &&
                   write_positions(context, file, header) &&
                   attributes_write(file, header_attributes, header);
    for (size_t i = 0; created && i < PROVENANCE_COUNT; i++) {
        created = attribute_write(file, provenance_names[i], ATTRIBUTE_TEXT,
                                  &header->provenance.items[i]);
    }
    return created &&
           H5Gclose(H5Gcreate2(file, "runs", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)) >= 0;
}

static bool create_file(AdabcoContext *context, const char *path, const ArchiveHeader *header,
                        const char *const *jobs, RunPlace *places) {
    const hid_t access = quiet_file_access();
    /* In the oldest format every size is a multiple of 8, as our datasets' are. So a counter lies
     * within one page, and a kill cannot tear it. H5Pset_alignment would take quadratic time. */
    H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V18);
    const hid_t file = H5Fcreate(path, H5F_ACC_EXCL, H5P_DEFAULT, access);
    H5Pclose(access);
    bool created = file >= 0 && create_root(context, file, header);
    for (uint64_t i = 0; created && i < header->runs; i++) {
        created = create_run(context, file, i, jobs[i], &places[i]);
    }
    return H5Fclose(file) >= 0 && created;
}

static AdabcoStatus check_space(AdabcoContext *context, const char *path, const char *directory,
                                double bytes) {
    struct statvfs disk;
    if (statvfs(directory, &disk) != 0 || disk.f_blocks == 0) {
        return ADABCO_OK;
    }
    const double available = (double)disk.f_bavail * (double)disk.f_frsize;
    if (bytes <= available) {
        return ADABCO_OK;
    }
    return adabco_reject(context,
                         "%s needs about %.4g MB and its disk has space for %.4g MB; free some "
                         "space or raise record.every",
                         path, bytes / 1e6, available / 1e6);
}

AdabcoStatus layout_create(AdabcoContext *context, const char *path, const ArchiveHeader *header,
                           const char *const *jobs, RunPlace *places, uint64_t *end) {
    const char *partial = context_format(context, "%s" PARTIAL_SUFFIX, path);
    char *directory = context_format(context, "%s", path);
    ADABCO_TRY(adabco_allocated(context));
    directory = dirname(directory);
    double bytes = 0;
    for (uint64_t i = 0; i < header->runs; i++) {
        bytes += layout_bytes(&places[i].shape) + (double)strlen(jobs[i]);
    }
    ADABCO_TRY(check_space(context, path, directory, bytes));
    struct stat file;
    errno = 0;
    if (!create_file(context, partial, header, jobs, places) || stat(partial, &file) != 0) {
        return adabco_fail(context, "cannot create %s: %s", path,
                           errno ? strerror(errno) : "HDF5 failed");
    }
    *end = (uint64_t)file.st_size;
    checkpoints_place(places, header->runs, *end);
    return ADABCO_OK;
}
