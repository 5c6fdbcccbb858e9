optimize_for_speed(src/images/picture.cc src/images/resize.cc)

add_wasm_module(images src/bindings/images.cc)
target_link_libraries(images_module PRIVATE images)
