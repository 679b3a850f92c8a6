set(MPI_CXX_SKIP_MPICXX ON)
set(HDF5_PREFER_PARALLEL OFF)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS mpi)
find_package(CLI11 REQUIRED)
find_package(date REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Iconv REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(xsimd REQUIRED)
# Debian's xsimd target names xtl, which it neither finds nor needs.
set_target_properties(xsimd PROPERTIES INTERFACE_LINK_LIBRARIES "")
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

# add_layer(NAME [LIBRARY...] [USES LAYER...] [HEADERS LIBRARY...])
# A layer is every source file under its folder. Unless told, it uses the layer before it. HEADERS
# are libraries that are needed to build it, but not by the programs that link it.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;HEADERS")
  if(NOT layer_USES)
    set(layer_USES ${previous_layer})
  endif()
  list(TRANSFORM layer_USES PREPEND skerry_)
  list(TRANSFORM layer_HEADERS REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(skerry_${name} STATIC ${sources})
  target_link_libraries(skerry_${name} PUBLIC ${layer_USES}
                        PRIVATE ${layer_UNPARSED_ARGUMENTS} ${layer_HEADERS})
  set(layers ${layers} skerry_${name} PARENT_SCOPE)
  set(previous_layer ${name} PARENT_SCOPE)
endfunction()

add_layer(core ${UTF8PROC_LIBRARY} HEADERS FastFloat::fast_float)
target_include_directories(skerry_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                              $<INSTALL_INTERFACE:include>)
target_link_libraries(skerry_core PUBLIC $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt xsimd Threads::Threads)
# The width of a pack is part of the headers, so programs that use them need the same -march.
target_compile_options(skerry_core PUBLIC -march=${SKERRY_ARCH} $<BUILD_INTERFACE:-fno-math-errno>)
target_compile_features(skerry_core PUBLIC cxx_std_20)
set_source_files_properties(core/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS SKERRY_VERSION="${PROJECT_VERSION}")

add_layer(numerics)
add_layer(data Iconv::Iconv ${CSV_LIBRARY} ${UTF8PROC_LIBRARY} HEADERS FastFloat::fast_float date::date)
add_layer(models)
add_layer(problems ${CMAKE_DL_LIBS} muparser::muparser)
# COCO's values come from unfused arithmetic, and three functions magnify a rotation's last bit.
set_source_files_properties(problems/bbob/instance.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS problems/outside/python_worker.py)
file(READ problems/outside/python_worker.py python_worker)
file(CONFIGURE OUTPUT generated/python_worker.inc CONTENT "R\"py(@python_worker@)py\"\n" @ONLY)
set_source_files_properties(problems/outside/python.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_layer(algorithms HEADERS Boost::headers USES numerics)
add_layer(islands)
add_layer(mpi Boost::mpi USES core)
target_link_libraries(skerry_mpi PUBLIC MPI::MPI_CXX)
add_layer(store ${HDF5_C_LIBRARIES} ZLIB::ZLIB HEADERS HDF5::HDF5 USES problems islands)
add_layer(runtime USES store mpi)
add_layer(config tomlplusplus::tomlplusplus)
add_layer(study)
add_layer(fit)
add_layer(api)
set(library_layers ${layers})
add_layer(cli CLI11::CLI11 nlohmann_json::nlohmann_json)

# The check of the processor must itself run on any, so it is built without the layers' flags.
add_library(skerry_processor OBJECT processor.cpp)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=${SKERRY_ARCH} -dM -E -x c++ /dev/null
                OUTPUT_VARIABLE macros)
string(REGEX MATCHALL "__(SSE4_2|AVX|AVX2|FMA|BMI2?|AVX512(F|CD|DQ|BW|VL|IFMA|VBMI2?|VNNI|BITALG|VPOPCNTDQ)|GFNI|SSE4A)__"
       features "${macros}")
string(TOLOWER "${features}" features)
string(REPLACE "sse4_2" "sse4.2" features "${features}")
string(REGEX REPLACE "__([a-z0-9.]+)__;?" "NEED(\"\\1\")" features "${features}")
target_compile_definitions(skerry_processor PRIVATE SKERRY_FEATURES=${features})

add_executable(skerry main.cpp $<TARGET_OBJECTS:skerry_processor>)
target_link_libraries(skerry PRIVATE skerry_cli)
configure_file(${PROJECT_SOURCE_DIR}/jobs/slurm/skerry-requeue ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/skerry-requeue COPYONLY)

include(install.cmake)
