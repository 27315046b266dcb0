/* A run's dimension scales, which tell netCDF and xarray what each dataset's axes are. */
#ifndef ARCHIVE_SCALES_H
#define ARCHIVE_SCALES_H

#include "archive/format.h"

#include <hdf5.h>

/* An axis of a dataset. */
typedef struct {
    hobj_ref_t dataset;
    int dimension;
} ScaleUse;

typedef struct {
    hid_t dataset; /* 0 until the scale is opened */
    hobj_ref_t reference;
    ScaleUse uses[FIELD_COUNT];
    hsize_t use_count;
} Scale;

/* Makes the dataset a scale, which then owns it. */
bool scale_open(Scale *scale, hid_t dataset, const char *name);

/* Gives each axis of the dataset, of which there are one or two, its scale. */
bool scales_attach(hid_t dataset, int rank, Scale *const along[2]);

bool scale_close(Scale *scale);

#endif
