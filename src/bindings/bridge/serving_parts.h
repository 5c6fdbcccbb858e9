// The parts of serving messages that several modules convert.
#pragma once

#include "bindings/bridge/convert.h"
#include "formats/serving/predict.h"
#include "signatures/metadata.h"

namespace tensorproto {

val ModelSpecToJs(const ModelSpec& spec);

// Gives the range of each TensorInfo and default, for JavaScript to decode.
val SignatureToJs(const SignatureOutline& signature);

// Tensors by name cross as a list of { name, value }. `noun` says in an error what they are.
val NamedTensorsToJs(const std::vector<NamedTensor>& tensors);
Status NamedTensorsFromJs(const val& entries, const char* noun, std::vector<NamedTensor>* tensors);

}  // namespace tensorproto
