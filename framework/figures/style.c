#include "figures/style.h"

#include "core/hash.h"

#include <stdbool.h>
#include <string.h>

/* Okabe and Ito's colours and then Paul Tol's, which people with colour blindness tell apart. */
static const struct {
    const char *colour, *algorithm;
} palette[] = {{"#0072b2", "adabco-auto"},
               {"#d55e00", "fkm"},
               {"#009e73", "adabco-smooth"},
               {"#cc79a7", "two-point"},
               {"#e69f00", "spsa"},
               {"#56b4e9", "adabco-measured"},
               {"#222222", "ogd"},
               {"#999933", "residual"},
               {"#882255", "adagrad"},
               {"#332288", "adabco-lipschitz"},
               {"#999999", "center"},
               {"#117733", "pbgd"},
               {"#ee3377", "l1-two-point"},
               {"#44aa99", "hazan-levy"},
               {"#cc3311", "scrible"},
               {"#ddcc77", "saha-tewari"},
               {"#aa4499", "luo-zhang-zhao"},
               {"#664400", "online-newton"},
               {"#66bb22", "eg"},
               {"#8877ee", "ons"},
               {"#6699cc", "pbgd-two-point"},
               {"#ee8866", ""},
               {"#225555", ""},
               {"#bb88ff", ""},
               {"#aa7744", ""}};

static const int markers[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2};
static const char *const dashes[] = {"solid",      "(8,3)", "(2,2)",
                                     "(10,3,2,3)", "(4,4)", "(10,3,2,3,2,3)"};

enum {
    COLOURS = sizeof palette / sizeof *palette,
    NAMED_COLOURS = 21,
    MARKERS = sizeof markers / sizeof *markers,
    DASHES = sizeof dashes / sizeof *dashes
};

/* A plugin's colour follows from its name. */
static size_t own_colour(const char *algorithm) {
    for (size_t i = 0; i < NAMED_COLOURS; i++) {
        if (strcmp(palette[i].algorithm, algorithm) == 0) {
            return i;
        }
    }
    return NAMED_COLOURS + hash_text(algorithm) % (COLOURS - NAMED_COLOURS);
}

/* Curves of one colour differ in dashes and markers. With only one algorithm in the figure, its
 * further curves take the other colours instead. */
void styles_choose(size_t count, const char *const *algorithms, Style *styles) {
    bool alone = true;
    for (size_t i = 1; i < count; i++) {
        alone = alone && strcmp(algorithms[i], algorithms[0]) == 0;
    }
    size_t uses[COLOURS] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t own = own_colour(algorithms[i]);
        const size_t colour = alone && i ? (i - (i <= own)) % COLOURS : own,
                     variant = uses[colour]++;
        styles[i] = (Style){palette[colour].colour, dashes[variant % DASHES], 1.2,
                            markers[(colour + variant) % MARKERS]};
    }
}

Style certificate_style(void) {
    return (Style){"#555555", "(6,4)", 0.7, 0};
}

Style reference_style(size_t index) {
    static const char *const patterns[] = {"(12,4,2,4)", "(3,5)", "(16,6)", "(12,4,2,4,2,4)"};
    return (Style){"#444444", patterns[index % (sizeof patterns / sizeof *patterns)], 0.9, 0};
}

void style_write_line(const Style *style, FILE *script) {
    fprintf(script, "lc rgb '%s' lw %g dt %s", style->colour, style->width, style->dashes);
}

void style_write_marker(const Style *style, FILE *script) {
    fprintf(script, "lc rgb '%s' lw 0.9 pt %d ps 0.45", style->colour, style->marker);
}
