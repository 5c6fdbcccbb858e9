optimize_for_speed(src/formats/events/series.cc)

add_wasm_module(events src/bindings/events.cc)
target_link_libraries(events_module PRIVATE formats)
