# Against an SDK and an installed Jolt. The build type must be the one that Jolt was built with:
# cmake -S . -B build -DCMAKE_BUILD_TYPE=Distribution -DCMAKE_PREFIX_PATH="/path/to/sdk;/path/to/jolt"
cmake_minimum_required(VERSION 3.21)
project(anim_jolt_example CXX)

find_package(anim REQUIRED)
find_package(Jolt REQUIRED)

add_executable(jolt_ragdoll main.cpp)
target_compile_features(jolt_ragdoll PRIVATE cxx_std_17)
target_link_libraries(jolt_ragdoll PRIVATE anim::anim Jolt::Jolt)
