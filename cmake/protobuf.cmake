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

# A module links only the classes that it uses. A walker's field numbers come from the headers alone.
set(generated "${CMAKE_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
function(generate_classes folder schema)
  cmake_path(REMOVE_EXTENSION schema OUTPUT_VARIABLE name)
  add_custom_command(
    OUTPUT "${generated}/${name}.pb.cc" "${generated}/${name}.pb.h"
    COMMAND "${PROTOC}" "--cpp_out=lite:${generated}" -I "${folder}" "${schema}"
    DEPENDS "${folder}/${schema}")
  set(schema_sources ${schema_sources} "${generated}/${name}.pb.cc" PARENT_SCOPE)
endfunction()
file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE "${CMAKE_SOURCE_DIR}/proto" proto/*.proto)
foreach(schema IN LISTS schemas)
  generate_classes("${CMAKE_SOURCE_DIR}/proto" "${schema}")
endforeach()
# A ModelSpec has an Int64Value, whose ready-made class needs the full runtime.
generate_classes("${PROTOBUF_SOURCE_DIR}/src" google/protobuf/wrappers.proto)
add_library(protos STATIC ${schema_sources})
target_include_directories(protos SYSTEM PUBLIC "${generated}" "${PROTOBUF_SOURCE_DIR}/src")
target_link_libraries(protos PUBLIC libprotobuf-lite)
