// What js/core/codec.ts calls.
// @import { Checked } from "js/base/check.ts"
// @import { PackedStrings, Tensor } from "js/base/types.ts"
// @import { DecodeSettings } from "js/core/codec.ts"
#include <emscripten/bind.h>

#include <array>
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

// `settings` is undefined for the defaults, which then need no reading.
Status DecodeWith(JsValue settings, JsValue bytes, Range message, DecodeOptions options,
                  Tensor* tensor, Warnings& warnings) {
  Slice slice;
  std::string text;
  if (!settings.isUndefined()) {
    options.dtype = FindDType(IntegerOf(Get(settings, "dtype")));
    options.copy = Get(settings, "copy").isTrue();
    options.strict = Get(settings, "strict").isTrue();
    options.max_bytes = IntegerOf(Get(settings, "maxBytes"));
    if (const JsValue into = Get(settings, "into"); !into.isUndefined()) {
      const auto array = static_cast<Handle>(IntegerOf(Get(into, "array")));
      options.into = {array, static_cast<ArrayType>(IntegerOf(Get(into, "type"))),
                      LengthOf(ValueOf(array))};
    }
    const JsValue given = Get(settings, "slice");
    if (given.isString()) text = TextOf(given);
    if (IsNumpySlice(text)) {
      options.numpy_slice = text;
    } else if (!given.isUndefined()) {
      TP_TRY(given.isString() ? ParseSlice(text, &slice)
                              : SliceFromNumbers(ShapeFromJs(given), &slice));
      options.slice = &slice;
    }
  }
  Reader reader(HandleOf(bytes), message.end());
  return DecodeTensor(reader, message, options, tensor, warnings);
}

Js<"Tensor"> Decode(Js<"Uint8Array"> bytes, double offset, double size,
                    Js<"DecodeSettings | undefined"> settings) {
  Tensor tensor;
  Warnings warnings;
  const Status status =
      DecodeWith(settings, bytes, {Size(offset), Size(size)}, {}, &tensor, warnings);
  return TensorToJs(status, tensor, warnings);
}

Js<"PackedStrings"> DecodePacked(Js<"Uint8Array"> bytes, double size,
                                 Js<"DecodeSettings"> settings) {
  PackedStrings strings;
  Tensor tensor;
  Warnings warnings;
  if (!Succeeded(
          DecodeWith(settings, bytes, {0, Size(size)}, {.packed = &strings}, &tensor, warnings)))
    return {};
  return Object({{"shape", ShapeToJs(tensor.shape)},
                 {"bytes", ValueOf(strings.bytes)},
                 {"offsets", ValueOf(strings.offsets)},
                 {"warnings", warnings.list().empty() ? JsValue() : WarningsToJs(warnings)}});
}

Js<"Uint8Array<ArrayBuffer>"> EncodePacked(Js<"number[]"> shape, Handle bytes, double size,
                                           Handle offsets, double count) {
  Handle proto = kNoHandle;
  Succeeded(
      EncodePackedStrings(ShapeFromJs(shape), {bytes, Size(size), offsets, Size(count)}, &proto));
  return ValueOf(proto);
}

// A tensor and its writer, which points at it.
struct Planned {
  Tensor tensor;
  TensorWriter writer;

  bool Plan(JsValue value, int storage) {
    return Succeeded(TensorFromJs(HandleOf(value), &tensor)) &&
           Succeeded(writer.Plan(tensor, static_cast<Storage>(storage)));
  }
  bool PlanAlone(JsValue value, int storage, bool align) {
    return Plan(value, storage) && (!align || Succeeded(writer.Align(0, /*is_delimited=*/false)));
  }
};

JsValue Finish(Output& out) {
  Handle bytes = kNoHandle;
  Succeeded(out.Finish(&bytes));
  return ValueOf(bytes);
}

Js<"Uint8Array<ArrayBuffer>"> Encode(Js<"Checked"> tensor, int storage, bool align) {
  Planned planned;
  if (!planned.PlanAlone(tensor, storage, align)) return {};
  Output out(ArrayType::kUint8, planned.writer.size());
  planned.writer.Write(out);
  return Finish(out);
}

double EncodedLength(Js<"Checked"> tensor, int storage, bool align) {
  Planned planned;
  planned.PlanAlone(tensor, storage, align);
  return static_cast<double>(planned.writer.size());
}

Js<"Uint8Array<ArrayBuffer>"> EncodeDelimited(Js<"Checked[]"> tensors, int storage, bool align) {
  std::vector<Planned> all(LengthOf(tensors));
  uint64_t size = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    TensorWriter& writer = all[i].writer;
    if (!all[i].Plan(At(tensors, i), storage)) return {};
    if (align && !Succeeded(writer.Align(size, /*is_delimited=*/true))) return {};
    size += VarintSize(writer.size()) + writer.size();
  }
  Output out(ArrayType::kUint8, size);
  for (const Planned& planned : all) {
    out.Varint(planned.writer.size());
    planned.writer.Write(out);
  }
  return Finish(out);
}

// Gives the offset and size of each of the next few messages. A fault ends the list, and is
// reported only if it is in the first.
Js<"number[]"> NextDelimited(Js<"Uint8Array"> bytes, double size, double offset) {
  Reader reader(HandleOf(bytes), Size(size));
  std::array<double, 256> numbers;
  size_t count = 0;
  Range message{Size(offset), 0};
  do {
    const uint64_t at = message.end();
    const Status status = ReadDelimited(reader, {at, reader.size() - at}, &message);
    if (count == 0 ? !Succeeded(status) : !status.ok()) break;
    numbers[count++] = static_cast<double>(message.offset);
    numbers[count++] = static_cast<double>(message.size);
  } while (count < numbers.size() && reader.LoadedFrom(message.end()) != 0);
  return NumbersToJs({numbers.data(), count});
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
