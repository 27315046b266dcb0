#include "io/hdf5_access.h"

hid_t lockless_file_access(void) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
/* It came with 1.10.7 and 1.12.1. */
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    H5Pset_file_locking(access, false, true);
#endif
    return access;
}

hid_t quiet_file_access(void) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t access = lockless_file_access();
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    return access;
}
