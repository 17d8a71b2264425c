# For FetchContent and add_subdirectory: builds the C libraries with cargo, as anim::anim.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml anim_version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" anim_version "${anim_version}")
project(anim VERSION ${anim_version} LANGUAGES C)

include(bindings/cmake/build.cmake)
