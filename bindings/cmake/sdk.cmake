# Builds the SDK archive into target/sdk: cmake [-DANIM_...=...] -P bindings/cmake/sdk.cmake
cmake_minimum_required(VERSION 3.21)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(sdk "${root}/target/sdk")

if(NOT DEFINED ANIM_PROFILE)
  set(ANIM_PROFILE dist)
endif()
if(NOT DEFINED ANIM_CARGO_DIR)
  set(ANIM_CARGO_DIR "${root}/target")
endif()
foreach(setting ANIM_PROFILE ANIM_FEATURES ANIM_RUST_TARGET ANIM_CARGO_DIR ANIM_PREBUILT_DIR CMAKE_TOOLCHAIN_FILE)
  if(DEFINED ${setting})
    string(REPLACE ";" "\\;" value "${${setting}}")
    list(APPEND settings "-D${setting}=${value}")
  endif()
endforeach()

file(REMOVE_RECURSE "${sdk}/build")
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${root}" -B "${sdk}/build" ${settings} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${sdk}/build" --config Release COMMAND_ERROR_IS_FATAL ANY)

load_cache("${sdk}/build" READ_WITH_PREFIX built_ CMAKE_PROJECT_VERSION)
set(platform "${ANIM_RUST_TARGET}")
if(NOT platform)
  cmake_host_system_information(RESULT machine QUERY OS_PLATFORM)
  string(TOLOWER "${CMAKE_HOST_SYSTEM_NAME}-${machine}" platform)
endif()
set(name "anim-${built_CMAKE_PROJECT_VERSION}-${platform}")

file(REMOVE_RECURSE "${sdk}/${name}")
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${sdk}/build" --config Release --prefix "${sdk}/${name}"
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf "${name}.tar.gz" "${name}"
  WORKING_DIRECTORY "${sdk}" COMMAND_ERROR_IS_FATAL ANY)
message(STATUS "Wrote ${sdk}/${name}.tar.gz")
