/* How HDF5 files are opened. */
#ifndef IO_HDF5_ACCESS_H
#define IO_HDF5_ACCESS_H

#include <hdf5.h>

/* File access that takes no lock. The quiet kind also turns off HDF5's printing of errors, and
 * closes a file's objects with it. */
hid_t lockless_file_access(void);
hid_t quiet_file_access(void);

#endif
