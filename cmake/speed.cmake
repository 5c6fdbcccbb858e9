# Everything is compiled for size but the files named here.
function(compile_with options)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# These hold the inner loops.
compile_with("-O2;-fno-unroll-loops"
  src/core/kernels/*.cc
  src/text/decimal.cc src/text/json_arrays.cc src/text/shortest.cc src/text/spelling.cc
  src/ops/kernels/*.cc src/ops/numbers.cc src/quantization/blocks.cc
  src/checksums/*.cc
  src/listing/names.cc src/listing/window.cc
  src/formats/events/series.cc
  src/bindings/examples.cc
  src/formats/example/compare.cc src/formats/example/encode.cc src/formats/example/gather.cc
  src/formats/example/integers.cc src/formats/example/number_tally.cc src/formats/example/parse.cc
  src/formats/example/reader.cc src/formats/example/short_rows.cc src/formats/example/string_tally.cc
  src/formats/hdf5/checksums.cc src/formats/hdf5/filters.cc
  src/formats/images/picture.cc src/formats/images/resize.cc
  src/formats/jsonl/*.cc
  src/formats/serving/rest_column.cc src/formats/serving/rest_write.cc
  src/formats/tfrecord/scan.cc src/formats/tfrecord/screen.cc)

# These gain from unrolling, and no page with a size budget uses them.
compile_with(-O3
  src/ops/kernels/moments.cc src/ops/kernels/floats.cc src/ops/number_text.cc)

# These run once for each string, feature or small tensor, so their shortest calls are worth inlining.
compile_with(-Os
  src/core/wire/fields.cc src/core/wire/output.cc src/core/tensor/layout.cc
  src/core/tensor/decode_strings.cc src/core/tensor/encode_strings.cc
  src/core/tensor/packed_strings.cc src/core/tensor/plain.cc
  src/ops/cast.cc
  src/formats/example/column.cc src/formats/example/decode.cc
  src/formats/example/parse_lists.cc src/formats/example/survey.cc)
