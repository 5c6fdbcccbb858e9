# The one table of WebAssembly modules. A module's bindings are src/bindings/NAME.cc, or the files of
# src/bindings/NAME/. BRIDGE names the parts of src/bindings/bridge/ that only some modules need.
add_wasm_module(codec)                                  # decode, encode and their delimited forms
add_wasm_module(basics USES ops)                        # tensor, toArray, cast and checkTensor
add_wasm_module(info)                                   # decodeTensorInfo and encodeTensorInfo
add_wasm_module(analysis USES ops)                      # The rest of `tensorproto`
add_wasm_module(serving USES serving BRIDGE serving_parts) # TF Serving's binary messages
add_wasm_module(rest USES serving BRIDGE serving_parts) # TF Serving's JSON
add_wasm_module(files USES checkpoint npy onnx protobuf tfjs tfrecord zip
  BRIDGE listing serving_parts)                         # open, and the writers of tensors
add_wasm_module(records USES tfrecord)                  # The framing and checksums of TFRecords
add_wasm_module(hdf5 USES hdf5)                         # HDF5 files, Keras's among them
add_wasm_module(pickle USES keras)                      # Pickled weights in a .keras file
add_wasm_module(tflite USES tflite BRIDGE listing serving_parts) # TFLite models
add_wasm_module(examples USES example)                  # tensorproto/examples
add_wasm_module(lines USES jsonl)                       # JSON lines, and summaries of features
add_wasm_module(events USES events)                     # tensorproto/events
add_wasm_module(images USES images)                     # tensorproto/images
add_wasm_module(onnx USES onnx)                         # tensorproto/onnx
