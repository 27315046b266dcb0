#include "archive/place.h"

enum { PAGE = 4096 };

static uint64_t whole_pages(uint64_t bytes) {
    return (bytes + PAGE - 1) / PAGE * PAGE;
}

uint64_t checkpoint_extent(const RunShape *shape) {
    return shape->checkpoint_bytes
               ? CHECKPOINT_SLOTS * whole_pages(sizeof(SlotHeader) + shape->checkpoint_bytes)
               : 0;
}

void checkpoints_place(RunPlace *places, uint64_t count, uint64_t end) {
    uint64_t offset = whole_pages(end);
    for (uint64_t i = 0; i < count; i++) {
        places[i].checkpoint_offset = offset;
        offset += checkpoint_extent(&places[i].shape);
    }
}
