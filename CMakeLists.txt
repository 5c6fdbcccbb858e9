# Under emcmake this builds the WebAssembly modules; natively, the fuzzers. The scripts in tools/
# run it with the pinned compilers.
cmake_minimum_required(VERSION 3.22)
project(tensorproto C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(PROTOBUF_SOURCE_DIR "$ENV{PROTOBUF_SOURCE_DIR}" CACHE PATH "The source of protobuf 3.21.12")
option(FUNCTION_NAMES "Keep the names of functions in the modules, for a profile" OFF)

# protobuf's checks embed their file's path, which would make the modules differ between machines.
add_compile_options(
  -fno-exceptions -DNDEBUG
  "-ffile-prefix-map=${PROTOBUF_SOURCE_DIR}=protobuf"
  "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=."
  "-ffile-prefix-map=${CMAKE_BINARY_DIR}=build")
if(EMSCRIPTEN)
  add_compile_options(-Oz -flto -msimd128
    -fno-rtti -DGOOGLE_PROTOBUF_NO_RTTI -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
else()
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
endif()

include(cmake/protobuf.cmake)
include(cmake/targets.cmake)
include(cmake/images.cmake)
include(cmake/libraries.cmake)
include(cmake/tflite.cmake)

if(EMSCRIPTEN)
  include(cmake/speed.cmake)
  if(FUNCTION_NAMES)
    add_link_options(--profiling-funcs)
  endif()
  add_project_library(bridge
    src/bindings/bridge/arguments.cc
    src/bindings/bridge/convert.cc src/bindings/bridge/host.cc src/bindings/bridge/js_value.cc)
  target_link_libraries(bridge PUBLIC core)
  # These replace functions of the system's libraries, so they are linked whole, and before those.
  add_library(replacements OBJECT src/bindings/bridge/embind.cc src/bindings/bridge/memory.cc)
  use_project_settings(replacements)
  include(cmake/modules.cmake)
else()
  add_subdirectory(tests/fuzz)
endif()
