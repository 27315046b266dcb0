# A project of its own: copy this directory, and build it against an installed adabco.
cmake_minimum_required(VERSION 3.18)
project(adabco_examples LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(adabco REQUIRED)

foreach(name weighted_log volumetric lp_ball)
  add_library(${name} MODULE ${name}.c)
  target_link_libraries(${name} PRIVATE adabco::adabco m)
  set_target_properties(${name} PROPERTIES PREFIX "")
endforeach()
