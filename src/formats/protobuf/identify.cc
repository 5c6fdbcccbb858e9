#include "formats/protobuf/identify.h"

#include <algorithm>

#include "formats/common/scoring.h"
#include "formats/serving/list.h"
#include "formats/tfrecord/framing.h"
#include "tensor/dtype.h"
#include "tensor/sniff.h"

namespace tensorproto {
namespace {

Status Refuse(const char* found) {
  return Fail(Code::kWrongFormat, "expected a file of TensorFlow tensors, found {}", {found});
}

// As much of `range` as the reader has.
MessageView Clipped(Reader& reader, Range range) {
  return {reader, {range.offset, std::min(range.size, reader.size() - range.offset)}};
}

bool StartsFrame(Reader& head) {
  Frame frame;
  (void)ReadFrame(head, 0, &frame);  // It may go on past the head.
  if (frame.message.size == 0 || frame.is_trailer) return false;
  const MessageView message = Clipped(head, frame.message);
  if (!frame.is_compressed) return GuessFile(message).kind != MessageKind::kUnknown;
  const Foreign packing = SniffMagic(head, message.range());
  return packing == Foreign::kGzip || packing == Foreign::kZlib;
}

// The start of a file can be too little to guess by, and ONNX is told only by all its bytes.
bool MayStartMessage(MessageView start) {
  Fields field = start.fields();
  int seen = 0;
  while (field.Next()) ++seen;
  const Status status = field.Finish();
  if (!status.ok() && status.error().code != Code::kTruncated) return false;
  return seen >= 2 || field.Is(1) || field.Is(2);
}

bool StartsStream(Reader& head) {
  Range first;
  const bool whole = ReadDelimited(head, {0, head.size()}, &first).ok();
  if (first.offset == 0) return false;
  const MessageView message = Clipped(head, first);
  if (whole && IsPlainlyTensor(message)) return true;
  if (message.range().size < 3) return false;
  const uint8_t* start = head.Peek(first.offset, 3);
  if (start[0] != kDTypeField << 3 || start[2] != (kTensorShape << 3 | 2)) return false;
  if (!whole) return MayStartMessage(message);
  const Guess guess = GuessFile(message);
  return guess.kind == MessageKind::kTensor && guess.is_clean;
}

Container IdentifyWithoutMagic(Reader& head) {
  if (head.size() == 0 || StartsWithSoundPayload(head)) return Container::kTfRecord;
  if (StartsFrame(head)) return Container::kGrpc;
  if (StartsStream(head) && !IsPlainlyTensor(MessageView(head))) return Container::kStream;
  const bool is_message = GuessFile(MessageView(head)).kind != MessageKind::kUnknown ||
                          MayStartMessage(MessageView(head));
  return is_message ? Container::kMessage : Container::kUnknown;
}

}  // namespace

Status IdentifyContainer(Reader& head, Reader& tail, Container* container) {
  Foreign magic = SniffMagic(head, {0, head.size()});
  if (magic != Foreign::kNpy && SniffMagic(tail, {0, tail.size()}) == Foreign::kCheckpoint) {
    magic = Foreign::kCheckpoint;
  }
  // A short message that is mostly a name can look like text, as field 1's tag is a line feed.
  const bool is_textual = magic == Foreign::kText || magic == Foreign::kJson;
  if (is_textual && *head.Peek(0, 1) == '\n' && GuessFile(MessageView(head)).is_clean) {
    magic = Foreign::kNone;
  }
  const auto is = [container](Container found) {
    *container = found;
    return Status();
  };
  switch (magic) {
    case Foreign::kNpy:
      return is(Container::kNpy);
    case Foreign::kCheckpoint:
      return is(Container::kTable);
    case Foreign::kTfRecord:
      return is(Container::kTfRecord);
    case Foreign::kGzip:
      return is(Container::kGzip);
    case Foreign::kZlib:
      return is(Container::kZlib);
    case Foreign::kText:
      return is(Container::kText);
    case Foreign::kJson:
      return is(Container::kJson);
    case Foreign::kZip:
      return Refuse("a ZIP archive, such as .npz or .keras: unpack it and open the files in it");
    case Foreign::kHdf5:
      return Refuse("an HDF5 file, such as Keras's .h5: read it with an HDF5 library");
    case Foreign::kLfsPointer:
      return Refuse("a Git LFS pointer: run `git lfs pull` to get the real file");
    default:
      return is(IdentifyWithoutMagic(head));
  }
}

Status IdentifyMessage(Reader& reader, MessageKind* kind) {
  const Guess guess = GuessFile(MessageView(reader));
  *kind = guess.kind;
  if (guess.is_clean && guess.kind != MessageKind::kTensor) return {};
  const Foreign foreign = SniffMessage(reader, {0, reader.size()});
  if (foreign == Foreign::kOnnxModel) return Refuse("an ONNX model: read it with an ONNX library");
  if (foreign != Foreign::kOnnxTensor) return {};
  return Refuse("an ONNX TensorProto, which is a different message: read it with an ONNX library");
}

}  // namespace tensorproto
