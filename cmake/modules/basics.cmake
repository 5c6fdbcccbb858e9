add_wasm_module(basics src/bindings/basics.cc)
