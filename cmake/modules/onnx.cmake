add_wasm_module(onnx src/bindings/onnx.cc)
target_link_libraries(onnx_module PRIVATE formats)
