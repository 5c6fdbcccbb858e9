add_wasm_module(serving src/bindings/serving.cc src/bindings/serving_parts.cc)
target_link_libraries(serving_module PRIVATE serving)
