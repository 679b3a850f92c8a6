cmake_minimum_required(VERSION 3.22)
project(uses_skerry LANGUAGES CXX)

if(NOT TARGET skerry::skerry)
  find_package(skerry REQUIRED)
endif()

foreach(program minimize own_algorithm study_and_fit)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE skerry::skerry)
endforeach()
