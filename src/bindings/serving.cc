// What js/serving/ calls. A map crosses as a list of { name, value }.
// @import { Checked } from "js/base/check.ts"
// @import { Entries, MetadataParts, PredictParts, SignatureParts } from "js/serving/module.ts"
// @import { WireSpec } from "js/signatures/stored.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/serving_parts.h"
#include "formats/serving/predict.h"
#include "signatures/metadata.h"

namespace tensorproto {
namespace {

ModelSpec SpecFromJs(const val& value) {
  ModelSpec spec{.name = TextOf(Get(value, "model")),
                 .signature_name = TextOf(Get(value, "signature"))};
  if (const val version = Get(value, "version"); !version.isUndefined())
    spec.version = version.as<int64_t>();
  if (const val label = Get(value, "versionLabel"); !label.isUndefined())
    spec.version_label = TextOf(label);
  return spec;
}

std::vector<NamedBytes> BytesFromJs(const val& entries) {
  std::vector<NamedBytes> list(LengthOf(entries));
  for (size_t i = 0; i < list.size(); ++i) {
    const val bytes = Get(At(entries, i), "value");
    Reader reader(HandleOf(bytes), LengthOf(bytes));
    list[i] = {TextOf(Get(At(entries, i), "name")), reader.ReadString({0, reader.size()})};
  }
  return list;
}

Js<"PredictParts"> DecodePredictMessage(Handle bytes, double size, bool is_request, bool copy,
                                        bool strict, double max_bytes) {
  const auto direction = is_request ? Direction::kRequest : Direction::kResponse;
  Reader reader(bytes, Size(size));
  PredictOutline outline;
  Budget budget(Size(max_bytes));
  std::vector<NamedTensor> tensors;
  if (!Succeeded(OutlinePredict(reader, {0, reader.size()}, direction, &outline)) ||
      !Succeeded(DecodeTensors(reader, outline.tensors, TensorNoun(direction),
                               {.copy = copy, .strict = strict, .max_bytes = Size(max_bytes)},
                               budget, &tensors))) {
    return {};
  }
  const val filter = val::array();
  for (const std::string& name : outline.output_filter) Push(filter, Text(name));
  return Object({{"spec", ModelSpecToJs(outline.spec)},
                 {"tensors", NamedTensorsToJs(tensors)},
                 {"outputFilter", filter}});
}

Js<"Uint8Array<ArrayBuffer>"> EncodePredictMessage(bool is_request, Js<"WireSpec"> spec,
                                                   Js<"Entries<Checked>"> tensors,
                                                   Js<"string[]"> filter, int storage) {
  const auto direction = is_request ? Direction::kRequest : Direction::kResponse;
  PredictMessage message{SpecFromJs(spec)};
  if (!Succeeded(NamedTensorsFromJs(tensors, TensorNoun(direction), &message.tensors))) return {};
  for (size_t i = 0; i < LengthOf(filter); ++i)
    message.output_filter.push_back(TextOf(At(filter, i)));
  Handle bytes = kNoHandle;
  return Succeeded(EncodePredict(message, direction, static_cast<Storage>(storage), &bytes))
             ? ValueOf(bytes)
             : val();
}

Js<"MetadataParts"> DecodeMetadataResponse(Handle bytes, double size, bool copy, bool strict,
                                           double max_bytes) {
  Reader reader(bytes, Size(size));
  MetadataOutline outline;
  if (!Succeeded(OutlineMetadata(reader, {0, reader.size()}, &outline))) return {};
  Budget budget(Size(max_bytes));
  const val signatures = val::array();
  for (const SignatureOutline& signature : outline.signatures) {
    std::vector<NamedTensor> defaults;
    if (!Succeeded(DecodeTensors(reader, signature.defaults, "default",
                                 {.copy = copy, .strict = strict, .max_bytes = Size(max_bytes)},
                                 budget, &defaults))) {
      return {};
    }
    Push(signatures,
         Object({{"outline", SignatureToJs(signature)}, {"defaults", NamedTensorsToJs(defaults)}}));
  }
  return Object({{"spec", ModelSpecToJs(outline.spec)}, {"signatures", signatures}});
}

Js<"Uint8Array<ArrayBuffer>"> EncodeMetadataResponse(Js<"WireSpec"> spec,
                                                     Js<"Entries<SignatureParts>"> entries) {
  std::vector<NamedBytes> signatures(LengthOf(entries));
  for (size_t i = 0; i < signatures.size(); ++i) {
    const val parts = Get(At(entries, i), "value");
    signatures[i] = {
        TextOf(Get(At(entries, i), "name")),
        EncodeSignature(BytesFromJs(Get(parts, "inputs")), BytesFromJs(Get(parts, "outputs")),
                        TextOf(Get(parts, "methodName")), BytesFromJs(Get(parts, "defaults")))};
  }
  return Bytes(EncodeMetadata(SpecFromJs(spec), signatures));
}

Js<"WireSpec"> DecodeRequestForMetadata(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  ModelSpec spec;
  return Succeeded(ReadMetadataRequest(reader, {0, reader.size()}, &spec)) ? ModelSpecToJs(spec)
                                                                           : val();
}

Js<"Uint8Array<ArrayBuffer>"> EncodeRequestForMetadata(Js<"WireSpec"> spec) {
  return Bytes(EncodeMetadataRequest(SpecFromJs(spec)));
}

// @typescript
EMSCRIPTEN_BINDINGS(serving) {
  emscripten::function("decodePredict", &DecodePredictMessage);
  emscripten::function("encodePredict", &EncodePredictMessage);
  emscripten::function("decodeMetadata", &DecodeMetadataResponse);
  emscripten::function("encodeMetadata", &EncodeMetadataResponse);
  emscripten::function("decodeMetadataRequest", &DecodeRequestForMetadata);
  emscripten::function("encodeMetadataRequest", &EncodeRequestForMetadata);
}

}  // namespace
}  // namespace tensorproto
