#include "campaign/schedule.h"

#include <math.h>

static const double MOST_ROWS = 500, MOST_BYTES = 73e6;

/* Beyond a few megabytes, the rows may take only a small share of the run's time. */
static const double FREE_BYTES = 4e6, SHARE_OF_TIME = 0.02, BYTE_SECONDS = 3e-9;

/* The step after `round` that growth allows. */
static double growth_step(const RunShape *shape, uint64_t round) {
    return isnan(shape->record_growth)
               ? INFINITY
               : fmax(1, floor(shape->record_growth * (double)round) - (double)round);
}

uint64_t schedule_next(const RunShape *shape, uint64_t round) {
    const uint64_t to_multiple = shape->record_every - round % shape->record_every;
    const uint64_t next = round + (uint64_t)fmin((double)to_multiple, growth_step(shape, round));
    return next < shape->rounds ? next : shape->rounds;
}

static uint64_t count_rows(const RunShape *shape) {
    const uint64_t every = shape->record_every;
    uint64_t rows = 0, round = 0;
    for (; round < shape->rounds && every > 1 && growth_step(shape, round) <= (double)every;
         rows++) {
        round = schedule_next(shape, round);
    }
    return round == shape->rounds ? rows
                                  : rows + (shape->rounds + every - 1) / every - round / every;
}

/* The least of 1, 2, 5, 10, 20, ... that is at least `least`. */
static uint64_t round_up(double least) {
    uint64_t decade = 1;
    while (5 * (double)decade < least) {
        decade *= 10;
    }
    return decade * ((double)decade >= least ? 1 : 2 * (double)decade >= least ? 2 : 5);
}

static void choose(RunShape *shape, double seconds) {
    static const double growths[] = {1.05, 1.1, 1.25, 1.5, 2, 4, 10, 100, 1e4, 1e12};
    const double bytes = (double)row_bytes(&shape->facts), rounds = (double)shape->rounds;
    const double affordable = fmax(FREE_BYTES, SHARE_OF_TIME * seconds / BYTE_SECONDS);
    const double rows =
        floor(fmin(fmax(2, fmin(MOST_ROWS, affordable / bytes)), fmax(1, MOST_BYTES / bytes)));
    if (rounds <= rows) {
        shape->record_every = 1;
        return;
    }
    shape->record_every = (uint64_t)fmin(rounds, (double)round_up(rounds / ceil(rows / 2)));
    if (!isnan(shape->record_growth)) {
        return;
    }
    for (size_t i = 0; i < sizeof growths / sizeof *growths; i++) {
        shape->record_growth = growths[i];
        if ((double)count_rows(shape) <= rows) {
            return;
        }
    }
    shape->record_growth = NAN;
}

void schedule_plan(RunShape *shape, double seconds) {
    if (shape->record_every == 0) {
        choose(shape, seconds);
    }
    shape->planned_rows = count_rows(shape);
}
