# Installs the package that find_package(histocut) finds.
include(CMakePackageConfigHelpers)
set(packageDirectory ${CMAKE_INSTALL_LIBDIR}/cmake/histocut)

set_target_properties(histocut PROPERTIES POSITION_INDEPENDENT_CODE ON)
install(TARGETS histocut EXPORT histocut)
if(HISTOCUT_IO)
  set_target_properties(histocut_io PROPERTIES POSITION_INDEPENDENT_CODE ON)
  install(TARGETS histocut_io EXPORT histocut)
endif()
install(DIRECTORY include/histocut TYPE INCLUDE)
install(EXPORT histocut NAMESPACE histocut:: FILE histocutConfig.cmake DESTINATION ${packageDirectory})
write_basic_package_version_file(histocutConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/histocutConfigVersion.cmake DESTINATION ${packageDirectory})
