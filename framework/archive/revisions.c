#include "archive/revisions.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

void revisions_add(Revisions *revisions, const char *rule, unsigned revision) {
    const size_t length = strlen(revisions->text), start = length ? length - 1 : 0;
    snprintf(revisions->text + start, sizeof revisions->text - start, "%s\"%s\": %u}",
             length ? ", " : "{", rule, revision);
}

bool revisions_parse(const char *text, Revisions *revisions) {
    json_t *rules = json_loads(text, 0, NULL);
    const bool valid = json_is_object(rules);
    json_decref(rules);
    return valid && (size_t)snprintf(revisions->text, sizeof revisions->text, "%s", text) <
                        sizeof revisions->text;
}

uint64_t revision_of(const Revisions *revisions, const char *rule) {
    json_t *rules = json_loads(revisions->text, 0, NULL);
    const json_int_t revision = json_integer_value(json_object_get(rules, rule));
    json_decref(rules);
    return (uint64_t)revision;
}

AdabcoStatus revisions_check(AdabcoContext *context, const Revisions *first,
                             const Revisions *second) {
    if (strcmp(first->text, second->text) == 0) {
        return ADABCO_OK;
    }
    AdabcoStatus status = ADABCO_OK;
    for (int side = 0; side < 2; side++) {
        json_t *rules = json_loads((side ? second : first)->text, 0, NULL);
        for (void *at = json_object_iter(rules); at && status == ADABCO_OK;
             at = json_object_iter_next(rules, at)) {
            const char *rule = json_object_iter_key(at);
            const uint64_t from = revision_of(first, rule), to = revision_of(second, rule);
            if (from != to) {
                status = adabco_reject(context,
                                       "the rule has changed: `%s` went from revision %" PRIu64
                                       " to revision %" PRIu64,
                                       rule, from, to);
            }
        }
        json_decref(rules);
    }
    return status;
}
