#include "serving/metadata.h"

namespace tensorproto {
namespace {

constexpr const char* kRequest = "GetModelMetadataRequest";
constexpr const char* kResponse = "GetModelMetadataResponse";
constexpr std::string_view kSignaturesKey = "signature_def";
constexpr std::string_view kSignaturesType = "/tensorflow.serving.SignatureDefMap";

// Finds the SignatureDefMap in a google.protobuf.Any.
Status Unpack(Reader& reader, Range any, Range* value) {
  Range type_url;
  Fields field(reader, any);
  while (field.Next()) {
    if (field.Is(1)) type_url = field.payload();
    if (field.Is(2)) *value = field.payload();
  }
  TP_TRY(field.Finish());
  TP_TRY(CheckUtf8(reader, type_url, "a type URL"));
  const std::string type = reader.ReadString(type_url);
  if (type.ends_with(kSignaturesType)) return {};
  return FailAt(Code::kWrongFormat, any.offset, "expected a SignatureDefMap, found the type {}",
                {Quote(type)});
}

Status OutlineSignatures(Reader& reader, Range map, std::vector<SignatureOutline>* signatures) {
  NamedRanges ranges;
  Fields field(reader, map);
  while (field.Next()) {
    if (field.Is(1)) TP_TRY(ranges.Add(reader, field.Nested()));
  }
  TP_TRY(field.Finish());
  size_t names = 0;
  for (const auto& [name, range] : ranges.list()) {
    SignatureOutline& signature = signatures->emplace_back();
    signature.name = name;
    TP_TRY(InEntry("signature", name, OutlineSignature(reader, range, &signature)));
    names += signature.inputs.list().size() + signature.outputs.list().size() +
             signature.defaults.list().size();
    TP_TRY(CheckNameCount(names, range.offset));
  }
  return {};
}

std::string MapField(uint32_t number, const std::vector<NamedBytes>& entries) {
  std::string bytes;
  for (const auto& [name, value] : entries)
    bytes += DelimitedField(number, DelimitedField(1, name) + DelimitedField(2, value));
  return bytes;
}

}  // namespace

Status OutlineSignature(Reader& reader, Range message, SignatureOutline* signature) {
  Fields field(reader, message);
  while (field.Next()) {
    if (field.Is(1)) TP_TRY(signature->inputs.Add(reader, field.Nested()));
    if (field.Is(2)) TP_TRY(signature->outputs.Add(reader, field.Nested()));
    if (field.Is(4)) TP_TRY(signature->defaults.Add(reader, field.Nested()));
    if (field.Is(3)) {
      TP_TRY(CheckUtf8(reader, field.payload(), "a method's name"));
      signature->method_name = reader.ReadString(field.payload());
    }
  }
  return field.Finish();
}

Status OutlineMetadata(Reader& reader, Range message, MetadataOutline* outline) {
  TP_TRY(CheckNotFramed(reader, message, kResponse));
  NamedRanges metadata;
  Fields field(reader, message);
  while (field.Next()) {
    TP_TRY(CheckDelimited(field, 2, kResponse));
    if (field.Is(1)) TP_TRY(ReadModelSpec(reader, field, kResponse, &outline->spec));
    if (field.Is(2)) TP_TRY(metadata.Add(reader, field.Nested()));
  }
  TP_TRY(field.Finish());
  for (const auto& [name, any] : metadata.list()) {
    if (name != kSignaturesKey) continue;
    Range map;
    TP_TRY(Unpack(reader, any, &map));
    return OutlineSignatures(reader, map, &outline->signatures);
  }
  return Fail(Code::kWrongFormat, "expected a {} with the key \"{}\", found no such key",
              {kResponse, kSignaturesKey});
}

Status ReadMetadataRequest(Reader& reader, Range message, ModelSpec* spec) {
  TP_TRY(CheckNotFramed(reader, message, kRequest));
  Fields field(reader, message);
  while (field.Next()) {
    TP_TRY(CheckDelimited(field, 2, kRequest));
    if (field.Is(1)) TP_TRY(ReadModelSpec(reader, field, kRequest, spec));
  }
  return field.Finish();
}

std::string EncodeSignature(const std::vector<NamedBytes>& inputs,
                            const std::vector<NamedBytes>& outputs, const std::string& method_name,
                            const std::vector<NamedBytes>& defaults) {
  return MapField(1, inputs) + MapField(2, outputs) +
         (method_name.empty() ? "" : DelimitedField(3, method_name)) + MapField(4, defaults);
}

std::string EncodeMetadata(const ModelSpec& spec, const std::vector<NamedBytes>& signatures) {
  const std::string any = DelimitedField(1, Format("type.googleapis.com{}", {kSignaturesType})) +
                          DelimitedField(2, MapField(1, signatures));
  return DelimitedField(1, EncodeModelSpec(spec)) +
         MapField(2, {{std::string(kSignaturesKey), any}});
}

std::string EncodeMetadataRequest(const ModelSpec& spec) {
  return DelimitedField(1, EncodeModelSpec(spec)) + DelimitedField(2, kSignaturesKey);
}

}  // namespace tensorproto
