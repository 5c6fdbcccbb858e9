add_wasm_module(tflite src/bindings/tflite.cc src/bindings/listing.cc src/bindings/serving_parts.cc)
target_link_libraries(tflite_module PRIVATE tflite)
