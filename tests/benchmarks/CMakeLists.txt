find_package(FastFloat REQUIRED)
find_package(Pagmo REQUIRED)

add_executable(benchmark_search search.cpp peer.cpp)
target_link_libraries(benchmark_search PRIVATE skerry_islands skerry_problems Pagmo::pagmo)

add_executable(benchmark_table table_speed.cpp)
target_link_libraries(benchmark_table PRIVATE skerry_data ${CSV_LIBRARY} FastFloat::fast_float)
