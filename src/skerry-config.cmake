# find_package(skerry) gives the target skerry::skerry.
include(CMakeFindDependencyMacro)
set(MPI_CXX_SKIP_MPICXX ON)
find_dependency(MPI COMPONENTS CXX)
find_dependency(Boost CONFIG COMPONENTS mpi)
find_dependency(fmt)
find_dependency(Iconv)
find_dependency(Threads)
find_dependency(tomlplusplus)
find_dependency(ZLIB)
find_dependency(xsimd)
# Debian's xsimd target names xtl, which it neither finds nor needs.
set_target_properties(xsimd PROPERTIES INTERFACE_LINK_LIBRARIES "")
include(${CMAKE_CURRENT_LIST_DIR}/skerry-targets.cmake)
