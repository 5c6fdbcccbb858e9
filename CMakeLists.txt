# Under emcmake this builds the WebAssembly modules; natively, the fuzzers. The scripts in tools/
# run it with the pinned compilers.
cmake_minimum_required(VERSION 3.22)
project(tensorproto C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(PROTOBUF_SOURCE_DIR "$ENV{PROTOBUF_SOURCE_DIR}" CACHE PATH "The source of protobuf 3.21.12")

# protobuf's checks embed their file's path, which would make the modules differ between machines.
add_compile_options(
  -fno-exceptions -DNDEBUG
  "-ffile-prefix-map=${PROTOBUF_SOURCE_DIR}=protobuf"
  "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=."
  "-ffile-prefix-map=${CMAKE_BINARY_DIR}=build")
if(EMSCRIPTEN)
  add_compile_options(-Oz -flto -msimd128 -DGOOGLE_PROTOBUF_NO_RTTI)
else()
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
endif()

include(cmake/protobuf.cmake)
include(cmake/targets.cmake)

file(GLOB core_sources CONFIGURE_DEPENDS
  src/base/*.cc src/wire/*.cc src/kernels/*.cc src/tensor/*.cc src/values/*.cc
  src/info/*.cc)
add_project_library(core ${core_sources})
target_link_libraries(core PUBLIC protos)

file(GLOB serving_sources CONFIGURE_DEPENDS src/serving/*.cc)
add_project_library(serving ${serving_sources})
target_link_libraries(serving PUBLIC core)

file(GLOB format_sources CONFIGURE_DEPENDS src/formats/*/*.cc)
list(FILTER format_sources EXCLUDE REGEX "bindings\\.cc$")
add_project_library(formats ${format_sources})
target_link_libraries(formats PUBLIC core serving)

include(cmake/images.cmake)
include(cmake/tflite.cmake)

if(EMSCRIPTEN)
  file(GLOB kernels CONFIGURE_DEPENDS src/kernels/*.cc)
  optimize_for_speed(${kernels})
  # No page with a size budget uses these.
  set_source_files_properties(src/kernels/moments.cc src/kernels/floats.cc
    src/values/number_text.cc src/values/shortest.cc
    PROPERTIES COMPILE_OPTIONS -O3)
  optimize_for_speed(src/values/numbers.cc)
  # These run once for each string or small tensor, so their shortest calls are worth inlining.
  set_source_files_properties(src/wire/fields.cc src/wire/output.cc src/tensor/layout.cc
    src/tensor/decode_strings.cc src/tensor/encode_strings.cc src/tensor/packed_strings.cc src/values/cast.cc
    src/tensor/plain.cc
    PROPERTIES COMPILE_OPTIONS -Os)

  add_project_library(bindings src/bindings/convert.cc src/bindings/host.cc)
  target_link_libraries(bindings PUBLIC core embind)

  file(GLOB modules CONFIGURE_DEPENDS cmake/modules/*.cmake)
  foreach(module IN LISTS modules)
    include("${module}")
  endforeach()
else()
  add_subdirectory(tests/fuzz)
endif()
