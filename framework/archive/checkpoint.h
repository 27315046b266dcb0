/* Checkpoints, which lie after the end of the HDF5 data. A run has two slots, written in turn, so
 * one is whole whenever a kill comes. */
#ifndef ARCHIVE_CHECKPOINT_H
#define ARCHIVE_CHECKPOINT_H

#include "archive/writer.h"

/* Commits the current run's rows, then stores a state of shape.checkpoint_bytes. */
AdabcoStatus checkpoint_save(AdabcoContext *context, Writer *writer, const void *state);

/* Reads the current run's newest whole checkpoint, if it has one, and goes back to its row. */
bool checkpoint_load(Writer *writer, void *state);

/* writer_forget, for a run that may start again: then its old checkpoints go too, since another
 * version might still accept them. */
AdabcoStatus checkpoint_rewind(AdabcoContext *context, Writer *writer);

#endif
