// What js/serving/ calls. A map crosses as a list of { name, value }.
#include <emscripten/bind.h>

#include "bindings/convert.h"
#include "serving/metadata.h"
#include "serving/predict.h"

namespace tensorproto {
namespace {

val SpecToJs(const ModelSpec& spec) {
  return Object(
      {{"model", Text(spec.name())},
       {"version", spec.has_version() ? val(spec.version().value()) : val()},
       {"versionLabel", spec.has_version_label() ? Text(spec.version_label()) : val()},
       {"signature", spec.signature_name().empty() ? val() : Text(spec.signature_name())}});
}

ModelSpec SpecFromJs(const val& value) {
  ModelSpec spec;
  spec.set_name(TextOf(Get(value, "model")));
  spec.set_signature_name(TextOf(Get(value, "signature")));
  if (const val version = Get(value, "version"); !version.isUndefined())
    spec.mutable_version()->set_value(version.as<int64_t>());
  if (const val label = Get(value, "versionLabel"); !label.isUndefined())
    spec.set_version_label(TextOf(label));
  return spec;
}

val Entry(const std::string& name, const val& value) {
  return Object({{"name", Text(name)}, {"value", value}});
}

val RangesToJs(const NamedRanges& ranges) {
  val entries = val::array();
  for (const auto& [name, range] : ranges.list())
    Push(entries,
         Entry(name, Object({{"start", Number(range.offset)}, {"end", Number(range.end())}})));
  return entries;
}

val TensorsToJs(const std::vector<NamedTensor>& tensors) {
  val entries = val::array();
  for (const auto& [name, tensor, warnings] : tensors)
    Push(entries, Entry(name, ValueOf(TensorToJs({}, tensor, warnings))));
  return entries;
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

val DecodePredictMessage(Handle bytes, double size, int direction_index, bool copy, bool strict,
                         double max_bytes) {
  const auto direction = static_cast<Direction>(direction_index);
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
  return Object({{"spec", SpecToJs(outline.spec)},
                 {"tensors", TensorsToJs(tensors)},
                 {"outputFilter", filter}});
}

val EncodePredictMessage(int direction_index, val spec, val tensors, val filter, int storage) {
  const auto direction = static_cast<Direction>(direction_index);
  PredictMessage message{SpecFromJs(spec), std::vector<NamedTensor>(LengthOf(tensors))};
  for (size_t i = 0; i < message.tensors.size(); ++i) {
    NamedTensor& named = message.tensors[i];
    named.name = TextOf(Get(At(tensors, i), "name"));
    const Handle tensor = HandleOf(Get(At(tensors, i), "value"));
    if (!Succeeded(InEntry(TensorNoun(direction), named.name, TensorFromJs(tensor, &named.tensor))))
      return {};
  }
  for (size_t i = 0; i < LengthOf(filter); ++i)
    message.output_filter.push_back(TextOf(At(filter, i)));
  Handle bytes = kNoHandle;
  return Succeeded(EncodePredict(message, direction, static_cast<Storage>(storage), &bytes))
             ? ValueOf(bytes)
             : val();
}

val DecodeMetadataResponse(Handle bytes, double size, bool copy, bool strict, double max_bytes) {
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
    Push(signatures, Entry(signature.name, Object({{"methodName", Text(signature.method_name)},
                                                   {"inputs", RangesToJs(signature.inputs)},
                                                   {"outputs", RangesToJs(signature.outputs)},
                                                   {"defaults", TensorsToJs(defaults)}})));
  }
  return Object({{"spec", SpecToJs(outline.spec)}, {"signatures", signatures}});
}

val EncodeMetadataResponse(val spec, val entries) {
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

val DecodeRequestForMetadata(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  ModelSpec spec;
  return Succeeded(ReadMetadataRequest(reader, {0, reader.size()}, &spec)) ? SpecToJs(spec) : val();
}

val EncodeRequestForMetadata(val spec) { return Bytes(EncodeMetadataRequest(SpecFromJs(spec))); }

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
