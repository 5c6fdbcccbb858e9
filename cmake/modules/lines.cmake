file(GLOB line_sources CONFIGURE_DEPENDS src/formats/jsonl/*.cc)
optimize_for_speed(${line_sources} src/formats/example/number_tally.cc
  src/formats/example/string_tally.cc)

add_wasm_module(lines src/bindings/lines.cc src/bindings/tallies.cc)
target_link_libraries(lines_module PRIVATE formats)
