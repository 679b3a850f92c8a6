# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# A site's modules or a conda environment need not be loaded to run the installed program.
set_target_properties(skerry PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS skerry)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/jobs/slurm/skerry-requeue TYPE BIN)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
foreach(folder data examples papers slurm studies)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/jobs/${folder} DESTINATION ${CMAKE_INSTALL_DATADIR}/skerry/jobs
          USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN *.h5 EXCLUDE)
endforeach()

# The library: everything but the command line.
set_target_properties(skerry_api PROPERTIES EXPORT_NAME skerry)
add_library(skerry::skerry ALIAS skerry_api)
install(TARGETS ${library_layers} EXPORT skerry-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/skerry TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/skerry)
write_basic_package_version_file(skerry-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT skerry-targets NAMESPACE skerry:: DESTINATION ${config_folder})
install(FILES skerry-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/skerry-config-version.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_PACKAGE_CONTACT "The skerry maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "island-model optimiser and soft-sensor fitter for MPI clusters")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Built for processors with the ${SKERRY_ARCH} instructions.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, libboost-mpi-dev, libcsv-dev, libfmt-dev, libhdf5-dev, libmuparser-dev, libopenmpi-dev, libtomlplusplus-dev, libutf8proc-dev, libxsimd-dev")
set(CPACK_STRIP_FILES ON)
if(SKERRY_ARCH STREQUAL native)
  set(CPACK_DEBIAN_PACKAGE_RELEASE native) # not for other machines; jobs/package.sh makes that one
endif()
include(CPack)
