// What js/core/codec.ts calls.
// @import { Checked } from "js/base/check.ts"
// @import { PackedStrings } from "js/base/types.ts"
#include <emscripten/bind.h>

#include <algorithm>
#include <vector>

#include "bindings/bridge/convert.h"
#include "core/tensor/decode.h"
#include "core/tensor/encode.h"
#include "core/tensor/numpy_slice.h"
#include "core/tensor/plain.h"

namespace tensorproto {
namespace {

Tray tray;

int TrayAddress() { return static_cast<int>(reinterpret_cast<uintptr_t>(&tray)); }
bool DecodeTray(int size) { return DecodePlain(tray, size); }
int EncodeTray(int storage) {
  return static_cast<int>(EncodePlain(tray, static_cast<Storage>(storage)));
}

// `slice_value` names a checked slice, if there is one.
Status DecodePart(Handle bytes, Range message, Handle slice_value, DecodeOptions options,
                  Tensor* tensor, Warnings& warnings) {
  Slice slice;
  std::string text;
  if (slice_value != kNoHandle) {
    const val given = ValueOf(slice_value);
    if (given.isString()) text = TextOf(given);
    if (IsNumpySlice(text)) {
      options.numpy_slice = text;
    } else {
      TP_TRY(given.isString() ? ParseSlice(text, &slice)
                              : SliceFromNumbers(ShapeFromJs(given), &slice));
      options.slice = &slice;
    }
  }
  Reader reader(bytes, message.end());
  return DecodeTensor(reader, message, options, tensor, warnings);
}

Handle Decode(Handle bytes, double offset, double size, int dtype, Handle slice, bool copy,
              bool strict, double max_bytes, Handle into, int into_type, double into_length) {
  const DecodeOptions options{.dtype = FindDType(dtype),
                              .copy = copy,
                              .strict = strict,
                              .max_bytes = Size(max_bytes),
                              .into = {into, static_cast<ArrayType>(into_type), Size(into_length)}};
  Tensor tensor;
  Warnings warnings;
  return TensorToJs(
      DecodePart(bytes, {Size(offset), Size(size)}, slice, options, &tensor, warnings), tensor,
      warnings);
}

Js<"PackedStrings"> DecodePacked(Handle bytes, double size, int dtype, Handle slice, bool strict,
                                 double max_bytes) {
  PackedStrings strings;
  const DecodeOptions options{.dtype = FindDType(dtype),
                              .strict = strict,
                              .max_bytes = Size(max_bytes),
                              .packed = &strings};
  Tensor tensor;
  Warnings warnings;
  if (!Succeeded(DecodePart(bytes, {0, Size(size)}, slice, options, &tensor, warnings))) return {};
  return Object({{"shape", ShapeToJs(tensor.shape)},
                 {"bytes", ValueOf(strings.bytes)},
                 {"offsets", ValueOf(strings.offsets)},
                 {"warnings", warnings.list().empty() ? val() : WarningsToJs(warnings)}});
}

Handle EncodePacked(Js<"number[]"> shape, Handle bytes, double size, Handle offsets, double count) {
  Handle proto = kNoHandle;
  Succeeded(
      EncodePackedStrings(ShapeFromJs(shape), {bytes, Size(size), offsets, Size(count)}, &proto));
  return proto;
}

// A tensor and its writer, which points at it.
struct Planned {
  Tensor tensor;
  TensorWriter writer;

  bool Plan(Handle value, int storage) {
    return Succeeded(TensorFromJs(value, &tensor)) &&
           Succeeded(writer.Plan(tensor, static_cast<Storage>(storage)));
  }
  bool PlanAlone(Handle value, int storage, bool align) {
    return Plan(value, storage) && (!align || Succeeded(writer.Align(0, /*is_delimited=*/false)));
  }
};

Handle Finish(Output& out) {
  Handle bytes = kNoHandle;
  Succeeded(out.Finish(&bytes));
  return bytes;
}

Handle Encode(Handle tensor, int storage, bool align) {
  Planned planned;
  if (!planned.PlanAlone(tensor, storage, align)) return kNoHandle;
  Output out(ArrayType::kUint8, planned.writer.size());
  planned.writer.Write(out);
  return Finish(out);
}

double EncodedLength(Handle tensor, int storage, bool align) {
  Planned planned;
  planned.PlanAlone(tensor, storage, align);
  return static_cast<double>(planned.writer.size());
}

Handle EncodeDelimited(Js<"Checked[]"> tensors, int storage, bool align) {
  std::vector<Planned> all(LengthOf(tensors));
  uint64_t size = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    TensorWriter& writer = all[i].writer;
    if (!all[i].Plan(HandleOf(At(tensors, i)), storage)) return kNoHandle;
    if (align && !Succeeded(writer.Align(size, /*is_delimited=*/true))) return kNoHandle;
    size += VarintSize(writer.size()) + writer.size();
  }
  Output out(ArrayType::kUint8, size);
  for (const Planned& planned : all) {
    out.Varint(planned.writer.size());
    planned.writer.Write(out);
  }
  return Finish(out);
}

Js<"{ offset: number; size: number }"> NextDelimited(Handle bytes, double size, double offset) {
  Reader reader(bytes, std::min(Size(size), Size(offset) + kMaxVarint32Bytes));
  Range message;
  Succeeded(ReadDelimited(reader, {Size(offset), Size(size) - Size(offset)}, &message));
  return Object({{"offset", Number(message.offset)}, {"size", Number(message.size)}});
}

// @typescript
EMSCRIPTEN_BINDINGS(codec) {
  emscripten::function("tray", &TrayAddress);
  emscripten::function("decodePlain", &DecodeTray);
  emscripten::function("encodePlain", &EncodeTray);
  emscripten::function("decode", &Decode);
  emscripten::function("decodeStrings", &DecodePacked);
  emscripten::function("encode", &Encode);
  emscripten::function("encodeStrings", &EncodePacked);
  emscripten::function("encodedLength", &EncodedLength);
  emscripten::function("encodeDelimited", &EncodeDelimited);
  emscripten::function("nextDelimited", &NextDelimited);
}

}  // namespace
}  // namespace tensorproto
