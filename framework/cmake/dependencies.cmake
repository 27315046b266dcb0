find_package(PkgConfig REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
set(HDF5_PREFER_PARALLEL ON)
if(PROJECT_BINARY_DIR MATCHES " ")
  # CMake asks HDF5's compiler wrapper where the library is, and the wrapper fails on such a path.
  pkg_check_modules(HDF5_HINT QUIET hdf5)
  list(APPEND CMAKE_INCLUDE_PATH ${HDF5_HINT_INCLUDE_DIRS})
  list(APPEND CMAKE_LIBRARY_PATH ${HDF5_HINT_LIBRARY_DIRS})
endif()
find_package(HDF5 1.10 REQUIRED COMPONENTS C HL)
find_package(LAPACK REQUIRED)
# Debian's CMake package for ScaLAPACK is broken.
find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(LibArchive REQUIRED)
find_library(AMD_LIBRARY amd REQUIRED)
find_library(LDL_LIBRARY ldl REQUIRED)
find_path(SUITESPARSE_INCLUDE_DIR ldl.h PATH_SUFFIXES suitesparse REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(adabco_dependencies INTERFACE)
target_include_directories(adabco_dependencies SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS}
                           ${XXHASH_INCLUDE_DIR})
target_link_libraries(adabco_dependencies INTERFACE ${SCALAPACK_LIBRARY} LAPACK::LAPACK MPI::MPI_C
                      ${HDF5_C_HL_LIBRARIES} ${HDF5_C_LIBRARIES} PkgConfig::YAML PkgConfig::JANSSON
                      LibArchive::LibArchive ${CMAKE_DL_LIBS} m rt)

target_include_directories(adabco_dependencies SYSTEM INTERFACE ${SUITESPARSE_INCLUDE_DIR})
target_link_libraries(adabco_dependencies INTERFACE ${AMD_LIBRARY} ${LDL_LIBRARY})

# GCC always has it. Clang without libomp builds a program that ignores the key `threads`.
find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  target_link_libraries(adabco_dependencies INTERFACE OpenMP::OpenMP_C)
endif()

include(CheckLibraryExists)
check_library_exists(mvec _ZGVdN4v_log "" HAVE_LIBMVEC)
if(HAVE_LIBMVEC)
  target_compile_definitions(adabco_dependencies INTERFACE ADABCO_USE_LIBMVEC)
endif()
