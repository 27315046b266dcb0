# The Python package, in build/python. It is its sources, the library, the command and the library's
# declarations. Building it needs no Python, and it suits every version of Python.
set(python_package ${PROJECT_BINARY_DIR}/python/adabco)
file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/adabco/*.py)
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/framework/include/adabco/*.h)

# cffi knows the standard types by itself, so the preprocessor gets empty standard headers.
set(empty_headers ${PROJECT_BINARY_DIR}/generated/empty)
foreach(name stdbool stddef stdint)
  file(CONFIGURE OUTPUT ${empty_headers}/${name}.h CONTENT "")
endforeach()

add_custom_command(OUTPUT ${python_package}/declarations.h VERBATIM
  DEPENDS adabco adabco_library ${python_sources} ${public_headers}
          ${CMAKE_CURRENT_LIST_DIR}/bindings.h
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${python_package}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_LIST_DIR}/adabco ${python_package}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:adabco> $<TARGET_LINKER_FILE:adabco_library>
          ${python_package}
  COMMAND ${CMAKE_C_COMPILER} -E -P -nostdinc "-D__attribute__(x)=" -I${empty_headers}
          -I${PROJECT_SOURCE_DIR}/framework/include ${CMAKE_CURRENT_LIST_DIR}/bindings.h
          -o ${python_package}/declarations.h)
add_custom_target(adabco_python ALL DEPENDS ${python_package}/declarations.h)

set(ADABCO_PYTHON_DIRECTORY lib/python3/dist-packages CACHE STRING
    "Where the Python package is installed, relative to the prefix")
install(DIRECTORY ${python_package} DESTINATION ${ADABCO_PYTHON_DIRECTORY} USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
