#include "analysis/selection/best.h"

#include "analysis/labels.h"
#include "analysis/statistics.h"
#include "analysis/text.h"

#include <math.h>

enum { LISTED_EDGES = 10 };

typedef struct {
    double missing; /* the share of runs that did not finish */
    double mean;
} Score;

static bool chooses(const Run *run) {
    return run->draw % 2 == 1;
}

static size_t count_choosing(const Configuration *configuration) {
    size_t count = 0;
    for (size_t j = 0; j < configuration->run_count; j++) {
        count += chooses(&configuration->runs[j]);
    }
    return count;
}

static bool has_rivals(const Study *study, const Groups *groups, size_t i) {
    return groups->next[groups->first[groups->of[i]]] != study->count;
}

static bool can_hold_out(const Study *study, const Groups *groups) {
    for (size_t i = 0; i < study->count; i++) {
        const size_t choosing = count_choosing(&study->configurations[i]);
        if (choosing == study->configurations[i].run_count ||
            (!choosing && has_rivals(study, groups, i))) {
            return false;
        }
    }
    return true;
}

static bool has_draw(const Configuration *configuration, size_t draw) {
    size_t low = 0, high = configuration->run_count;
    while (low + 1 < high) {
        const size_t middle = (low + high) / 2;
        *(configuration->runs[middle].draw <= draw ? &low : &high) = middle;
    }
    return configuration->runs[low].draw == draw;
}

/* Each draw has its own loss, so two settings are compared on the draws that both have, if any. */
static AdabcoStatus score(AdabcoContext *context, const Study *study, const Configuration *own,
                          const Configuration *rival, Score *result) {
    const bool has_regret =
        own->stored->shape.facts.has_regret && rival->stored->shape.facts.has_regret;
    Moments moments = {0};
    size_t tried = 0;
    for (int shared = 1; shared >= 0 && !tried; shared--) {
        for (const Run *run = own->runs; run < own->runs + own->run_count; run++) {
            if ((study->held_out && !chooses(run)) || (shared && !has_draw(rival, run->draw))) {
                continue;
            }
            tried++;
            if (run->stored.status == RUN_FINISHED) {
                double value = 0;
                ADABCO_TRY(run_last(context, run, has_regret ? FIELD_REGRET : FIELD_CUMULATIVE_LOSS,
                                    &value));
                moments_add(&moments, value);
            }
        }
    }
    *result = (Score){(double)(tried - moments.count) / (double)tried, moments.mean};
    return ADABCO_OK;
}

static AdabcoStatus find_winner(AdabcoContext *context, const Study *study, const Groups *groups,
                                size_t group, size_t *winner) {
    const Configuration *all = study->configurations;
    *winner = groups->first[group];
    for (size_t i = groups->next[*winner]; i < study->count; i = groups->next[i]) {
        Score best, other;
        ADABCO_TRY(score(context, study, &all[*winner], &all[i], &best));
        ADABCO_TRY(score(context, study, &all[i], &all[*winner], &other));
        if (other.missing < best.missing ||
            (other.missing == best.missing && other.mean < best.mean)) {
            *winner = i;
        }
    }
    return ADABCO_OK;
}

static double given_number(const Configuration *configuration, const char *key) {
    const char *value = entries_find(&configuration->stored->given, key);
    return value ? text_number(value) : NAN;
}

static AdabcoStatus find_edges(AdabcoContext *context, Study *study, const Groups *groups,
                               size_t winner) {
    Configuration *best = &study->configurations[winner];
    for (size_t k = 0; k < study->tuned.count; k++) {
        const char *key = study->tuned.items[k].name;
        double least = INFINITY, greatest = -INFINITY;
        for (size_t i = groups->first[groups->of[winner]]; i < study->count; i = groups->next[i]) {
            least = fmin(least, given_number(&study->configurations[i], key));
            greatest = fmax(greatest, given_number(&study->configurations[i], key));
        }
        const double value = given_number(best, key);
        if (least < greatest && (value == least || value == greatest)) {
            ADABCO_TRY(
                entries_put(context, &best->edges, key, value == least ? "least" : "greatest"));
        }
    }
    return ADABCO_OK;
}

static void drop_choosing_runs(Configuration *configuration) {
    size_t kept = 0;
    for (size_t j = 0; j < configuration->run_count; j++) {
        if (!chooses(&configuration->runs[j])) {
            configuration->runs[kept++] = configuration->runs[j];
        }
    }
    configuration->run_count = kept;
}

static AdabcoStatus note_choice(AdabcoContext *context, bool hold_out, Study *study) {
    const char *keys = "";
    for (size_t k = 0; k < study->tuned.count; k++) {
        ADABCO_TRY(text_append(context, &keys, study->tuned.items[k].name));
    }
    if (study->held_out) {
        return entries_note(context, &study->notes,
                            "The best %s was chosen on every second replicate, and the results are "
                            "those of the others.",
                            keys);
    }
    return entries_note(
        context, &study->notes,
        "The best %s was chosen on the same runs that give its results, which flatters it.%s", keys,
        hold_out ? " There are too few replicates to hold some out." : "");
}

static AdabcoStatus note_unfinished(AdabcoContext *context, const Groups *groups, Study *study) {
    size_t count = 0;
    for (size_t i = 0; i < study->count; i++) {
        const Configuration *configuration = &study->configurations[i];
        for (size_t j = 0; has_rivals(study, groups, i) && j < configuration->run_count; j++) {
            count += configuration->runs[j].stored.status != RUN_FINISHED;
        }
    }
    return count ? entries_note(context, &study->notes,
                                "Failed or unfinished runs on the grid: %zu. Settings without any "
                                "were preferred.",
                                count)
                 : ADABCO_OK;
}

static AdabcoStatus note_edges(AdabcoContext *context, Study *study) {
    const char **labels = NULL;
    size_t count = 0;
    ADABCO_TRY(study_labels(context, study, &study->varying, NULL, &labels));
    for (size_t i = 0; i < study->count; i++) {
        const Configuration *configuration = &study->configurations[i];
        for (size_t k = 0; k < configuration->edges.count; k++) {
            const Entry *edge = &configuration->edges.items[k];
            if (count++ < LISTED_EDGES) {
                ADABCO_TRY(entries_note(
                    context, &study->notes, "On the grid's edge: %s%s%s = %s is the %s tried.",
                    labels[i], *labels[i] ? ": " : "", edge->name,
                    configuration_value(configuration, edge->name), edge->value));
            }
        }
    }
    return count > LISTED_EDGES
               ? entries_note(context, &study->notes,
                              "%zu more best values are on the grid's edge.", count - LISTED_EDGES)
               : ADABCO_OK;
}

AdabcoStatus study_keep_best(AdabcoContext *context, const Entries *keys, bool hold_out,
                             Study *study) {
    for (size_t k = 0; k < keys->count; k++) {
        ADABCO_TRY(study_expect_key(context, &study->keys, "--best", keys->items[k].name));
    }
    study->tuned = *keys;
    Groups groups;
    ADABCO_TRY(study_groups(context, study, keys, &groups));
    Configuration *winners = adabco_allocate(context, groups.count, sizeof *winners);
    ADABCO_TRY(adabco_allocated(context));
    study->held_out = hold_out && can_hold_out(study, &groups);
    ADABCO_TRY(note_choice(context, hold_out, study));
    ADABCO_TRY(note_unfinished(context, &groups, study));
    for (size_t group = 0; group < groups.count; group++) {
        size_t winner = 0;
        ADABCO_TRY(find_winner(context, study, &groups, group, &winner));
        ADABCO_TRY(find_edges(context, study, &groups, winner));
        winners[group] = study->configurations[winner];
        if (study->held_out) {
            drop_choosing_runs(&winners[group]);
        }
    }
    study->configurations = winners;
    study->count = groups.count;
    ADABCO_TRY(study_find_keys(context, study));
    return note_edges(context, study);
}
