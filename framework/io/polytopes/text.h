/* A text file, taken apart into lines and words in place. */
#ifndef IO_POLYTOPES_TEXT_H
#define IO_POLYTOPES_TEXT_H

#include <adabco/context.h>

typedef struct {
    AdabcoContext *context; /* for messages and memory */
    const char *path;
    char *rest;    /* the lines not yet taken */
    char *line;    /* what is left of the current one */
    size_t number; /* of the current line, from 1 */
} Text;

/* The file's contents, ending with a NUL, in the context's memory. */
AdabcoStatus text_load(AdabcoContext *context, const char *path, char **contents);

/* Starts before the first line. Reading overwrites the contents. */
Text text_start(AdabcoContext *context, const char *path, char *contents);

/* Moves to the next line that is not blank. False at the end. */
bool text_next_line(Text *text);

/* The next word of the current line, or NULL. */
char *text_next_word(Text *text);

/* The words that remain in the file. */
size_t text_count_words(const Text *text);

/* A decimal number, with an exponent after E or Fortran's D, or a fraction of two. */
AdabcoStatus text_real(const Text *text, const char *word, double *number);

void text_blame(const Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Like adabco_reject, after the file's name and the current line. */
#define text_reject(text, ...) (text_blame(text, __VA_ARGS__), ADABCO_BAD_INPUT)

#endif
