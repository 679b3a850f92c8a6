find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Pagmo)

if(Pagmo_FOUND)
  add_executable(benchmark_search search.cpp peer.cpp)
  target_link_libraries(benchmark_search PRIVATE skerry_islands skerry_problems Pagmo::pagmo)
  target_include_directories(benchmark_search PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # libpagmo has its own Eigen, built for plain x86-64. Ours must neither replace its functions nor
  # free its matrices as if they were aligned for wider vectors.
  target_link_options(benchmark_search PRIVATE LINKER:--exclude-libs,ALL)
  set_source_files_properties(peer.cpp PROPERTIES COMPILE_DEFINITIONS
                              "EIGEN_DONT_VECTORIZE;EIGEN_MAX_ALIGN_BYTES=16")
endif()

add_executable(benchmark_table table_speed.cpp)
target_link_libraries(benchmark_table PRIVATE skerry_data ${CSV_LIBRARY} FastFloat::fast_float)

add_library(instant_plugin MODULE instant.c)
add_executable(instant_program instant.c)
target_include_directories(instant_plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(instant_program PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_executable(benchmark_objectives objective_cost.cpp)
target_link_libraries(benchmark_objectives PRIVATE skerry_problems)
target_compile_definitions(benchmark_objectives PRIVATE
                           INSTANT_PLUGIN="$<TARGET_FILE:instant_plugin>"
                           INSTANT_PYTHON="${CMAKE_CURRENT_SOURCE_DIR}/instant.py"
                           INSTANT_PROGRAM="$<TARGET_FILE:instant_program>")
add_dependencies(benchmark_objectives instant_plugin instant_program)

add_executable(benchmark_fitness fitness_speed.cpp)
target_link_libraries(benchmark_fitness PRIVATE skerry_models)

add_executable(benchmark_quality search_quality.cpp)
add_executable(benchmark_hard hard_problems.cpp)
target_link_libraries(benchmark_quality PRIVATE skerry_islands skerry_problems CLI11::CLI11)
target_link_libraries(benchmark_hard PRIVATE skerry_islands skerry_problems CLI11::CLI11)
target_include_directories(benchmark_hard PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(benchmark_quality PRIVATE ${PROJECT_SOURCE_DIR}/tests)
add_library(nist_plugin MODULE nist_plugin.cpp)
target_include_directories(nist_plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_executable(benchmark_library library_speed.cpp)
target_link_libraries(benchmark_library PRIVATE skerry::skerry)

add_executable(benchmark_numerics numerics_speed.cpp)
target_link_libraries(benchmark_numerics PRIVATE skerry_numerics)
