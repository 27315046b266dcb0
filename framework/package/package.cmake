# What `cmake --install` installs, and the .deb that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/generated)

# Libraries from modules or conda stay found when their environment is not loaded.
set_target_properties(adabco adabco_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(adabco_library PROPERTIES EXPORT_NAME adabco)
install(TARGETS adabco)
install(TARGETS adabco_library EXPORT adabco INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY framework/include/adabco TYPE INCLUDE)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/adabco)
write_basic_package_version_file(${generated}/adabco-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT adabco NAMESPACE adabco:: FILE adabco-config.cmake DESTINATION ${package_directory})
install(FILES ${generated}/adabco-config-version.cmake DESTINATION ${package_directory})

# Its paths are relative to the file itself, so the prefix can be chosen when installing.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/adabco.pc.in ${generated}/adabco.pc @ONLY)
install(FILES ${generated}/adabco.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(data_directory ${CMAKE_INSTALL_DATADIR}/adabco)
install(DIRECTORY jobs DESTINATION ${data_directory} USE_SOURCE_PERMISSIONS
        PATTERN quickstart EXCLUDE PATTERN install-without-root EXCLUDE
        PATTERN __pycache__ EXCLUDE PATTERN *.h5 EXCLUDE)
install(DIRECTORY barriers/examples DESTINATION ${data_directory}/barriers)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

# The manual is made from the command's own help.
add_custom_command(OUTPUT ${generated}/adabco.1 VERBATIM
  DEPENDS adabco ${CMAKE_CURRENT_LIST_DIR}/manual.cmake ${CMAKE_CURRENT_LIST_DIR}/adabco.1.in
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:adabco> -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${generated}/adabco.1 -P ${CMAKE_CURRENT_LIST_DIR}/manual.cmake)
add_custom_target(adabco_manual ALL DEPENDS ${generated}/adabco.1)
install(FILES ${generated}/adabco.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The adabco developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A command, a C library and a Python package that run AdaBCO and its rivals on convex bodies,\nover MPI ranks, into HDF5 archives.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, python3-cffi, python3-numpy, \
python3-scipy, python3-pandas, python3-xarray, python3-h5py")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libopenmpi-dev)
include(CPack)
