// Recognises bytes that are plainly not a TensorProto. TensorFlow reads some of them, without an
// error, as a tensor of zeros.
#pragma once

#include "base/status.h"
#include "wire/reader.h"

namespace tensorproto {

// Other protobuf messages that parse as a TensorProto.
enum class Foreign : uint8_t { kNone, kOnnxTensor, kOnnxModel, kSavedModel };

Foreign SniffMessage(Reader& reader, Range bytes);

// Fails with what the bytes look like and what to call instead. `is_broken` says that they have
// already failed as a tensor.
Status RefuseOtherFormats(Reader& reader, Range bytes, bool is_broken);

}  // namespace tensorproto
