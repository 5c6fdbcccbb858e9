add_wasm_module(analysis src/bindings/inspect.cc src/bindings/slices.cc src/bindings/values.cc)
