#include "formats/protobuf/identify.h"

#include <algorithm>

#include "core/tensor/sniff.h"
#include "formats/serving/list.h"
#include "formats/tensor/list.h"

namespace tensorproto {
namespace {

Status Refuse(const char* found) {
  return Fail(Code::kWrongFormat, "expected a file of tensors, found {}", {found});
}

// As much of `range` as the reader has.
MessageView Clipped(Reader& reader, Range range) {
  return {reader, {range.offset, std::min(range.size, reader.size() - range.offset)}};
}

// The start of a file can be too little to guess by.
bool ParsesSoFar(MessageView start) {
  Fields field = start.fields();
  int seen = 0;
  while (field.Next()) ++seen;
  const Status status = field.Finish();
  if (!status.ok() && status.error().code != Code::kTruncated) return false;
  return seen >= 2 || field.Is(1) || field.Is(2);
}

bool StartsCompressed(MessageView bytes) {
  if (bytes.range().size < 2) return false;
  const uint8_t* start = bytes.reader().Peek(bytes.range().offset, 2);
  const bool is_gzip = start[0] == 0x1f && start[1] == 0x8b;
  return is_gzip || ((start[0] & 0x8f) == 8 && (start[0] << 8 | start[1]) % 31 == 0);
}

}  // namespace

bool StartsMessage(Reader& head) {
  const MessageView start(head);
  return GuessFile(start).kind != MessageKind::kUnknown || ParsesSoFar(start);
}

bool StartsFrame(Reader& head) {
  Frame frame;
  (void)ReadFrame(head, 0, &frame);  // It may go on past the head.
  if (frame.message.size == 0 || frame.is_trailer) return false;
  const MessageView message = Clipped(head, frame.message);
  if (frame.is_compressed) return StartsCompressed(message);
  return GuessFile(message).kind != MessageKind::kUnknown;
}

bool StartsTensorStream(Reader& head) {
  Range first;
  const bool is_whole = ReadDelimited(head, {0, head.size()}, &first).ok();
  if (first.offset == 0 || IsPlainlyTensor(MessageView(head))) return false;
  const MessageView message = Clipped(head, first);
  if (is_whole && IsPlainlyTensor(message)) return true;
  if (message.range().size < 3) return false;
  const uint8_t* start = head.Peek(first.offset, 3);
  if (start[0] != kDTypeField << 3 || start[2] != (kTensorShape << 3 | 2)) return false;
  if (!is_whole) return ParsesSoFar(message);
  const Guess guess = GuessFile(message);
  return guess.kind == MessageKind::kTensor && guess.is_clean;
}

Status IdentifyMessage(Reader& reader, MessageKind* kind) {
  const Guess guess = GuessFile(MessageView(reader));
  *kind = guess.kind;
  if (guess.kind == MessageKind::kFingerprint) {
    return Refuse("a SavedModel's fingerprint, which holds only hashes: open the model's folder");
  }
  if (guess.kind == MessageKind::kExampleRequest) {
    return Refuse("a Classify or Regress request, which is read only inside a prediction log");
  }
  if (guess.is_clean && guess.kind != MessageKind::kTensor) return {};
  const Foreign foreign = SniffMessage(reader, {0, reader.size()});
  if (foreign == Foreign::kOnnxModel) return Refuse("what may be an ONNX model: name the format");
  if (foreign != Foreign::kOnnxTensor) return {};
  return Refuse("what may be an ONNX TensorProto, a different message: name the format");
}

}  // namespace tensorproto
