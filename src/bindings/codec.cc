// What js/codec.ts calls.
#include <emscripten/bind.h>

#include <algorithm>
#include <vector>

#include "bindings/convert.h"
#include "tensor/decode.h"
#include "tensor/encode.h"
#include "tensor/plain.h"

namespace tensorproto {
namespace {

// js/runtime/plain.ts relies on this layout.
static_assert(offsetof(Tray, shape) == 12 && offsetof(Tray, data) == 64 &&
              offsetof(Tray, message) == 1152);
Tray tray;

int TrayAddress() { return static_cast<int>(reinterpret_cast<uintptr_t>(&tray)); }
bool DecodeTray(int size) { return DecodePlain(tray, size); }
int EncodeTray(int storage) {
  return static_cast<int>(EncodePlain(tray, static_cast<Storage>(storage)));
}

Handle Decode(Handle bytes, double offset, double size, int dtype, Handle slice_value, bool copy,
              bool strict, double max_bytes) {
  DecodeOptions options{FindDType(dtype), nullptr, copy, strict, Size(max_bytes)};
  Slice slice;
  if (slice_value != kNoHandle) {
    if (!Succeeded(SliceFromJs(ValueOf(slice_value), &slice))) return kNoHandle;
    options.slice = &slice;
  }
  const Range message{Size(offset), Size(size)};
  Reader reader(bytes, message.end());
  Tensor tensor;
  Warnings warnings;
  return TensorToJs(DecodeTensor(reader, message, options, &tensor, warnings), tensor, warnings);
}

Status Plan(Handle value, int storage, Tensor* tensor, TensorWriter* writer) {
  TP_TRY(TensorFromJs(value, tensor));
  return writer->Plan(*tensor, static_cast<Storage>(storage));
}

Handle Finish(Output& out) {
  Handle bytes = kNoHandle;
  Succeeded(out.Finish(&bytes));
  return bytes;
}

Handle Encode(Handle value, int storage) {
  Tensor tensor;
  TensorWriter writer;
  if (!Succeeded(Plan(value, storage, &tensor, &writer))) return kNoHandle;
  Output out(ArrayType::kUint8, writer.size());
  writer.Write(out);
  return Finish(out);
}

double EncodedLength(Handle value, int storage) {
  Tensor tensor;
  TensorWriter writer;
  Succeeded(Plan(value, storage, &tensor, &writer));
  return static_cast<double>(writer.size());
}

Handle EncodeDelimited(val values, int storage) {
  std::vector<Tensor> tensors(LengthOf(values));
  std::vector<TensorWriter> writers(tensors.size());
  uint64_t size = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!Succeeded(Plan(HandleOf(At(values, i)), storage, &tensors[i], &writers[i])))
      return kNoHandle;
    size += VarintSize(writers[i].size()) + writers[i].size();
  }
  Output out(ArrayType::kUint8, size);
  for (const TensorWriter& writer : writers) {
    out.Varint(writer.size());
    writer.Write(out);
  }
  return Finish(out);
}

val NextDelimited(Handle bytes, double size, double offset) {
  Reader reader(bytes, std::min(Size(size), Size(offset) + kMaxVarint32Bytes));
  Range message;
  Succeeded(ReadDelimited(reader, {Size(offset), Size(size) - Size(offset)}, &message));
  return Object({{"offset", Number(message.offset)}, {"size", Number(message.size)}});
}

EMSCRIPTEN_BINDINGS(codec) {
  emscripten::function("tray", &TrayAddress);
  emscripten::function("decodePlain", &DecodeTray);
  emscripten::function("encodePlain", &EncodeTray);
  emscripten::function("decode", &Decode);
  emscripten::function("encode", &Encode);
  emscripten::function("encodedLength", &EncodedLength);
  emscripten::function("encodeDelimited", &EncodeDelimited);
  emscripten::function("nextDelimited", &NextDelimited);
}

}  // namespace
}  // namespace tensorproto
