cmake_minimum_required(VERSION 3.18)
project(adabco VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Experiments in bandit convex optimisation")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(ADABCO_STRICT "Treat compiler warnings as errors" OFF)

# -DCMAKE_BUILD_TYPE=Sanitize builds with ASan and UBSan.
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")

include(framework/cmake/dependencies.cmake)

# sqrt and comparisons vectorise only without errno and traps. NaNs keep their meaning.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -fopenmp-simd -fno-math-errno -fno-trapping-math -fno-semantic-interposition
                    $<$<BOOL:${ADABCO_STRICT}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

# Modules see the public headers only, as plugins do.
file(GLOB_RECURSE module_sources CONFIGURE_DEPENDS algorithms/*.c barriers/*.c losses/*.c)
list(FILTER module_sources EXCLUDE REGEX "/barriers/examples/")
add_library(adabco_modules OBJECT ${module_sources})
target_include_directories(adabco_modules PUBLIC framework/include)
target_link_libraries(adabco_modules PUBLIC adabco_dependencies)

file(GLOB_RECURSE framework_sources CONFIGURE_DEPENDS framework/*.c)
list(FILTER framework_sources EXCLUDE REGEX "/framework/cli/")
add_library(adabco_framework OBJECT ${framework_sources})
target_include_directories(adabco_framework PUBLIC framework/include framework)
target_link_libraries(adabco_framework PUBLIC adabco_dependencies)

# Provenance. A new commit recompiles one file.
set(commit_header ${PROJECT_BINARY_DIR}/generated/commit.h)
add_custom_target(adabco_commit BYPRODUCTS ${commit_header} VERBATIM
                  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_header}
                          -P ${PROJECT_SOURCE_DIR}/framework/cmake/commit.cmake)
add_dependencies(adabco_framework adabco_commit)
set_source_files_properties(framework/archive/provenance.c framework/archive/checkpoint.c
  framework/run/learner_state.c PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated
  COMPILE_DEFINITIONS "ADABCO_VERSION=\"${PROJECT_VERSION}\";ADABCO_BUILD_TYPE=\"$<CONFIG>\"")

add_library(adabco_library SHARED)
target_link_libraries(adabco_library PRIVATE adabco_framework adabco_modules)
target_link_options(adabco_library PRIVATE
                    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/framework/cmake/library.map")
set_target_properties(adabco_library PROPERTIES OUTPUT_NAME adabco VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# A program with the whole library inside it, whose public functions plugins can call.
function(adabco_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE adabco_framework adabco_modules)
  target_link_options(${name} PRIVATE
                      "LINKER:--dynamic-list=${PROJECT_SOURCE_DIR}/framework/cmake/program.list")
endfunction()

file(GLOB command_sources CONFIGURE_DEPENDS framework/cli/*.c)
adabco_add_program(adabco ${command_sources})
target_compile_definitions(adabco PRIVATE ADABCO_VERSION="${PROJECT_VERSION}")

include(framework/cmake/inlining.cmake)
include(framework/python/python.cmake)
include(framework/package/package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
