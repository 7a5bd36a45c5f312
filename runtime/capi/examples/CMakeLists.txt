# cmake -S runtime/capi/examples -B target/c-examples -DCMAKE_PREFIX_PATH="$(runtime/capi/build)"
# cmake --build target/c-examples
cmake_minimum_required(VERSION 3.16)
project(LimberExamples C)

find_package(Limber 0.1 REQUIRED)

add_executable(hero hero.c)
target_link_libraries(hero PRIVATE Limber::static)

add_executable(patrol patrol.c)
target_link_libraries(patrol PRIVATE Limber::shared)
