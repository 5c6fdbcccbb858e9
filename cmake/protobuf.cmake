# protobuf's lite runtime, and the classes generated from proto/.
set(protobuf_BUILD_TESTS OFF CACHE BOOL "")
set(protobuf_BUILD_PROTOC_BINARIES OFF CACHE BOOL "")
set(protobuf_INSTALL OFF CACHE BOOL "")
set(protobuf_WITH_ZLIB OFF CACHE BOOL "")
add_subdirectory("${PROTOBUF_SOURCE_DIR}" protobuf EXCLUDE_FROM_ALL)
target_compile_options(libprotobuf-lite PRIVATE -w)
if(EMSCRIPTEN)
  set_source_files_properties("${PROTOBUF_SOURCE_DIR}/src/google/protobuf/stubs/common.cc"
    TARGET_DIRECTORY libprotobuf-lite
    PROPERTIES COMPILE_OPTIONS "-include;${CMAKE_CURRENT_LIST_DIR}/protobuf_without_stdio.h")
else()
  # This file copies an empty packed field with memcpy(nullptr, from, 0).
  set_source_files_properties("${PROTOBUF_SOURCE_DIR}/src/google/protobuf/parse_context.cc"
    TARGET_DIRECTORY libprotobuf-lite PROPERTIES COMPILE_OPTIONS -fno-sanitize=nonnull-attribute)
endif()

find_program(PROTOC protoc REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# add_proto_library(TARGET NAME...) compiles each proto/tensorflow/NAME.proto.
function(add_proto_library target)
  set(out "${CMAKE_BINARY_DIR}/generated")
  file(MAKE_DIRECTORY "${out}")
  foreach(name IN LISTS ARGN)
    set(proto "${CMAKE_SOURCE_DIR}/proto/tensorflow/${name}.proto")
    add_custom_command(
      OUTPUT "${out}/tensorflow/${name}.pb.cc" "${out}/tensorflow/${name}.pb.h"
      COMMAND "${PROTOC}" "--cpp_out=lite:${out}" -I "${CMAKE_SOURCE_DIR}/proto" "${proto}"
      DEPENDS "${proto}")
    list(APPEND sources "${out}/tensorflow/${name}.pb.cc")
  endforeach()
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} SYSTEM PUBLIC "${out}" "${PROTOBUF_SOURCE_DIR}/src")
  target_link_libraries(${target} PUBLIC libprotobuf-lite)
endfunction()
