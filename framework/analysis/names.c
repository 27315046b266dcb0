#include "analysis/names.h"

#include <string.h>

AdabcoStatus entries_add(AdabcoContext *context, Entries *entries, const char *name) {
    return entries_put(context, entries, name, "");
}

AdabcoStatus entries_add_all(AdabcoContext *context, Entries *entries, const Entries *others) {
    for (size_t i = 0; i < others->count; i++) {
        ADABCO_TRY(entries_add(context, entries, others->items[i].name));
    }
    return ADABCO_OK;
}

AdabcoStatus entries_add_lists(AdabcoContext *context, Entries *entries, const AdabcoWords *lists) {
    for (size_t i = 0; i < lists->count; i++) {
        for (const char *name = lists->words[i]; *name;) {
            const size_t length = strcspn(name, ", ");
            if (length) {
                ADABCO_TRY(entries_note(context, entries, "%.*s", (int)length, name));
            }
            name += length ? length : 1;
        }
    }
    return ADABCO_OK;
}

bool key_is_kind(const char *name) {
    const char *dot = strchr(name, '.');
    return dot && strcmp(dot, ".kind") == 0;
}

bool keys_share_section(const char *first, const char *second) {
    return strncmp(first, second, strcspn(first, ".") + 1) == 0;
}
