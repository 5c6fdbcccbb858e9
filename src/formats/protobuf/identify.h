// Recognises a file by its content.
#pragma once

#include "formats/common/message_kind.h"
#include "wire/message_view.h"

namespace tensorproto {

// In the order of CONTAINERS in js/files/module.ts.
enum class Container : uint8_t {
  kUnknown,
  kNpy,
  kTable,
  kTfRecord,
  kGzip,
  kZlib,
  kGrpc,
  kText,
  kJson,
  kStream,
  kMessage,
};

// From the first bytes of a file and its last ones, which may be none. Fails for a format that is
// known and holds no TensorFlow tensors.
Status IdentifyContainer(Reader& head, Reader& tail, Container* container);

// For all the bytes of a kMessage. Fails for ONNX.
Status IdentifyMessage(Reader& reader, MessageKind* kind);

}  // namespace tensorproto
