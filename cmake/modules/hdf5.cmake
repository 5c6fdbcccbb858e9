optimize_for_speed(src/formats/hdf5/checksums.cc src/formats/hdf5/filters.cc)

add_wasm_module(hdf5 src/bindings/hdf5.cc)
target_link_libraries(hdf5_module PRIVATE formats)
