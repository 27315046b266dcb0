/* Scripts for gnuplot, and running them. */
#ifndef FIGURES_GNUPLOT_H
#define FIGURES_GNUPLOT_H

#include "core/context.h"

#include <stdio.h>

/* IMAGE_SCRIPT is the script itself, which draws a PDF. */
typedef enum { IMAGE_SVG, IMAGE_PNG, IMAGE_PDF, IMAGE_SCRIPT, IMAGE_FORMAT_COUNT } ImageFormat;

/* From the end of a file's name. */
AdabcoStatus image_format(AdabcoContext *context, const char *path, ImageFormat *format);

/* A size in inches. Sizes of fonts and lines then mean the same in every format. */
void gnuplot_terminal(FILE *script, ImageFormat format, double width, double height);

/* Any text as a string that gnuplot neither runs nor interprets; follow it with `noenhanced`. A
 * tic's label is also a format, and needs `is_format`. */
void gnuplot_string(FILE *script, const char *text, bool is_format);

/* Draws the script, a temporary file, to `path`, which is left alone if gnuplot fails. */
AdabcoStatus gnuplot_render(AdabcoContext *context, FILE *script, ImageFormat format,
                            const char *path);

#endif
