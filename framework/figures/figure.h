/* Draws a figure of a study. */
#ifndef FIGURES_FIGURE_H
#define FIGURES_FIGURE_H

#include "figures/options.h"

/* The format follows from the end of `path`, which is never one of the study's inputs. Sentences on
 * what the figure leaves out are added to `notes`, in the context's memory. */
AdabcoStatus figure_draw(AdabcoContext *context, const Study *study, const FigureOptions *options,
                         const char *path, Entries *notes);

#endif
