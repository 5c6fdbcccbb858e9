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

# add_wasm_module(NAME [USES LIBRARY...] [BRIDGE PART...]) makes the target NAME_module. Its outputs
# are modules/NAME.wasm and modules/NAME.js, an ES module with a synchronous factory, which
# tools/embed.js joins.
function(add_wasm_module name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "USES;BRIDGE")
  file(GLOB sources CONFIGURE_DEPENDS src/bindings/${name}.cc src/bindings/${name}/*.cc)
  list(TRANSFORM given_BRIDGE REPLACE ".+" "src/bindings/bridge/\\0.cc")
  add_executable(${name}_module ${sources} ${given_BRIDGE})
  use_project_settings(${name}_module)
  # The module's TypeScript declarations are generated from these.
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/modules/${name}.sources"
    CONTENT "$<TARGET_PROPERTY:${name}_module,SOURCES>")
  target_link_libraries(${name}_module PRIVATE bridge ${given_USES})
  set(trim_glue "${CMAKE_SOURCE_DIR}/tools/link/trim-glue.js")
  set(unused_imports "${CMAKE_SOURCE_DIR}/tools/link/unused-imports.js")
  set(js_values "${CMAKE_SOURCE_DIR}/tools/link/js-values.js")
  # As libraries these come after embind's, some of which they replace.
  target_link_libraries(${name}_module PRIVATE embind
    "--js-library=${unused_imports}" "--js-library=${js_values}")
  set_target_properties(${name}_module PROPERTIES LINK_DEPENDS "${trim_glue};${unused_imports};${js_values}"
    CXX_LINKER_LAUNCHER "node;${CMAKE_SOURCE_DIR}/tools/link/cached.js"
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/modules")
  target_link_options(${name}_module PRIVATE
    -Oz -flto -msimd128 -fno-exceptions -fno-rtti --no-entry
    -sMODULARIZE -sEXPORT_ES6 -sWASM_ASYNC_COMPILATION=0
    "--js-transform=node '${trim_glue}'"
    # No Node imports for a bundler to trip on. The same glue runs in Node all the same.
    -sENVIRONMENT=web,worker -sFILESYSTEM=0
    # No eval, for strict content security policies.
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
    # An engine optimises a function only for its next call. Were a kernel merged into the loop that
    # calls it, the first large tensor would run unoptimised from start to end.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=60
    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sSTACK_SIZE=4MB -sMALLOC=emmalloc
    -sEXPORTED_RUNTIME_METHODS=wasmMemory -sINCOMING_MODULE_JS_API=print,printErr)
endfunction()
