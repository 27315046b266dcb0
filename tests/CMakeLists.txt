pkg_check_modules(CUNIT IMPORTED_TARGET cunit)
if(NOT CUNIT_FOUND)
  message(NOTICE "Building without CUnit (libcunit1-dev): no tests")
  return()
endif()

# Tests share the cores, so a waiting rank yields and none is bound.
set(test_environment
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
    PRTE_MCA_hwloc_default_binding_policy=none
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1
    XDG_STATE_HOME=${PROJECT_BINARY_DIR}/tests/state
    ADABCO_BUILD=${PROJECT_BINARY_DIR} ADABCO_SOURCE=${PROJECT_SOURCE_DIR})

# Under the sanitizers a report must not look like the status 1 that many tests expect. MPI never
# frees its memory, and the mocks are preloaded ahead of ASan.
set(unit_environment ${test_environment})
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  list(APPEND test_environment UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
       ASAN_OPTIONS=exitcode=99:detect_leaks=0:verify_asan_link_order=0:allocator_may_return_null=1)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC adabco_framework PkgConfig::CUNIT)

# unit/test_*.c run alone, and ranks/test_*.c on one to four ranks.
add_custom_target(unit_tests)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/test_*.c ranks/test_*.c)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  adabco_add_program(${name} ${suite})
  target_link_libraries(${name} PRIVATE test_support)
  if(suite MATCHES "^unit/")
    add_dependencies(unit_tests ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT "${unit_environment}")
  else()
    foreach(ranks 1 2 3 4)
      add_test(NAME ${name}_${ranks}
               COMMAND ${MPIEXEC_EXECUTABLE} --oversubscribe -np ${ranks} $<TARGET_FILE:${name}>)
      set_tests_properties(${name}_${ranks} PROPERTIES LABELS ranks PROCESSORS ${ranks}
                                                       ENVIRONMENT "${test_environment}")
    endforeach()
  endif()
endforeach()

# plugins/*.c become tests/plugins/*.so, as does the example that the benchmark times.
file(GLOB plugin_sources CONFIGURE_DEPENDS plugins/*.c ../barriers/examples/lp_ball.c)
foreach(source ${plugin_sources})
  get_filename_component(name ${source} NAME_WE)
  add_library(plugin_${name} MODULE ${source})
  target_include_directories(plugin_${name} PRIVATE ${PROJECT_SOURCE_DIR}/framework/include)
  target_link_libraries(plugin_${name} PRIVATE m)
  add_dependencies(unit_tests plugin_${name})
  set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                                                  LIBRARY_OUTPUT_DIRECTORY plugins)
endforeach()
target_compile_options(plugin_lp_ball PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)

foreach(name ask_tell whole_job)
  add_executable(${name} bench/${name}.c)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/framework/include)
  target_link_libraries(${name} PRIVATE adabco_library m)
endforeach()

option(ADABCO_FUZZ "Build the libFuzzer program, as tests/fuzz/run does" OFF)
if(ADABCO_FUZZ)
  adabco_add_program(fuzzer fuzz/entry.c support/fuzz.c)
  target_include_directories(fuzzer PRIVATE .)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# The test modules are installed for the system's Python, or for that of the conda environment
# which supplies MPI. Neither need come first on the path.
get_filename_component(launcher_directory "${MPIEXEC_EXECUTABLE}" DIRECTORY)
find_program(ADABCO_PYTHON python3 HINTS "${launcher_directory}" /usr/bin
             DOC "A Python with pytest, h5py, SciPy, pandas, xarray and PyYAML")
file(GLOB scripts CONFIGURE_DEPENDS command/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME command_${name} COMMAND ${ADABCO_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(command_${name} PROPERTIES LABELS command ENVIRONMENT "${test_environment}"
                                                  SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
