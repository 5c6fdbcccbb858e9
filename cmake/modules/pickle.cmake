add_wasm_module(pickle src/bindings/pickle.cc)
target_link_libraries(pickle_module PRIVATE formats)
