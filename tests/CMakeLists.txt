find_package(GTest REQUIRED)
include(GoogleTest)

# One test program for each folder of unit/, linked to the layer of the same name.
file(GLOB layers LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit CONFIGURE_DEPENDS unit/*)
foreach(layer ${layers})
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(test_${layer} ${sources})
  target_include_directories(test_${layer} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${layer} PRIVATE skerry_${layer} skerry_problems GTest::gtest_main)
  # The code under test is in the optimised libraries; optimising the tests only slows the build.
  target_compile_options(test_${layer} PRIVATE -O0)
  gtest_discover_tests(test_${layer} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endforeach()

# Built here so that the linters see them; tests/install builds them against an installed skerry.
add_subdirectory(${PROJECT_SOURCE_DIR}/jobs/examples/library examples)
add_executable(throwing_objective install/throwing_objective.cpp)
target_link_libraries(throwing_objective PRIVATE skerry::skerry)
