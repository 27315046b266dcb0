/* Where the bytes of a run lie in the file: its datasets and, after the end of the HDF5 data, the
 * two slots for its checkpoints. */
#ifndef ARCHIVE_PLACE_H
#define ARCHIVE_PLACE_H

#include "archive/format.h"

typedef struct {
    RunShape shape;
    uint64_t offsets[FIELD_COUNT];
    uint64_t checkpoint_offset;
} RunPlace;

enum { CHECKPOINT_SLOTS = 2 };

typedef struct {
    uint64_t checksum;
    uint64_t sequence; /* from 1 */
    uint64_t rows;
} SlotHeader;

/* Gives each run its slots, from the end of the HDF5 data on. */
void checkpoints_place(RunPlace *places, uint64_t count, uint64_t end);

/* The bytes of both slots. */
uint64_t checkpoint_extent(const RunShape *shape);

#endif
