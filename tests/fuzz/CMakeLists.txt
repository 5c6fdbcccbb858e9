add_library(native_host OBJECT native_host.cc)
use_project_settings(native_host)
target_link_libraries(native_host PUBLIC core)

# add_fuzzer(NAME [LIBRARY...]) builds NAME_fuzzer.cc into fuzzers/NAME. Its seeds come from
# seeds/NAME.js, and inputs that once broke it lie in regressions/NAME/.
function(add_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  use_project_settings(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN} native_host core)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=address,undefined,fuzzer)
  set_target_properties(${name}_fuzzer PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fuzzers")
endfunction()

add_project_library(reference reference.cc)
target_link_libraries(reference PUBLIC core)

add_fuzzer(tensor reference)
add_fuzzer(slice)
add_fuzzer(tensor_info)
add_fuzzer(serving serving)

add_project_library(listed listed.cc)
target_link_libraries(listed PUBLIC files)

add_fuzzer(checkpoint listed)
add_fuzzer(messages listed)
add_fuzzer(npy listed)
add_fuzzer(records listed)
