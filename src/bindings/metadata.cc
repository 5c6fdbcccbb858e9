// What js/serving/metadata.ts calls. A map crosses as a list of { name, value }.
// @import { Entries } from "js/signatures/stored.ts"
// @import { MetadataOutline, SignatureParts } from "js/serving/metadata.ts"
// @import { ModelSpec } from "js/signatures/types.ts"
#include "signatures/metadata.h"

#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/serving_parts.h"

namespace tensorproto {
namespace {

std::vector<NamedBytes> BytesFromJs(JsValue entries) {
  std::vector<NamedBytes> list(LengthOf(entries));
  for (size_t i = 0; i < list.size(); ++i)
    list[i] = {TextOf(Get(At(entries, i), "name")), BytesOf(Get(At(entries, i), "value"))};
  return list;
}

Js<"MetadataOutline"> OutlineResponse(Js<"Uint8Array"> bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  MetadataOutline outline;
  if (!Succeeded(OutlineMetadata(reader, {0, reader.size()}, &outline))) return {};
  const JsValue signatures = JsValue::array();
  for (const SignatureOutline& signature : outline.signatures)
    Push(signatures, SignatureToJs(signature));
  return Object({{"spec", ModelSpecToJs(outline.spec)}, {"signatures", signatures}});
}

Js<"Uint8Array<ArrayBuffer>"> EncodeMetadataResponse(Js<"ModelSpec"> spec,
                                                     Js<"Entries<SignatureParts>"> entries) {
  std::vector<NamedBytes> signatures(LengthOf(entries));
  for (size_t i = 0; i < signatures.size(); ++i) {
    const JsValue parts = Get(At(entries, i), "value");
    signatures[i] = {
        TextOf(Get(At(entries, i), "name")),
        EncodeSignature(BytesFromJs(Get(parts, "inputs")), BytesFromJs(Get(parts, "outputs")),
                        TextOf(Get(parts, "methodName")), BytesFromJs(Get(parts, "defaults")))};
  }
  return Bytes(EncodeMetadata(ModelSpecFromJs(spec), signatures));
}

Js<"ModelSpec"> DecodeRequestForMetadata(Js<"Uint8Array"> bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  ModelSpec spec;
  return Succeeded(ReadMetadataRequest(reader, {0, reader.size()}, &spec)) ? ModelSpecToJs(spec)
                                                                           : JsValue();
}

Js<"Uint8Array<ArrayBuffer>"> EncodeRequestForMetadata(Js<"ModelSpec"> spec) {
  return Bytes(EncodeMetadataRequest(ModelSpecFromJs(spec)));
}

// @typescript
EMSCRIPTEN_BINDINGS(metadata) {
  emscripten::function("outline", &OutlineResponse);
  emscripten::function("encodeMetadata", &EncodeMetadataResponse);
  emscripten::function("decodeMetadataRequest", &DecodeRequestForMetadata);
  emscripten::function("encodeMetadataRequest", &EncodeRequestForMetadata);
}

}  // namespace
}  // namespace tensorproto
