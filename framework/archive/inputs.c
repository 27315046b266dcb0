#include "archive/inputs.h"

#include "core/hash.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

AdabcoStatus inputs_add(AdabcoContext *context, const AdabcoWords *paths, Entries *inputs) {
    for (size_t i = 0; i < paths->count; i++) {
        uint64_t hash = 0;
        if (!entries_find(inputs, paths->words[i])) {
            ADABCO_TRY(hash_file(context, paths->words[i], &hash));
            ADABCO_TRY(entries_put(context, inputs, paths->words[i],
                                   context_format(context, "%016" PRIx64, hash)));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus inputs_write(AdabcoContext *context, const Entries *inputs, const char **text) {
    json_t *hashes = json_object();
    AdabcoStatus status = ADABCO_OK;
    for (const Entry *input = inputs->items; input < inputs->items + inputs->count; input++) {
        if (json_object_set_new(hashes, input->name, json_string(input->value)) != 0) {
            status = adabco_reject(context, "the name of %s is not UTF-8", input->name);
        }
    }
    const size_t size = json_dumpb(hashes, NULL, 0, JSON_SORT_KEYS);
    char *bytes = adabco_allocate(context, size + 1, 1);
    if (bytes) {
        json_dumpb(hashes, bytes, size, JSON_SORT_KEYS);
    }
    json_decref(hashes);
    *text = bytes;
    return status != ADABCO_OK ? status : adabco_allocated(context);
}

static AdabcoStatus read_hashes(AdabcoContext *context, json_t *hashes, Entries *inputs) {
    bool valid = json_is_object(hashes);
    for (void *at = json_object_iter(hashes); valid && at; at = json_object_iter_next(hashes, at)) {
        const char *hash = json_string_value(json_object_iter_value(at));
        valid = hash != NULL;
        ADABCO_TRY(entries_put(context, inputs,
                               context_format(context, "%s", json_object_iter_key(at)),
                               context_format(context, "%s", valid ? hash : "")));
    }
    return valid ? ADABCO_OK : adabco_reject(context, "the archive's list of inputs is damaged");
}

AdabcoStatus inputs_read(AdabcoContext *context, const char *text, Entries *inputs) {
    *inputs = (Entries){0};
    json_t *hashes = json_loads(text, 0, NULL);
    const AdabcoStatus status = read_hashes(context, hashes, inputs);
    json_decref(hashes);
    return status;
}

/* An archive may name a pipe or a device, which would never end. */
static bool is_regular(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

bool input_matches(const char *path, const char *hash) {
    AdabcoContext context = context_open(NULL);
    uint64_t present = 0;
    return is_regular(path) && hash_file(&context, path, &present) == ADABCO_OK &&
           present == strtoull(hash, NULL, 16);
}

AdabcoStatus inputs_check(AdabcoContext *context, const char *text) {
    Entries inputs;
    ADABCO_TRY(inputs_read(context, text, &inputs));
    return inputs_check_entries(context, &inputs);
}

AdabcoStatus inputs_check_entries(AdabcoContext *context, const Entries *inputs) {
    for (const Entry *input = inputs->items; input < inputs->items + inputs->count; input++) {
        uint64_t hash = 0;
        if (!is_regular(input->name)) {
            return adabco_reject(context,
                                 "cannot find %s, nor a file with its name and hash near the "
                                 "archive; put a copy beside the archive",
                                 input->name);
        }
        ADABCO_TRY(hash_file(context, input->name, &hash));
        if (hash != strtoull(input->value, NULL, 16)) {
            return adabco_reject(context,
                                 "%s has changed since the archive was created: its hash differs",
                                 input->name);
        }
    }
    return ADABCO_OK;
}

/* `directory` is that of the words that the value is among, else NULL. */
static AdabcoStatus find_named(AdabcoContext *context, const Entries *inputs, const Value *value,
                               const char *directory, Entries *used) {
    const Value *home = value_item(value, "directory");
    for (size_t i = 0; i < value->count; i++) {
        ADABCO_TRY(
            find_named(context, inputs, &value->items[i], home ? home->text : directory, used));
    }
    const char *path = directory ? path_from(context, directory, value->text) : value->text;
    const char *hash = path && path[0] == '/' ? entries_find(inputs, path) : NULL;
    return hash ? entries_put(context, used, path, hash) : adabco_allocated(context);
}

AdabcoStatus inputs_of_run(AdabcoContext *context, const Entries *inputs, const char *job,
                           Entries *used) {
    *used = (Entries){0};
    if (inputs->count == 0) {
        return ADABCO_OK;
    }
    Value root;
    ADABCO_TRY(stored_job_parse(context, job, &root));
    return find_named(context, inputs, &root, NULL, used);
}

const char *inputs_missing(const Entries *inputs, const Entries *others) {
    for (const Entry *input = inputs->items; input < inputs->items + inputs->count; input++) {
        if (!entries_find_value(others, input->value)) {
            return input->name;
        }
    }
    return NULL;
}
