/* The shortest row is the next pivot row. Among its entries that are large once scaled, the pivot
 * is the one with the shortest column. Each number carries the size of the largest term that it was
 * computed from, and becomes an exact zero when it is no more than that term's rounding error. */
#include "linalg/sparse/elimination.h"

#include "core/context.h"

#include <adabco/random.h>
#include <math.h>
#include <string.h>

static const double PIVOT_THRESHOLD = 0.1;
static const double CANCELLED = 1e-11, SOLUTION_CANCELLED = 1e-13;
static const double DISAGREEMENT = 1e-9; /* of a dependent equation, relative to its terms */

/* A side may be the rounded sum of terms far larger than itself, so this share of them counts. */
static const double TERM_SHARE = 1e-5;

/* A row that has shrunk to this share of what went into it replaces the one that was given. */
static const double SHRUNK = 1e-2;

typedef struct {
    double value, size;
} Number;

typedef struct {
    Number number;
    size_t column;
} Entry;

typedef struct Row {
    size_t start, length, capacity; /* in the pool of entries */
    Number side;
    double input; /* the largest scaled entry of the given rows that went into it */
    size_t pivot; /* its place in the row */
    bool done, rewritten;
    struct Row *next, **link; /* in the list of waiting rows of its length */
} Row;

/* A row that has, or once had, an entry in a column. */
typedef struct {
    size_t row, next; /* `next` is 0 at the end */
} Occurrence;

typedef struct {
    AdabcoContext *context;
    const Equations *given;
    const double *scales, *point;
    size_t height, width;

    Row *rows, **waiting;
    size_t shortest;
    Entry *entries, *merged;
    size_t entry_count, entry_capacity;
    Occurrence *occurrences;
    size_t occurrence_count, occurrence_capacity;
    size_t *first_occurrence, *column_lengths;
    size_t *order, rank; /* the pivot rows */
} Eliminator;

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline Number subtract_product(Number a, Number b, Number c) {
    return (Number){a.value - b.value * c.value,
                    larger(a.size, larger(b.size * fabs(c.value), fabs(b.value) * c.size))};
}

static Number divide(Number a, Number b) {
    const double quotient = a.value / b.value;
    return (Number){quotient, larger(a.size, fabs(quotient) * b.size) / fabs(b.value)};
}

static Number settle(Number a, double tolerance) {
    return fabs(a.value) > tolerance * a.size ? a : (Number){0, a.size};
}

static void enqueue(Eliminator *self, Row *row) {
    row->link = &self->waiting[row->length];
    row->next = *row->link;
    if (row->next) {
        row->next->link = &row->next;
    }
    *row->link = row;
    self->shortest = row->length < self->shortest ? row->length : self->shortest;
}

static void dequeue(const Row *row) {
    *row->link = row->next;
    if (row->next) {
        row->next->link = row->link;
    }
}

static void note_entry(Eliminator *self, const Row *row, size_t column) {
    const size_t place = self->occurrence_count + 1;
    self->occurrences = grow_array(self->context, self->occurrences, &self->occurrence_capacity,
                                   place + 1, sizeof(Occurrence));
    if (place < self->occurrence_capacity) {
        self->occurrences[place] =
            (Occurrence){(size_t)(row - self->rows), self->first_occurrence[column]};
        self->first_occurrence[column] = self->occurrence_count = place;
        self->column_lengths[column]++;
    }
}

/* Makes `merged` the row's entries, and lets it wait. */
static AdabcoStatus store(Eliminator *self, Row *row, size_t length) {
    if (length > row->capacity || !self->entries) {
        row->start = self->entry_count;
        row->capacity = length + (row->capacity ? length / 2 : 0);
        self->entry_count += row->capacity;
        self->entries = grow_array(self->context, self->entries, &self->entry_capacity,
                                   self->entry_count + 1, sizeof(Entry));
    }
    ADABCO_TRY(adabco_allocated(self->context));
    memcpy(self->entries + row->start, self->merged, length * sizeof(Entry));
    row->length = length;
    enqueue(self, row);
    return ADABCO_OK;
}

/* Puts a given row in `merged`, with its fixed variables moved to the side. */
static size_t read_given(const Eliminator *self, size_t index, Number *side) {
    const Equations *given = self->given;
    *side = given->sides ? (Number){given->sides[index], given->sizes[index]} : (Number){0, 0};
    size_t length = 0;
    for (size_t k = given->rows.starts[index]; k < given->rows.starts[index + 1]; k++) {
        const size_t column = given->rows.columns[k];
        const Number number = {given->rows.values[k], fabs(given->rows.values[k])};
        if (self->scales[column] > 0) {
            self->merged[length++] = (Entry){number, column};
            if (self->point && side->size > 0) {
                side->size =
                    larger(side->size, TERM_SHARE * number.size * fabs(self->point[column]));
            }
        } else if (self->point) {
            const double fixed = self->point[column];
            const double size = given->value_sizes ? given->value_sizes[column] : 0;
            *side = subtract_product(*side, number, (Number){fixed, larger(fabs(fixed), size)});
        }
    }
    return length;
}

static double scaled_size(const Eliminator *self, const Entry *entry) {
    return fabs(entry->number.value) * self->scales[entry->column];
}

static AdabcoStatus load(Eliminator *self) {
    for (size_t i = self->height; i-- > 0;) {
        Row *row = &self->rows[i];
        const size_t length = read_given(self, i, &row->side);
        for (size_t k = 0; k < length; k++) {
            row->input = larger(row->input, scaled_size(self, &self->merged[k]));
            note_entry(self, row, self->merged[k].column);
        }
        ADABCO_TRY(store(self, row, length));
    }
    return ADABCO_OK;
}

static void choose_pivot(Eliminator *self, Row *row) {
    const Entry *entries = self->entries + row->start;
    double largest = 0;
    for (size_t k = 0; k < row->length; k++) {
        largest = larger(largest, scaled_size(self, &entries[k]));
    }
    double least_cost = INFINITY;
    for (size_t k = 0; k < row->length; k++) {
        const double share = scaled_size(self, &entries[k]) / largest;
        const double cost = (double)--self->column_lengths[entries[k].column] - share / 2;
        if (share >= PIVOT_THRESHOLD && cost < least_cost) {
            least_cost = cost;
            row->pivot = k;
        }
    }
    row->rewritten = largest < SHRUNK * row->input;
    row->input = row->rewritten ? largest : row->input;
}

static const Entry *find_entry(const Eliminator *self, const Row *row, size_t column) {
    const Entry *entries = self->entries + row->start;
    size_t low = 0, high = row->length;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (entries[middle].column < column) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < row->length && entries[low].column == column ? &entries[low] : NULL;
}

/* Takes from a row the multiple of the pivot row that removes its entry in the pivot's column. */
static AdabcoStatus reduce_row(Eliminator *self, Row *row, const Row *pivot_row) {
    const Entry *other = self->entries + pivot_row->start, *pivot = other + pivot_row->pivot;
    const Entry *removed = find_entry(self, row, pivot->column);
    if (!removed) {
        return ADABCO_OK;
    }
    const Number multiple = divide(removed->number, pivot->number);
    const Entry *own = self->entries + row->start, *end = own + row->length;
    Entry *out = self->merged;
    for (size_t k = 0; k < pivot_row->length; k++) {
        const size_t column = other[k].column;
        while (own < end && own->column < column) {
            *out++ = *own++;
        }
        const bool shared = own < end && own->column == column;
        const Number before = shared ? own++->number : (Number){0, 0};
        const Number after = settle(subtract_product(before, multiple, other[k].number), CANCELLED);
        if (after.value == 0 || k == pivot_row->pivot) {
            self->column_lengths[column] -= shared;
            continue;
        }
        *out++ = (Entry){after, column};
        if (!shared) {
            note_entry(self, row, column);
        }
    }
    memcpy(out, own, (size_t)(end - own) * sizeof *own);
    row->side = subtract_product(row->side, multiple, pivot_row->side);
    row->input = larger(row->input, fabs(multiple.value) * pivot_row->input);
    dequeue(row);
    return store(self, row, (size_t)(out - self->merged) + (size_t)(end - own));
}

static AdabcoStatus triangulate(Eliminator *self, bool *consistent) {
    *consistent = true;
    for (size_t count = 0; count < self->height; count++) {
        while (!self->waiting[self->shortest]) {
            self->shortest++;
        }
        Row *row = self->waiting[self->shortest];
        dequeue(row);
        row->done = true;
        if (row->length == 0) {
            *consistent &= settle(row->side, DISAGREEMENT).value == 0;
            continue;
        }
        row->side = settle(row->side, SOLUTION_CANCELLED);
        self->order[self->rank++] = (size_t)(row - self->rows);
        choose_pivot(self, row);
        size_t next = self->first_occurrence[self->entries[row->start + row->pivot].column];
        for (; next; next = self->occurrences[next].next) {
            Row *other = &self->rows[self->occurrences[next].row];
            ADABCO_TRY(other->done ? ADABCO_OK : reduce_row(self, other, row));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus write_equations(AdabcoContext *owner, const Eliminator *self, Equations *out) {
    *out = (Equations){.rows = {.width = self->width},
                       .sides = adabco_doubles(owner, self->rank),
                       .sizes = adabco_doubles(owner, self->rank)};
    for (size_t i = 0; i < self->height; i++) {
        const Row *row = &self->rows[i];
        if (row->length == 0) {
            continue;
        }
        Number side = row->side;
        const size_t length = row->rewritten ? row->length : read_given(self, i, &side);
        const Entry *entries = row->rewritten ? self->entries + row->start : self->merged;
        for (size_t k = 0; k < length; k++) {
            sparse_add_entry(owner, &out->rows, entries[k].column, entries[k].number.value);
        }
        sparse_end_row(owner, &out->rows);
        ADABCO_TRY(adabco_allocated(owner));
        side = settle(side, SOLUTION_CANCELLED);
        out->sides[out->rows.height - 1] = side.value;
        out->sizes[out->rows.height - 1] = side.value == 0 ? 0 : side.size;
    }
    return adabco_allocated(owner);
}

/* Solves for the pivots' variables, given the others. */
static void substitute_back(const Eliminator *self, bool homogeneous, Number *x) {
    for (size_t step = self->rank; step-- > 0;) {
        const Row *row = &self->rows[self->order[step]];
        const Entry *entries = self->entries + row->start;
        Number sum = homogeneous ? (Number){0, 0} : row->side;
        for (size_t k = 0; k < row->length; k++) {
            if (k != row->pivot && x[entries[k].column].value != 0) {
                sum = subtract_product(sum, entries[k].number, x[entries[k].column]);
            }
        }
        x[entries[row->pivot].column] =
            divide(settle(sum, SOLUTION_CANCELLED), entries[row->pivot].number);
    }
}

/* A variable is determined if a random solution of the homogeneous equations leaves it at zero. */
static AdabcoStatus find_determined(const Eliminator *self, Elimination *result) {
    Number *direction = adabco_allocate(self->context, 2 * self->width, sizeof *direction);
    ADABCO_TRY(adabco_allocated(self->context));
    Number *solution = direction + self->width;
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "determined variables");
    for (size_t j = 0; j < self->width; j++) {
        const double value = 1 + adabco_uniform(&random, j);
        direction[j] = (Number){value, value};
    }
    substitute_back(self, true, direction);
    substitute_back(self, false, solution);
    for (size_t j = 0; j < self->width; j++) {
        result->values[j] = direction[j].value == 0 ? solution[j].value : NAN;
        result->sizes[j] = direction[j].value == 0 ? solution[j].size : result->sizes[j];
    }
    return ADABCO_OK;
}

static AdabcoStatus run(AdabcoContext *owner, Eliminator *self, Elimination *result) {
    AdabcoContext *context = self->context;
    self->rows = adabco_allocate(context, self->height, sizeof(Row));
    self->order = adabco_allocate(context, self->height, sizeof(size_t));
    self->waiting = adabco_allocate(context, self->width + 1, sizeof(Row *));
    self->merged = adabco_allocate(context, self->width, sizeof(Entry));
    self->first_occurrence = adabco_allocate(context, self->width, sizeof(size_t));
    self->column_lengths = adabco_allocate(context, self->width, sizeof(size_t));
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(load(self));
    ADABCO_TRY(triangulate(self, &result->consistent));
    if (result->values) {
        ADABCO_TRY(find_determined(self, result));
    }
    return context_report(owner, write_equations(owner, self, &result->equations), &context->error);
}

AdabcoStatus eliminate(AdabcoContext *context, const Equations *given, const double *scales,
                       const double *point, Elimination *result) {
    AdabcoContext scratch = context_scratch(context);
    Eliminator self = {.context = &scratch,
                       .given = given,
                       .scales = scales,
                       .point = point,
                       .height = given->rows.height,
                       .width = given->rows.width};
    return context_finish(&scratch, context, run(context, &self, result));
}
