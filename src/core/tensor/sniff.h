// Recognises bytes that are plainly not a TensorProto. TensorFlow reads some of them, without an
// error, as a tensor of zeros.
#pragma once

#include "core/base/status.h"
#include "core/wire/reader.h"

namespace tensorproto {

// Other protobuf messages that parse as a TensorProto.
enum class Foreign : uint8_t { kNone, kOnnxTensor, kOnnxModel, kSavedModel };

Foreign SniffMessage(Reader& reader, Range bytes);

struct OtherFormat {
  const char* name = nullptr;    // Null if the bytes look like nothing that is known.
  const char* advice = nullptr;  // What to call in place of the decoder. It follows the name.
};

// `is_broken` says that the bytes have already failed as a tensor.
OtherFormat FindOtherFormat(Reader& reader, Range bytes, bool is_broken);

// Fails if a format was found.
Status RefuseOtherFormat(OtherFormat found, uint64_t offset);

}  // namespace tensorproto
