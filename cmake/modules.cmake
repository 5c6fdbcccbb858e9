# The one table of WebAssembly modules. A module's bindings are src/bindings/NAME.cc, or the files of
# src/bindings/NAME/. BRIDGE names the parts of src/bindings/bridge/ that only some modules need.
add_wasm_module(codec USES serving BRIDGE serving_parts) # All that reads or writes a TensorProto
add_wasm_module(ops USES ops)                           # tensor, toArray, cast and the operations
add_wasm_module(info USES ops)                          # TensorInfo, and slices apart from a tensor
add_wasm_module(analysis USES ops)                      # stats, compare and format
add_wasm_module(metadata USES signatures BRIDGE serving_parts) # GetModelMetadata's messages
add_wasm_module(rest USES serving)                      # Tensors and lists of numbers as JSON
add_wasm_module(files USES checkpoint npy onnx protobuf quantization tfjs tfrecord zip
  BRIDGE listing serving_parts)                         # open, and the writers of tensors
add_wasm_module(records USES tfrecord)                  # The framing and checksums of TFRecords
add_wasm_module(hdf5 USES hdf5)                         # HDF5 files, Keras's among them
add_wasm_module(tflite USES tflite BRIDGE listing serving_parts) # TFLite models
add_wasm_module(examples USES example)                  # tensorproto/examples
add_wasm_module(lines USES jsonl)                       # JSON lines, and summaries of features
add_wasm_module(events USES events)                     # tensorproto/events
add_wasm_module(images USES images)                     # tensorproto/images
add_wasm_module(onnx USES onnx)                         # tensorproto/onnx
