#include "archive/checkpoint.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t slot_offset(const RunPlace *place, uint64_t slot) {
    return place->checkpoint_offset + slot * (checkpoint_extent(&place->shape) / CHECKPOINT_SLOTS);
}

/* It also covers whose state this is, and the version, since another may order its state otherwise.
 */
static uint64_t checksum(const RunPlace *place, const SlotHeader *header, const void *state) {
    const uint64_t identity[] = {header->sequence, header->rows, place->offsets[FIELD_ROWS],
                                 XXH3_64bits(ADABCO_VERSION, sizeof ADABCO_VERSION)};
    return XXH3_64bits_withSeed(state, place->shape.checkpoint_bytes,
                                XXH3_64bits(identity, sizeof identity));
}

AdabcoStatus checkpoint_save(AdabcoContext *context, Writer *writer, const void *state) {
    const RunPlace *place = writer->place;
    ADABCO_TRY(writer_commit(context, writer));
    SlotHeader header = {.sequence = writer->checkpoints + 1, .rows = writer->rows};
    header.checksum = checksum(place, &header, state);
    const uint64_t offset = slot_offset(place, header.sequence % CHECKPOINT_SLOTS);
    ADABCO_TRY(
        writer_put(context, writer, offset + sizeof header, state, place->shape.checkpoint_bytes));
    ADABCO_TRY(writer_put(context, writer, offset, &header, sizeof header));
    ADABCO_TRY(writer_synchronise(context, writer));
    writer->checkpoints = header.sequence;
    return ADABCO_OK;
}

bool checkpoint_load(Writer *writer, void *state) {
    const RunPlace *place = writer->place;
    SlotHeader headers[CHECKPOINT_SLOTS];
    for (uint64_t slot = 0; slot < CHECKPOINT_SLOTS; slot++) {
        if (!writer_get(writer, slot_offset(place, slot), &headers[slot], sizeof *headers)) {
            headers[slot] = (SlotHeader){0};
        }
    }
    const uint64_t newest = headers[1].sequence > headers[0].sequence;
    for (uint64_t age = 0; age < CHECKPOINT_SLOTS; age++) {
        const uint64_t slot = (newest + age) % CHECKPOINT_SLOTS;
        const SlotHeader *header = &headers[slot];
        if (header->sequence > 0 && header->rows <= writer->counted &&
            writer_get(writer, slot_offset(place, slot) + sizeof *header, state,
                       place->shape.checkpoint_bytes) &&
            checksum(place, header, state) == header->checksum) {
            writer->checkpoints = header->sequence;
            writer->rows = header->rows;
            return true;
        }
    }
    return false;
}

AdabcoStatus checkpoint_rewind(AdabcoContext *context, Writer *writer) {
    const SlotHeader empty = {0};
    const bool restarts = writer->checkpoints == 0 && writer->place->shape.checkpoint_bytes > 0;
    for (uint64_t slot = 0; restarts && slot < CHECKPOINT_SLOTS; slot++) {
        ADABCO_TRY(
            writer_put(context, writer, slot_offset(writer->place, slot), &empty, sizeof empty));
    }
    return writer_forget(context, writer);
}
