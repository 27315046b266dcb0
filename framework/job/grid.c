#include "job/grid.h"

#include "core/context.h"
#include "job/job.h"

#include <string.h>

AdabcoStatus grid_check_list(AdabcoContext *context, const char *path, const Value *list) {
    if (list->type != VALUE_LIST || list->count == 0) {
        return value_reject(context, list,
                            "sweep.%.80s must be a list of one or more values, such as [1, 2]",
                            path);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (value_is_word(&list->items[i], "")) {
            return value_reject(context, &list->items[i], "sweep.%.80s has an empty item", path);
        }
    }
    return ADABCO_OK;
}

/* A grid may name its keys in full, as `algorithm.step`. */
static const char *short_name(const char *section, const char *key) {
    const size_t length = strlen(section);
    return strncmp(key, section, length) == 0 && key[length] == '.' ? key + length + 1 : key;
}

static AdabcoStatus count_points(AdabcoContext *context, const char *name, const Value *section,
                                 double *points) {
    const Value *grid = value_item(section, "sweep");
    *points = 1;
    if (grid && grid->type != VALUE_MAP) {
        return value_reject(
            context, grid,
            "a section's sweep must map its keys to lists, such as {step: [0.1, 1]}");
    }
    for (size_t i = 0; grid && i < grid->count; i++) {
        const Value *list = &grid->items[i];
        const char *key = short_name(name, list->key);
        ADABCO_TRY(grid_check_list(context, list->key, list));
        if (value_item(section, key) || (key != list->key && value_item(grid, key))) {
            return value_reject(context, list, "%s.%.80s is given twice in this section", name,
                                key);
        }
        *points *= (double)list->count;
    }
    return ADABCO_OK;
}

static AdabcoStatus choose_point(AdabcoContext *context, const char *name, const Value *section,
                                 size_t point, Value *chosen) {
    const Value *grid = value_item(section, "sweep");
    *chosen = *section;
    if (!grid) {
        return ADABCO_OK;
    }
    chosen->count += grid->count - 1;
    Value *items = adabco_allocate(context, chosen->count, sizeof *items);
    ADABCO_TRY(adabco_allocated(context));
    chosen->items = items;
    for (size_t i = 0; i < section->count; i++) {
        if (&section->items[i] != grid) {
            *items++ = section->items[i];
        }
    }
    for (size_t i = grid->count; i-- > 0;) {
        const Value *list = &grid->items[i];
        items[i] = list->items[point % list->count];
        items[i].key = short_name(name, list->key);
        point /= list->count;
    }
    return ADABCO_OK;
}

AdabcoStatus grid_expand(AdabcoContext *context, const char *section, Value *sections) {
    double total = 0, points = 0;
    for (size_t i = 0; i < sections->count; i++) {
        ADABCO_TRY(count_points(context, section, &sections->items[i], &points));
        total += points;
    }
    if (total > JOB_MOST_RUNS) {
        return value_reject(context, sections, "sweep.%s makes %.15g runs, and the limit is %d",
                            section, total, JOB_MOST_RUNS);
    }
    Value *all = adabco_allocate(context, (size_t)total, sizeof *all), *next = all;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < sections->count; i++) {
        ADABCO_TRY(count_points(context, section, &sections->items[i], &points));
        for (size_t point = 0; point < (size_t)points; point++) {
            ADABCO_TRY(choose_point(context, section, &sections->items[i], point, next++));
        }
    }
    sections->items = all;
    sections->count = (size_t)total;
    return ADABCO_OK;
}
