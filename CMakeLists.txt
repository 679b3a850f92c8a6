cmake_minimum_required(VERSION 3.22)
project(skerry VERSION 0.1.1 LANGUAGES C CXX)

option(SKERRY_TESTS "Build the tests" OFF)
option(SKERRY_BENCHMARKS "Build the benchmarks; those beside pagmo need it installed" OFF)
option(SKERRY_WERROR "Treat compiler warnings as errors" OFF)
set(SKERRY_ARCH native CACHE STRING "Vector instructions, as a -march value such as x86-64-v3")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# GCC 12 reports its own AVX-512 intrinsics as uninitialised (GCC bug 105593).
add_compile_options(-Wall -Wextra -Wno-sign-compare $<$<BOOL:${SKERRY_WERROR}>:-Werror>
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")

add_subdirectory(src)
if(SKERRY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SKERRY_BENCHMARKS)
  add_subdirectory(tests/benchmarks)
endif()
