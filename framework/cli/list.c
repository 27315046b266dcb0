#include "cli/command.h"

#include "core/context.h"
#include "core/nearest.h"
#include "job/settings.h"

#include <stdio.h>
#include <string.h>

enum { OPTION_MARKDOWN, OPTION_PLUGIN };

/* What can be listed: each kind of module, then the keys that belong to none. */
enum { TOPIC_KEYS = KIND_COUNT, TOPIC_COUNT };
static const char *const topics[] = {"domains", "barriers", "losses", "algorithms", "keys"};
static const char *const titles[] = {"Domains", "Barriers", "Losses", "Algorithms", "General keys"};

typedef struct {
    AdabcoContext *context;
    const Registry *registry;
    bool markdown;
} Listing;

/* Prints text so that Markdown shows it as it is. */
static void print_text(const Listing *listing, const char *text) {
    for (; text && *text; text++) {
        printf(listing->markdown && strchr("|*_<\\", *text) ? "\\%c" : "%c", *text);
    }
}

static void print_values(const AdabcoParameter *parameter) {
    static const char *const types[] = {
        "number", "whole number", "true or false",   "",       "text", "file",
        "words",  "numbers",      "rows of numbers", "domains"};
    fputs(types[parameter->type], stdout);
    for (size_t i = 0; parameter->type == ADABCO_CHOICE && parameter->choices[i]; i++) {
        printf("%s%s", i ? ", " : "", parameter->choices[i]);
    }
    if (parameter->range) {
        printf(" in %s", parameter->range);
    }
}

static void print_parameters(const Listing *listing, const char *section,
                             const AdabcoParameter *parameter) {
    for (; parameter && parameter->name; parameter++) {
        printf(listing->markdown ? "| `%s%s%s` | " : "  %s%s%s: ", section ? section : "",
               section ? "." : "", parameter->name);
        print_values(parameter);
        if (listing->markdown) {
            printf(" | %s | ", parameter->fallback ? parameter->fallback : "");
        } else {
            printf("%s%s\n      ", parameter->fallback ? "; default " : "",
                   parameter->fallback ? parameter->fallback : "");
        }
        print_text(listing, parameter->help);
        puts(listing->markdown ? " |" : "");
    }
}

static void start_table(const Listing *listing) {
    puts(listing->markdown ? "\n| Key | Values | Default | Meaning |\n|---|---|---|---|" : "");
}

static void print_general_keys(const Listing *listing) {
    JobSection sections[SETTINGS_SECTIONS];
    settings_sections(&(Settings){0}, sections);
    start_table(listing);
    for (size_t i = 0; i < SETTINGS_SECTIONS; i++) {
        print_parameters(listing, sections[i].name, sections[i].tables[0].parameters);
    }
    print_parameters(listing, "loss", loss_parameters);
    puts(
        "\nA job also has `domain.kind`, `barrier.kind`, `loss.kind` and `algorithm.kind`, with the"
        "\nkeys of those modules; `plugins`, a list of files; and `sweep`, a list of values for "
        "each"
        "\nof any keys.");
}

/* The next descriptor with that name from *index on. Only barriers have several. */
static const AdabcoModule *next_named(const Listing *listing, ModuleKind kind, const char *name,
                                      size_t *index) {
    const AdabcoModule *module = NULL;
    while ((module = registry_module(listing->registry, kind, (*index)++)) &&
           strcmp(module->name, name) != 0) {
    }
    return module;
}

static void print_needs(const AdabcoAlgorithm *algorithm) {
    static const char *const feedback[] = {"one value", "two values", "a gradient", "many values"};
    static const char *const constants[] = {"loss bound", "Lipschitz constant", "smoothness",
                                            "curvature"};
    printf("\nFeedback: %s. Uses %s barrier.", feedback[algorithm->feedback],
           algorithm->uses_barrier ? "the" : "no");
    const char *lead = " Needs the loss's ";
    for (unsigned i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (algorithm->needs & (1U << i)) {
            printf("%s%s", lead, constants[i]);
            lead = ", ";
        }
    }
    puts(algorithm->needs ? "." : "");
}

static void print_bodies(const Listing *listing, const char *name) {
    const AdabcoModule *module = NULL;
    unsigned shapes = 0;
    for (size_t i = 0; (module = next_named(listing, KIND_BARRIER, name, &i));) {
        const unsigned own = ((const AdabcoBarrier *)module)->shapes;
        shapes |= own | (own & ADABCO_POLYTOPE ? ADABCO_BOX | ADABCO_SIMPLEX : 0U);
    }
    printf("\nBodies: %s", shape_names(listing->context, shapes));
    const char *separator = shapes ? ", " : "";
    for (size_t i = 0; (module = next_named(listing, KIND_BARRIER, name, &i));) {
        const char *domain = ((const AdabcoBarrier *)module)->domain;
        if (domain) {
            printf("%s%s", separator, domain);
            separator = ", ";
        }
    }
    puts(".");
}

static void print_module(const Listing *listing, ModuleKind kind, const AdabcoModule *first) {
    printf(listing->markdown ? "\n### %s `%s`\n\n" : "%s %s: ", module_kind_names[kind],
           first->name);
    print_text(listing, first->summary);
    putchar('\n');
    const AdabcoModule *module = NULL;
    if (kind == KIND_BARRIER) {
        print_bodies(listing, first->name);
    }
    if (kind == KIND_ALGORITHM) {
        print_needs((const AdabcoAlgorithm *)first);
    }
    for (size_t i = 0; (module = next_named(listing, kind, first->name, &i));) {
        if (!module->parameters || !module->parameters->name) {
            continue;
        }
        if (kind == KIND_BARRIER) {
            printf("\nKeys for: %s.\n",
                   barrier_body_names(listing->context, (const AdabcoBarrier *)module));
        }
        start_table(listing);
        print_parameters(listing, module_kind_names[kind], module->parameters);
    }
    if (kind == KIND_LOSS && !listing->markdown) {
        print_parameters(listing, "loss", loss_parameters);
    }
}

static void print_topic(const Listing *listing, size_t topic) {
    printf(listing->markdown ? "## %s\n" : "%s:\n", titles[topic]);
    if (topic == TOPIC_KEYS) {
        print_general_keys(listing);
        return;
    }
    const ModuleKind kind = (ModuleKind)topic;
    const AdabcoModule *module = NULL;
    for (size_t i = 0; (module = registry_module(listing->registry, kind, i)); i++) {
        if (next_named(listing, kind, module->name, &(size_t){0}) != module) {
            continue;
        }
        const char *origin = registry_origin(listing->registry, module);
        if (listing->markdown) {
            print_module(listing, kind, module);
        } else {
            printf("  %-18s %s", module->name, module->summary ? module->summary : "");
            printf(origin ? " (from %s)\n" : "%s\n", origin ? origin : "");
        }
    }
}

static void print_everything(const Listing *listing) {
    if (listing->markdown) {
        puts("# Reference\n\nEvery key of a job, as `adabco list --markdown` prints it from the "
             "parameter tables. A default of\n`auto` is derived from the rest of the job. "
             "[Jobs](jobs.md) explains the syntax.\n");
        print_topic(listing, TOPIC_KEYS);
    }
    for (size_t topic = 0; topic < KIND_COUNT; topic++) {
        fputs(listing->markdown || topic ? "\n" : "", stdout);
        print_topic(listing, topic);
    }
    if (!listing->markdown) {
        puts(
            "\n`adabco list NAME` gives a module's keys, and `adabco list keys` the general ones.");
    }
}

/* TOPIC_COUNT if the word names none. */
static size_t topic_named(const char *word) {
    size_t topic = 0;
    while (topic < TOPIC_COUNT && strcmp(word, topics[topic]) != 0 &&
           strcmp(word, topic < KIND_COUNT ? module_kind_names[topic] : "job") != 0) {
        topic++;
    }
    return topic;
}

/* Looks among one kind of module, or among all with TOPIC_COUNT. */
static AdabcoStatus print_named(const Listing *listing, size_t topic, const char *name) {
    Nearest nearest = {.word = name};
    bool found = false;
    for (size_t i = 0; topic == TOPIC_COUNT && i < TOPIC_COUNT; i++) {
        nearest_offer(&nearest, topics[i]);
    }
    for (ModuleKind kind = 0; kind < KIND_COUNT; kind++) {
        const AdabcoModule *module = NULL;
        for (size_t i = 0; (topic == kind || topic == TOPIC_COUNT) &&
                           (module = registry_module(listing->registry, kind, i));
             i++) {
            if (next_named(listing, kind, module->name, &(size_t){0}) != module) {
                continue;
            }
            nearest_offer(&nearest, module->name);
            if (strcmp(module->name, name) == 0) {
                print_module(listing, kind, module);
                found = true;
            }
        }
    }
    if (found) {
        return ADABCO_OK;
    }
    return adabco_reject(listing->context, "there is no %s '%.80s'; %s",
                         topic < KIND_COUNT ? module_kind_names[topic] : "topic or module", name,
                         nearest_advice(&nearest));
}

static AdabcoStatus list_words(Invocation *invocation, const AdabcoWords *words, AdabcoJob *job) {
    Registry *registry = NULL;
    ADABCO_TRY(job_registry(&invocation->context, job, &registry));
    const Listing listing = {&invocation->context, registry,
                             invocation_option(invocation, OPTION_MARKDOWN) != NULL};
    if (words->count == 0) {
        print_everything(&listing);
        return ADABCO_OK;
    }
    const size_t topic = topic_named(words->words[0]);
    if (words->count == 1 && topic < TOPIC_COUNT) {
        print_topic(&listing, topic);
        return ADABCO_OK;
    }
    if (words->count > (topic < KIND_COUNT ? 2 : 1)) {
        return adabco_reject(listing.context,
                             "list takes domains, barriers, losses, algorithms or keys, and then "
                             "perhaps one module's name");
    }
    return print_named(&listing, topic, words->words[words->count - 1]);
}

/* The operands describe no job, so this one holds only the plugins. */
static AdabcoStatus list(Invocation *invocation) {
    const AdabcoWords words = invocation->operands;
    invocation->operands.count = 0;
    AdabcoJob *job = NULL;
    AdabcoStatus status = invocation_job(invocation, OPTION_PLUGIN, &job);
    if (status == ADABCO_OK) {
        status = list_words(invocation, &words, job);
    }
    adabco_job_destroy(job);
    return status;
}

static const Option options[] = {
    {"markdown", 0, NULL, "print every key as Markdown tables"}, PLUGIN_OPTION, {0}};

const Command list_command = {"list",
                              "[domains|barriers|losses|algorithms|keys] [NAME]",
                              "list the modules, one module's keys, or a job's general keys",
                              options,
                              false,
                              list};
