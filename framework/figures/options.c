#include "figures/options.h"

const char *const figure_kind_names[FIGURE_KIND_COUNT + 1] = {"regret", "final", "steps",
                                                              "spectrum", "path"};

const char *const band_names[BAND_COUNT + 1] = {"interval",  "se",      "none",
                                                "quartiles", "deciles", "range"};
