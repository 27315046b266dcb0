/* How a curve looks. An algorithm has the same colour and marker in every figure. */
#ifndef FIGURES_STYLE_H
#define FIGURES_STYLE_H

#include <stddef.h>
#include <stdio.h>

typedef struct {
    const char *colour, *dashes;
    double width;
    int marker; /* gnuplot's point type, or 0 for none */
} Style;

/* Different styles for `count` curves, given the kinds of their algorithms. */
void styles_choose(size_t count, const char *const *algorithms, Style *styles);

/* Thin grey lines without markers. */
Style certificate_style(void);
Style reference_style(size_t index);

/* The words of a gnuplot command for the line, and for the marker. */
void style_write_line(const Style *style, FILE *script);
void style_write_marker(const Style *style, FILE *script);

#endif
