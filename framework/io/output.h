/* A file that is written beside its target and then renamed, so that a full disk or a kill leaves
 * the older file whole. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include <adabco/module.h>
#include <stdio.h>

/* Its texts are in the context's memory. */
typedef struct {
    FILE *stream;
    const char *path;      /* as the user gave it */
    const char *target;    /* with symbolic links followed */
    const char *temporary; /* NULL for a device or a pipe, which is written directly */
} Output;

/* Whether both paths lead to one existing file, by any symbolic or hard link. */
bool same_file(const char *first, const char *second);

/* Refuses a path that leads to one of the inputs. */
AdabcoStatus output_check(AdabcoContext *context, const char *path, const AdabcoWords *inputs);

/* After a success, write to output->stream and call output_close. */
AdabcoStatus output_open(AdabcoContext *context, const char *path, Output *output);

/* Replaces the target if `status` is success and every byte reached the disk. Otherwise it removes
 * what was written, and gives the failure. */
AdabcoStatus output_close(AdabcoContext *context, Output *output, AdabcoStatus status);

#endif
