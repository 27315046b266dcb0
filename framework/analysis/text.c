#include "analysis/text.h"

#include <jansson.h>

bool starts_character(char byte) {
    return ((unsigned char)byte & 0xC0U) != 0x80U;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++) {
        width += starts_character(*text);
    }
    return width;
}

size_t text_break(const char *text, size_t width) {
    size_t end = 0, word = 0, phrase = 0;
    for (size_t letters = 0; text[end]; end++) {
        letters += starts_character(text[end]);
        if (letters > width) {
            return phrase ? phrase : word ? word : end;
        }
        word = text[end] == ' ' ? end + 1 : word;
        phrase = text[end] == ' ' && end && text[end - 1] == ',' ? word : phrase;
    }
    return end;
}

char *single_line(AdabcoContext *context, const char *text) {
    char *copy = context_format(context, "%s", text);
    for (char *byte = copy; byte && *byte; byte++) {
        if ((unsigned char)*byte < ' ' || *byte == '\x7f') {
            *byte = ' ';
        }
    }
    return copy;
}

AdabcoStatus text_append(AdabcoContext *context, const char **list, const char *words) {
    ADABCO_TRY(adabco_allocated(context));
    *list = context_format(context, "%s%s%s", *list, **list && *words ? ", " : "", words);
    return adabco_allocated(context);
}

AdabcoStatus number_texts(AdabcoContext *context, size_t count, const char *const *texts,
                          size_t **numbers, size_t *different) {
    *numbers = adabco_allocate(context, count, sizeof **numbers);
    ADABCO_TRY(adabco_allocated(context));
    json_t *table = json_object(); /* hashed, for sweeps of many configurations */
    bool stored = true;
    for (size_t i = 0; stored && i < count; i++) {
        const json_t *known = json_object_get(table, texts[i]);
        const size_t number = known ? (size_t)json_integer_value(known) : json_object_size(table);
        (*numbers)[i] = number;
        stored =
            json_object_set_new_nocheck(table, texts[i], json_integer((json_int_t)number)) == 0;
    }
    *different = json_object_size(table);
    json_decref(table);
    return stored ? ADABCO_OK : adabco_fail(context, "out of memory");
}
