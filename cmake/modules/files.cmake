optimize_for_speed(src/formats/common/crc32c.cc src/formats/zip/crc32.cc src/formats/tfrecord/screen.cc)

file(GLOB format_bindings CONFIGURE_DEPENDS src/formats/*/bindings.cc src/formats/*/list_bindings.cc)
add_wasm_module(files src/bindings/listing.cc src/bindings/serving_parts.cc
  src/formats/checkpoint/writer_bindings.cc ${format_bindings})
target_link_libraries(files_module PRIVATE formats)
