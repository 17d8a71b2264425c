# Against an SDK: cmake -S . -B build -DCMAKE_PREFIX_PATH=/path/to/the/sdk
cmake_minimum_required(VERSION 3.21)
project(anim_cpp_examples CXX)

find_package(anim REQUIRED)
find_package(Threads REQUIRED)

add_executable(jobs jobs.cpp)
target_compile_features(jobs PRIVATE cxx_std_17)
target_link_libraries(jobs PRIVATE anim::anim Threads::Threads)

add_executable(scene scene.cpp)
target_compile_features(scene PRIVATE cxx_std_17)
target_link_libraries(scene PRIVATE anim::anim)
