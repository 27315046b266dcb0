#include "archive/reader.h"

#include "archive/attributes.h"
#include "archive/inputs.h"
#include "core/column.h"
#include "core/context.h"
#include "core/lines.h"
#include "core/number.h"
#include "io/hdf5_input.h"
#include "job/moved_text.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

struct Archive {
    const char *path;
    hid_t file;
    ArchiveHeader header;
    Entries moves; /* from the stored path of an input to its present one */
};

static AdabcoStatus damaged(AdabcoContext *context, const Archive *archive, uint64_t index,
                            const char *what) {
    return adabco_reject(context, "%s is damaged: cannot read the %s of run %" PRIu64,
                         archive->path, what, index);
}

/* Runs are read one after another, so a larger cache would only cost memory and page faults. */
static void limit_metadata_cache(hid_t properties) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(properties, &cache);
    cache.max_size = cache.initial_size = cache.min_size = 1 << 19;
    H5Pset_mdc_config(properties, &cache);
}

static AdabcoStatus open_file(AdabcoContext *context, Archive *archive) {
    const char *path = archive->path;
    if (access(path, R_OK) != 0) {
        return adabco_reject(context, "cannot read %s: %s", path, strerror(errno));
    }
    if (!input_is_hdf5(path)) {
        return adabco_reject(context, "%s is not an adabco archive: it is not an HDF5 file", path);
    }
    const hid_t properties = quiet_file_access();
    limit_metadata_cache(properties);
    archive->file = H5Fopen(path, H5F_ACC_RDONLY, properties);
    H5Pclose(properties);
    return archive->file >= 0 ? ADABCO_OK
                              : adabco_reject(context, "%s is truncated or damaged", path);
}

static AdabcoStatus check_format(AdabcoContext *context, const Archive *archive) {
    const char *format = NULL;
    uint64_t version = 0;
    if (!attribute_read(context, archive->file, "format", ATTRIBUTE_TEXT, &format) ||
        strcmp(format, ARCHIVE_FORMAT_NAME) != 0 ||
        !attribute_read(context, archive->file, "format_version", ATTRIBUTE_COUNT, &version) ||
        version == 0) {
        return adabco_reject(context, "%s is an HDF5 file, but not an adabco archive",
                             archive->path);
    }
    if (version > ARCHIVE_FORMAT_VERSION) {
        return adabco_reject(context,
                             "%s has format %" PRIu64 ", and this adabco reads format %d; use a "
                             "newer version",
                             archive->path, version, ARCHIVE_FORMAT_VERSION);
    }
    return ADABCO_OK;
}

static bool read_positions(AdabcoContext *context, Archive *archive) {
    const uint64_t count = archive->header.runs / archive->header.replicates;
    uint64_t *positions = adabco_allocate(context, count, sizeof *positions);
    const char *text = NULL;
    AdabcoWords lines;
    bool valid =
        positions &&
        attribute_read(context, archive->file, "positions", ATTRIBUTE_OPTIONAL_TEXT, &text) &&
        lines_split(context, text, &lines) == ADABCO_OK &&
        (lines.count == 0 || lines.count == count);
    for (uint64_t i = 0; valid && i < count; i++) {
        positions[i] = i;
        valid = lines.count == 0 || (number_read_count(lines.words[i], &positions[i]) &&
                                     (i == 0 || positions[i] > positions[i - 1]));
    }
    archive->header.positions = positions;
    return valid;
}

static AdabcoStatus read_header(AdabcoContext *context, Archive *archive) {
    ArchiveHeader *header = &archive->header;
    char *keys = NULL;
    H5G_info_t runs;
    bool found = attributes_read(context, archive->file, header_attributes, header) &&
                 attribute_read(context, archive->file, "swept_keys", ATTRIBUTE_TEXT, &keys) &&
                 H5Gget_info_by_name(archive->file, "runs", &runs, H5P_DEFAULT) >= 0;
    for (size_t i = 0; found && i < PROVENANCE_COUNT; i++) {
        found = attribute_read(context, archive->file, provenance_names[i], ATTRIBUTE_TEXT,
                               &header->provenance.items[i]);
    }
    if (!found || header->runs == 0 || header->runs != runs.nlinks || header->replicates == 0 ||
        header->runs % header->replicates != 0 || !read_positions(context, archive)) {
        return adabco_reject(context, "%s is damaged: attributes or runs are missing",
                             archive->path);
    }
    return lines_split(context, keys, &header->swept_keys);
}

AdabcoStatus archive_open(AdabcoContext *context, const char *path, Archive **archive) {
    *archive = adabco_allocate(context, 1, sizeof **archive);
    if (!*archive) {
        return ADABCO_BAD_INPUT;
    }
    **archive = (Archive){.path = context_format(context, "%s", path), .file = H5I_INVALID_HID};
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(open_file(context, *archive));
    ADABCO_TRY(check_format(context, *archive));
    return read_header(context, *archive);
}

void archive_close(Archive *archive) {
    if (archive && archive->file >= 0) {
        H5Fclose(archive->file);
        archive->file = H5I_INVALID_HID;
    }
}

int64_t archive_file(const Archive *archive) {
    return archive->file;
}

const char *archive_path(const Archive *archive) {
    return archive->path;
}

const ArchiveHeader *archive_header(const Archive *archive) {
    return &archive->header;
}

AdabcoStatus archive_move(AdabcoContext *context, Archive *archive, const Entries *moves) {
    if (moves->count == 0) {
        return ADABCO_OK;
    }
    archive->moves = *moves;
    Entries stored, moved = {0};
    ADABCO_TRY(inputs_read(context, archive->header.inputs, &stored));
    for (const Entry *input = stored.items; input < stored.items + stored.count; input++) {
        const char *path = entries_find(moves, input->name);
        ADABCO_TRY(entries_put(context, &moved, path ? path : input->name, input->value));
    }
    ADABCO_TRY(inputs_write(context, &moved, &archive->header.inputs));
    return job_text_move(context, moves, &archive->header.job);
}

static hid_t open_field(const Archive *archive, uint64_t index, const ExperimentFacts *facts,
                        Field field) {
    char name[32 + ADABCO_COLUMN_NAME_SIZE];
    snprintf(name, sizeof name, RUN_GROUP_FORMAT "/%s", index, field_name(facts, field));
    return H5Dopen2(archive->file, name, H5P_DEFAULT);
}

static hssize_t element_count(hid_t dataset) {
    const hid_t space = H5Dget_space(dataset);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    return count;
}

static bool read_scalar(hid_t group, Field field, void *value) {
    const hid_t dataset = H5Dopen2(group, field_formats[field].name, H5P_DEFAULT);
    const hid_t type = field_type(field);
    const bool found = element_count(dataset) == 1 &&
                       H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, value) >= 0;
    H5Tclose(type);
    H5Dclose(dataset);
    return found;
}

static bool read_text(AdabcoContext *context, hid_t group, Field field, const char **text) {
    char padded[ADABCO_MESSAGE_SIZE + 1] = {0};
    *text = read_scalar(group, field, padded) ? context_format(context, "%s", padded) : NULL;
    return *text != NULL;
}

static bool holds(hid_t group, Field field) {
    return H5Lexists(group, field_formats[field].name, H5P_DEFAULT) > 0;
}

/* Release 0.1 wrote no list, and had one such column. The descriptions are not read. */
static bool read_declared(AdabcoContext *context, hid_t group, ExperimentFacts *facts) {
    char only[] = "printed_bound", *text = only;
    if (H5Aexists(group, "declared_columns") <= 0 && H5Lexists(group, only, H5P_DEFAULT) <= 0) {
        return true;
    }
    AdabcoWords names;
    if ((H5Aexists(group, "declared_columns") > 0 &&
         !attribute_read(context, group, "declared_columns", ATTRIBUTE_TEXT, &text)) ||
        lines_split(context, text, &names) != ADABCO_OK || names.count > ADABCO_MOST_COLUMNS) {
        return false;
    }
    for (size_t k = 0; k < names.count; k++) {
        if (!column_name_is_valid(names.words[k])) {
            return false;
        }
        snprintf(facts->declared[k].name, ADABCO_COLUMN_NAME_SIZE, "%s", names.words[k]);
    }
    facts->declared_count = names.count;
    return true;
}

static bool read_revisions(AdabcoContext *context, hid_t group, Revisions *revisions) {
    const char *text = NULL;
    return H5Aexists(group, "revisions") == 0 ||
           (attribute_read(context, group, "revisions", ATTRIBUTE_TEXT, &text) &&
            revisions_parse(text, revisions));
}

static bool read_shape(AdabcoContext *context, hid_t group, RunShape *shape) {
    ExperimentFacts *facts = &shape->facts;
    facts->has_regret = holds(group, FIELD_REGRET);
    facts->has_dynamic_regret = holds(group, FIELD_DYNAMIC_REGRET);
    facts->has_mean_iterate = holds(group, FIELD_MEAN_ITERATE);
    facts->has_eta = holds(group, FIELD_ETA);
    facts->has_delta = holds(group, FIELD_DELTA);
    facts->has_bound = holds(group, FIELD_BOUND);
    facts->has_spectrum = holds(group, FIELD_SPECTRUM);
    const hid_t rounds = H5Dopen2(group, field_formats[FIELD_ROUND].name, H5P_DEFAULT);
    const hssize_t rows = element_count(rounds);
    H5Dclose(rounds);
    shape->planned_rows = (uint64_t)rows;
    return rows > 0 && read_revisions(context, group, &shape->revisions) &&
           read_declared(context, group, facts) &&
           attributes_read(context, group, shape_attributes, shape) && facts->intrinsic_dim > 0 &&
           facts->intrinsic_dim <= facts->dim && facts->dim <= INT32_MAX && shape->ranks > 0 &&
           shape->record_every > 0;
}

/* The writer sets the status last, so it is read first. */
static bool read_state(AdabcoContext *context, hid_t group, ArchiveRun *run) {
    const char *status = NULL;
    if (!read_text(context, group, FIELD_STATUS, &status)) {
        return false;
    }
    while (run->status < RUN_STATUS_COUNT && strcmp(status, run_status_names[run->status]) != 0) {
        run->status++;
    }
    double *const seconds[] = {&run->seconds.setup, &run->seconds.comparator, &run->seconds.rounds,
                               &run->seconds.factor, &run->archive_seconds};
    for (Field field = FIELD_SECONDS_SETUP; field <= FIELD_SECONDS_ARCHIVE; field++) {
        double *value = seconds[field - FIELD_SECONDS_SETUP];
        if (!read_scalar(group, field, value)) {
            return false;
        }
        *value = isnan(*value) ? 0 : *value;
    }
    if (run->status == RUN_STATUS_COUNT || !read_scalar(group, FIELD_ROWS, &run->rows)) {
        return false;
    }
    /* After a loss of power, the status may have reached the disk without the count of rows. */
    if (run->status == RUN_FINISHED && run->rows < run->shape.planned_rows) {
        run->status = RUN_STARTED;
    }
    return run->rows <= run->shape.planned_rows &&
           read_text(context, group, FIELD_MESSAGE, &run->message) &&
           read_text(context, group, FIELD_CHANGES, &run->changes);
}

AdabcoStatus archive_run(AdabcoContext *context, Archive *archive, uint64_t index,
                         ArchiveRun *run) {
    *run = (ArchiveRun){.index = index};
    char name[32];
    snprintf(name, sizeof name, RUN_GROUP_FORMAT, index);
    const hid_t group = H5Gopen2(archive->file, name, H5P_DEFAULT);
    const bool described = attribute_read(context, group, "job", ATTRIBUTE_TEXT, &run->job) &&
                           read_shape(context, group, &run->shape);
    const bool found = described && read_state(context, group, run);
    H5Gclose(group);
    return found ? job_text_move(context, &archive->moves, &run->job)
                 : damaged(context, archive, index, described ? "status or rows" : "attributes");
}

void archive_describe_columns(AdabcoContext *context, const Archive *archive, ArchiveRun *run) {
    ExperimentFacts *facts = &run->shape.facts;
    for (size_t k = 0; k < facts->declared_count; k++) {
        const char *text = "";
        const hid_t dataset = open_field(archive, run->index, facts, FIELD_DECLARED + (Field)k);
        attribute_read(context, dataset, "description", ATTRIBUTE_TEXT, &text);
        snprintf(facts->declared[k].description, ADABCO_COLUMN_TEXT_SIZE, "%s", text ? text : "");
        H5Dclose(dataset);
    }
}

static uint64_t entry_count(const RunShape *shape, Field field) {
    return field < COLUMN_COUNT ? shape->planned_rows : 1;
}

AdabcoStatus archive_read(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                          Field field, uint64_t first, uint64_t count, double *values) {
    if (count == 0) {
        return ADABCO_OK;
    }
    const hsize_t width = field_width(&run->shape.facts, field), total = count * width;
    const hid_t dataset = open_field(archive, run->index, &run->shape.facts, field);
    const hid_t stored = H5Dget_space(dataset), wanted = H5Screate_simple(1, &total, NULL);
    bool found = first + count <= (field < COLUMN_COUNT ? run->rows : 1) &&
                 element_count(dataset) == (hssize_t)(entry_count(&run->shape, field) * width) &&
                 H5Sget_simple_extent_ndims(stored) <= 2;
    if (found && field < COLUMN_COUNT) {
        const hsize_t start[] = {first, 0}, sizes[] = {count, width};
        found = H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, sizes, NULL) >= 0;
        H5Sset_extent_simple(wanted, H5Sget_simple_extent_ndims(stored), sizes, NULL);
    }
    found = found && H5Dread(dataset, H5T_NATIVE_DOUBLE, wanted, stored, H5P_DEFAULT, values) >= 0;
    H5Sclose(wanted);
    H5Sclose(stored);
    H5Dclose(dataset);
    return found ? ADABCO_OK
                 : damaged(context, archive, run->index, field_name(&run->shape.facts, field));
}

/* Plain writes are right only for a dataset that is still stored as it was created. */
static bool locate_field(const Archive *archive, uint64_t index, Field field, RunPlace *place) {
    const RunShape *shape = &place->shape;
    const hid_t dataset = open_field(archive, index, &shape->facts, field);
    const hid_t stored = H5Dget_type(dataset), expected = field_type(field);
    place->offsets[field] = H5Dget_offset(dataset);
    const bool plain = place->offsets[field] != HADDR_UNDEF && H5Tequal(stored, expected) > 0 &&
                       H5Dget_storage_size(dataset) ==
                           entry_count(shape, field) * field_bytes(&shape->facts, field);
    H5Tclose(expected);
    H5Tclose(stored);
    H5Dclose(dataset);
    return plain;
}

static AdabcoStatus locate_run(AdabcoContext *context, Archive *archive, uint64_t index,
                               RunPlace *place, RunStatus *status) {
    ArchiveRun run;
    ADABCO_TRY(archive_run(context, archive, index, &run));
    *status = run.status;
    place->shape = run.shape;
    for (Field field = 0; run.status < RUN_FINISHED && field < FIELD_COUNT; field++) {
        if (field_width(&run.shape.facts, field) > 0 &&
            !locate_field(archive, index, field, place)) {
            return adabco_reject(context,
                                 "%s cannot be resumed: another program has rewritten `%s` of run "
                                 "%" PRIu64,
                                 archive->path, field_name(&run.shape.facts, field), index);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus archive_places(AdabcoContext *context, Archive *archive, RunPlace *places,
                            RunStatus *statuses, uint64_t *end) {
    for (uint64_t i = 0; i < archive->header.runs; i++) {
        AdabcoContext scratch = context_scratch(context);
        ADABCO_TRY(context_finish(&scratch, context,
                                  locate_run(&scratch, archive, i, &places[i], &statuses[i])));
    }
    haddr_t address = 0;
    if (H5Fget_eoa(archive->file, &address) < 0) {
        return adabco_reject(context, "%s is truncated or damaged", archive->path);
    }
    *end = address;
    checkpoints_place(places, archive->header.runs, *end);
    return ADABCO_OK;
}
