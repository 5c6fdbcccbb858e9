optimize_for_speed(src/formats/common/names.cc src/formats/example/integers.cc
  src/formats/example/parse.cc src/formats/example/reader.cc src/formats/example/short_rows.cc
  src/formats/common/window.cc)
# These run once for each feature, so their shortest calls are worth inlining.
set_source_files_properties(src/formats/example/column.cc src/formats/example/decode.cc
  src/formats/example/encode.cc src/formats/example/parse_lists.cc src/formats/example/survey.cc
  PROPERTIES COMPILE_OPTIONS -Os)

add_wasm_module(examples src/bindings/examples.cc)
target_link_libraries(examples_module PRIVATE formats)
