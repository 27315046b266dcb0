#include "job/settings.h"

#include "linalg/factor.h"

static const AdabcoParameter top_parameters[] = {
    {"rounds", ADABCO_COUNT, offsetof(Settings, rounds), "auto", "[1, 1e12]", NULL,
     "the horizon T; by default the rows of the loss's file, or 10000"},
    {"seed", ADABCO_COUNT, offsetof(Settings, seed), "1", NULL, NULL,
     "fixes every random number, with the replicate"},
    {"replicates", ADABCO_COUNT, offsetof(Settings, replicates), "1", "[1, 1e6]", NULL,
     "independent runs of each configuration"},
    {"replicate", ADABCO_COUNT, offsetof(Settings, replicate), "0", "[0, 1e9]", NULL,
     "the number of the first replicate"},
    {"ranks_per_run", ADABCO_COUNT, offsetof(Settings, ranks_per_run), "auto", "[1, 1e6]", NULL,
     "ranks that share one run"},
    {"threads", ADABCO_COUNT, offsetof(Settings, threads), "auto", "[1, 1e6]", NULL,
     "threads a rank, for vectors of 32768 entries or more; auto takes cores that would otherwise "
     "idle. Numbers do not depend on it"},
    {"skip_inapplicable", ADABCO_FLAG, offsetof(Settings, skip_inapplicable), "false", NULL, NULL,
     "leave out, and list, the combinations of a sweep that do not apply"},
    {"start", ADABCO_VECTOR, offsetof(Settings, start), NULL, NULL, NULL,
     "the first iterate, inside the domain; by default the algorithm's own centre"},
    {0}};

static const AdabcoParameter geometry_parameters[] = {
    {"factor", ADABCO_CHOICE, offsetof(Settings, factor), "auto", NULL, factor_kind_names,
     "how the metric is factored; auto is structured or sparse where that applies, otherwise "
     "eigen"},
    {"drift", ADABCO_REAL, offsetof(Settings, drift), "1.25", "[1, 4]", NULL,
     "a dense or sparse factor is kept while the metric stays within this factor, squared; 1 "
     "renews it "
     "every round"},
    {0}};

static const AdabcoParameter record_parameters[] = {
    {"every", ADABCO_COUNT, offsetof(Settings, record_every), "auto", "[1, 1e12]", NULL,
     "rounds between rows; auto records early rounds densely and later ones sparsely"},
    {"growth", ADABCO_REAL, offsetof(Settings, record_growth), "auto", "[1.001, 1e12]", NULL,
     "adds rows from round 1 on, at most this factor apart; auto adds none if `every` is given"},
    {0}};

static const char *const noise_laws[] = {"uniform", "gaussian", "student", NULL};

const AdabcoParameter loss_parameters[] = {
    {"scale", ADABCO_REAL, offsetof(LossSettings, scale), "1", "[1e-100, 1e100]", NULL,
     "a factor on the loss"},
    {"offset", ADABCO_REAL, offsetof(LossSettings, offset), "0", "[-1e100, 1e100]", NULL,
     "a constant added to the loss after scaling"},
    {"noise", ADABCO_REAL, offsetof(LossSettings, noise), "0", "[0, 1e100]", NULL,
     "the standard deviation of the noise added to the feedback after scaling"},
    {"noise_law", ADABCO_CHOICE, offsetof(LossSettings, noise_law), "uniform", NULL, noise_laws,
     "the law of that noise"},
    {"noise_degrees", ADABCO_REAL, offsetof(LossSettings, noise_degrees), "auto", "(2, 1e6]", NULL,
     "the degrees of freedom of Student's law (auto: 3)"},
    {0}};

void settings_sections(Settings *settings, JobSection sections[SETTINGS_SECTIONS]) {
    sections[0] = (JobSection){.name = NULL, .tables = {{top_parameters, settings}}};
    sections[1] = (JobSection){.name = "geometry", .tables = {{geometry_parameters, settings}}};
    sections[2] = (JobSection){.name = "record", .tables = {{record_parameters, settings}}};
}
