#include "core/parameter.h"

#include <string.h>

const AdabcoParameter *parameter_named(const AdabcoParameter *table, const char *name) {
    for (; table && table->name; table++) {
        if (strcmp(table->name, name) == 0) {
            return table;
        }
    }
    return NULL;
}

size_t parameter_size(const AdabcoParameter *parameter) {
    static const size_t sizes[] = {sizeof(double),       sizeof(uint64_t),     sizeof(bool),
                                   sizeof(int),          sizeof(char *),       sizeof(char *),
                                   sizeof(AdabcoWords),  sizeof(AdabcoVector), sizeof(AdabcoTable),
                                   sizeof(AdabcoDomains)};
    return sizes[parameter->type];
}

bool parameter_is_derived(const AdabcoParameter *parameter) {
    return !parameter->fallback || !parameter->fallback[0] ||
           strcmp(parameter->fallback, "auto") == 0;
}
