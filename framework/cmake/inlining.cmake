# A round in few dimensions is mostly calls between these files, so GCC's release builds inline them
# at link time. CMake's own option would do it for every file and again for every test program, at
# many times the cost. Here the objects keep their machine code too, and the tests link that.
include(CheckIPOSupported)
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  check_ipo_supported(RESULT inlines_rounds)
endif()

if(inlines_rounds)
  file(GLOB round_sources CONFIGURE_DEPENDS
       algorithms/*.c algorithms/auto/auto.c algorithms/auto/radius_control.c algorithms/parts/*.c
       framework/geometry/*.c framework/run/experiment.c framework/run/fixed_points.c
       framework/run/learner.c framework/run/oracle.c framework/run/regret_split.c)
  # Without fused multiply-adds, numbers do not depend on what was inlined.
  set_property(SOURCE ${round_sources} APPEND PROPERTY COMPILE_OPTIONS
               -flto -ffat-lto-objects -ffp-contract=off
               --param=max-inline-insns-auto=150 --param=large-function-growth=1000)
  foreach(target adabco adabco_library)
    target_link_options(${target} PRIVATE -flto -flto-partition=one --param=inline-unit-growth=200)
  endforeach()
  add_link_options(-fno-lto)
endif()
