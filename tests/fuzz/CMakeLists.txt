add_library(native_host OBJECT native_host.cc)
use_project_settings(native_host)
target_link_libraries(native_host PUBLIC core)

add_project_library(fuzz_support listed.cc reference.cc)
target_link_libraries(fuzz_support PUBLIC checkpoint hdf5 jsonl npy onnx tfjs tfrecord zip)

# Each NAME_fuzzer.cc becomes fuzzers/NAME. Its seeds come from seeds/NAME.js, and inputs that once
# broke it lie in regressions/NAME/.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM target)
  string(REPLACE _fuzzer "" name ${target})
  add_executable(${target} ${source})
  use_project_settings(${target})
  target_link_libraries(${target} PRIVATE fuzz_support native_host)
  target_link_options(${target} PRIVATE -fsanitize=address,undefined,fuzzer)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fuzzers")
endforeach()
target_link_libraries(images_fuzzer PRIVATE images)
target_link_libraries(tflite_fuzzer PRIVATE tflite)
