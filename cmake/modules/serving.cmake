add_wasm_module(serving src/bindings/serving.cc)
target_link_libraries(serving_module PRIVATE serving)
