# The libraries and tools that adabco needs, for users without root. See docs/install.md.
name: adabco
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake
  - ninja
  - make
  - pkg-config
  - openmpi>=5
  - scalapack
  - openblas
  - hdf5>=2=mpi_openmpi_*
  - yaml
  - jansson
  - libarchive
  - suitesparse
  - xxhash
  - gnuplot
  # For the Python package.
  - python
  - cffi
  - h5py
  - pandas
  - scipy
  - xarray
  # Only for the tests.
  - cunit
  - cxx-compiler
  - pytest
  - mpi4py
  - mpmath
  - netcdf4
  - pip
  - pyyaml
