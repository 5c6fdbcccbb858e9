add_wasm_module(info src/bindings/tensor_info.cc)
