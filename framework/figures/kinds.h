/* Each writes a whole figure's script, but for its end. */
#ifndef FIGURES_KINDS_H
#define FIGURES_KINDS_H

#include "figures/layout.h"

AdabcoStatus draw_regret(Figure *figure);
AdabcoStatus draw_final(Figure *figure);
AdabcoStatus draw_steps(Figure *figure);
AdabcoStatus draw_spectrum(Figure *figure);
AdabcoStatus draw_path(Figure *figure);

#endif
