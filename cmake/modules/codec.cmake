add_wasm_module(codec src/bindings/codec.cc)
