#include "check/tester.h"

#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tester_start(Tester *tester, AdabcoContext *context, Findings *findings) {
    *findings = (Findings){0};
    *tester = (Tester){
        .context = context, .body = context->body, .dim = context->body->dim, .findings = findings};
    adabco_random_start(&tester->random, context->seed, context->replicate, "check");
}

const Property *findings_failure(const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->properties[i].failures) {
            return &findings->properties[i];
        }
    }
    return NULL;
}

static Property *property_named(Findings *findings, const char *name) {
    size_t i = 0;
    while (i < findings->count && strcmp(findings->properties[i].name, name) != 0) {
        i++;
    }
    findings->count += i == findings->count;
    findings->properties[i].name = name;
    return &findings->properties[i];
}

bool tester_expect(Tester *tester, const char *property, bool holds, const char *format, ...) {
    Property *record = property_named(tester->findings, property);
    record->tests++;
    if (holds || record->failures++ > 0) {
        return holds;
    }
    char detail[ADABCO_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    record->detail = context_format(tester->context, "%s, %s", detail, tester->place);
    double *point = adabco_doubles(tester->context, tester->dim);
    record->point = point ? memcpy(point, tester->point, tester->dim * sizeof *point) : NULL;
    return false;
}

void tester_normals(Tester *tester, double *out) {
    adabco_normals(&tester->random, tester->drawn, tester->dim, out);
    tester->drawn += tester->dim;
}

void tester_direction(Tester *tester, double *direction) {
    tester_normals(tester, direction);
    adabco_body_flatten(tester->body, direction);
}

AdabcoStatus tester_to_boundary(Tester *tester, bool extreme, double *direction) {
    AdabcoContext *context = tester->context;
    const double *center = tester->body->center;
    if (extreme) {
        double *point = adabco_doubles(context, tester->dim), bound = 0;
        ADABCO_TRY(adabco_allocated(context));
        ADABCO_TRY(adabco_body_support(context, direction, &bound, point));
        adabco_add_scaled(tester->dim, point, -1, center, direction);
        adabco_release(context, point);
    }
    adabco_scale(tester->dim, adabco_body_chord(context, center, direction), direction, direction);
    return ADABCO_OK;
}

AdabcoStatus tester_form(Tester *tester, const AdabcoMatrix *matrix, const double *v, double *work,
                         double *form) {
    ADABCO_TRY(adabco_matrix_apply(tester->context, matrix, tester->dim, v, work));
    *form = adabco_dot(tester->dim, v, work);
    return ADABCO_OK;
}
