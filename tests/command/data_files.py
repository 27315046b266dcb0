"""Files in the layouts that other programs write."""

import h5py
import numpy as np
from harness import SOURCE

CASES = SOURCE / "tests/cases"


def write_matlab(path, **matrices):
    """As `save -v7.3` does: a text header, then each matrix by columns, or [] as its sizes."""
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_group("#refs#")
        for name, rows in matrices.items():
            file[name] = np.array(rows, float).T if len(rows) else np.zeros(2, np.uint64)
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
            if not len(rows):
                file[name].attrs["MATLAB_empty"] = np.uint8(1)
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
