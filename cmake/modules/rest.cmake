optimize_for_speed(src/serving/decimal.cc src/serving/rest_column.cc src/serving/rest_write.cc)

add_wasm_module(rest src/bindings/rest.cc src/bindings/serving_parts.cc)
target_link_libraries(rest_module PRIVATE serving)
