find_package(GTest REQUIRED)

# One test program for each folder of unit/, linked to the layer of the same name.
file(GLOB layers LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit CONFIGURE_DEPENDS unit/*)
foreach(layer ${layers})
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(test_${layer} ${sources})
  target_include_directories(test_${layer} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${layer} PRIVATE skerry_${layer} GTest::gtest_main)
  # The code under test is in the optimised libraries; optimising the tests only slows the build.
  target_compile_options(test_${layer} PRIVATE -O0)
endforeach()
