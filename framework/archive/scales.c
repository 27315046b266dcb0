/* H5DSattach_scale reads and rewrites the scale's whole list of uses at each call, which would
 * double the time to lay out a run. So the two attributes of the HDF5 Dimension Scale Specification
 * are written here, once each. */
#include "archive/scales.h"

#include <hdf5_hl.h>

/* Closes the type. */
static bool write_list(hid_t dataset, const char *name, hid_t type, hsize_t count,
                       const void *items) {
    const hid_t space = H5Screate_simple(1, &count, NULL);
    const hid_t attribute = H5Acreate2(dataset, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = H5Awrite(attribute, type, items) >= 0;
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
    return written;
}

bool scale_open(Scale *scale, hid_t dataset, const char *name) {
    scale->dataset = dataset;
    scale->use_count = 0;
    return H5DSset_scale(dataset, name) >= 0 &&
           H5Rcreate(&scale->reference, dataset, ".", H5R_OBJECT, -1) >= 0;
}

bool scales_attach(hid_t dataset, int rank, Scale *const along[2]) {
    hobj_ref_t reference = 0;
    hvl_t lists[2];
    if (H5Rcreate(&reference, dataset, ".", H5R_OBJECT, -1) < 0) {
        return false;
    }
    for (int axis = 0; axis < rank; axis++) {
        Scale *scale = along[axis];
        lists[axis] = (hvl_t){.len = 1, .p = &scale->reference};
        scale->uses[scale->use_count].dataset = reference;
        scale->uses[scale->use_count++].dimension = axis;
    }
    return write_list(dataset, DIMENSION_LIST, H5Tvlen_create(H5T_STD_REF_OBJ), (hsize_t)rank,
                      lists);
}

bool scale_close(Scale *scale) {
    bool written = true;
    if (scale->use_count > 0) {
        const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(ScaleUse));
        H5Tinsert(type, "dataset", offsetof(ScaleUse, dataset), H5T_STD_REF_OBJ);
        H5Tinsert(type, "dimension", offsetof(ScaleUse, dimension), H5T_NATIVE_INT);
        written = write_list(scale->dataset, REFERENCE_LIST, type, scale->use_count, scale->uses);
    }
    return (scale->dataset <= 0 || H5Dclose(scale->dataset) >= 0) && written;
}
