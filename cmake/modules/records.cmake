optimize_for_speed(src/formats/tfrecord/scan.cc)

add_wasm_module(records src/bindings/records.cc)
target_link_libraries(records_module PRIVATE formats)
