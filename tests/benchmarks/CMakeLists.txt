find_package(Pagmo REQUIRED)

add_executable(benchmark_search search.cpp peer.cpp)
target_link_libraries(benchmark_search PRIVATE skerry_islands Pagmo::pagmo)
