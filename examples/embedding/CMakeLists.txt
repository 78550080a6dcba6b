# A project of its own. Configure it with -DCMAKE_PREFIX_PATH=<where polymlir is installed>.
cmake_minimum_required(VERSION 4.4)
project(Embedding LANGUAGES C CXX)

find_package(Polymlir 0.1 REQUIRED)

add_executable(my-compiler main.cpp)
target_link_libraries(my-compiler PRIVATE Polymlir::Polymlir)
