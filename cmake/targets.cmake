# The kinds of target that the project's own code makes.
function(use_project_settings target)
  target_include_directories(${target} PUBLIC "${CMAKE_SOURCE_DIR}/src")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Werror -Wno-missing-designated-field-initializers -Wno-missing-field-initializers)
endfunction()

function(add_project_library target)
  add_library(${target} STATIC ${ARGN})
  use_project_settings(${target})
endfunction()

# add_folder_library(FOLDER USES LIBRARY...) makes a library of src/FOLDER, named for its last part.
function(add_folder_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" USES)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cc)
  add_project_library(${name} ${sources})
  target_link_libraries(${name} PUBLIC ${given_USES})
endfunction()

# add_wasm_module(NAME [USES LIBRARY...] [BRIDGE PART...]) makes the target NAME_module. Its output is
# modules/NAME.wasm, which stands alone: all modules share one loader, js/wasm/instance.ts.
function(add_wasm_module name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "USES;BRIDGE")
  file(GLOB sources CONFIGURE_DEPENDS src/bindings/${name}.cc src/bindings/${name}/*.cc)
  list(TRANSFORM given_BRIDGE REPLACE ".+" "src/bindings/bridge/\\0.cc")
  add_executable(${name}_module ${sources} ${given_BRIDGE} $<TARGET_OBJECTS:replacements>)
  use_project_settings(${name}_module)
  # The module's TypeScript declarations are generated from these.
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/modules/${name}.sources"
    CONTENT "$<TARGET_PROPERTY:${name}_module,SOURCES>")
  target_link_libraries(${name}_module PRIVATE bridge ${given_USES})
  set_target_properties(${name}_module PROPERTIES
    CXX_LINKER_LAUNCHER "node;${CMAKE_SOURCE_DIR}/tools/link.js"
    OUTPUT_NAME ${name} SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/modules")
  target_link_options(${name}_module PRIVATE
    -Oz -flto -msimd128 -fno-exceptions -fno-rtti --no-entry -sSTANDALONE_WASM
    # An engine optimises a function only for its next call. Were a kernel merged into the loop that
    # calls it, the first large tensor would run unoptimised from start to end.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=60
    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sSTACK_SIZE=4MB -sMALLOC=emmalloc)
endfunction()
