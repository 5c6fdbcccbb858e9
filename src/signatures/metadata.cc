#include "signatures/metadata.h"

#include "core/wire/map_entry.h"
#include "tensorflow/serving/get_model_metadata.pb.h"

namespace tensorproto {
namespace {

using Request = tensorflow::serving::GetModelMetadataRequest;
using Response = tensorflow::serving::GetModelMetadataResponse;
using Any = Response::Packed;
using Signature = tensorflow::SignatureDef;
using SignatureMap = tensorflow::serving::SignatureDefMap;

constexpr const char* kRequest = "GetModelMetadataRequest";
constexpr const char* kResponse = "GetModelMetadataResponse";
constexpr std::string_view kSignaturesKey = "signature_def";
constexpr std::string_view kSignaturesType = "/tensorflow.serving.SignatureDefMap";

// Finds the SignatureDefMap in a google.protobuf.Any.
Status Unpack(Reader& reader, Range any, Range* value) {
  Range type_url;
  Fields field(reader, any);
  while (field.Next()) {
    if (field.Is(Any::kTypeUrlFieldNumber)) type_url = field.payload();
    if (field.Is(Any::kValueFieldNumber)) *value = field.payload();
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
    if (field.Is(SignatureMap::kSignatureDefFieldNumber))
      TP_TRY(ranges.Add(reader, field.Nested()));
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
    bytes +=
        DelimitedField(number, DelimitedField(kMapKey, name) + DelimitedField(kMapValue, value));
  return bytes;
}

}  // namespace

Status OutlineSignature(Reader& reader, Range message, SignatureOutline* signature) {
  Fields field(reader, message);
  while (field.Next()) {
    if (field.Is(Signature::kInputsFieldNumber))
      TP_TRY(signature->inputs.Add(reader, field.Nested()));
    if (field.Is(Signature::kOutputsFieldNumber))
      TP_TRY(signature->outputs.Add(reader, field.Nested()));
    if (field.Is(Signature::kDefaultsFieldNumber))
      TP_TRY(signature->defaults.Add(reader, field.Nested()));
    if (field.Is(Signature::kMethodNameFieldNumber)) {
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
    TP_TRY(CheckDelimited(field, Response::kMetadataFieldNumber, kResponse));
    if (field.Is(Response::kModelSpecFieldNumber))
      TP_TRY(ReadModelSpec(reader, field, kResponse, &outline->spec));
    if (field.Is(Response::kMetadataFieldNumber)) TP_TRY(metadata.Add(reader, field.Nested()));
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
    TP_TRY(CheckDelimited(field, Request::kMetadataFieldFieldNumber, kRequest));
    if (field.Is(Request::kModelSpecFieldNumber))
      TP_TRY(ReadModelSpec(reader, field, kRequest, spec));
  }
  return field.Finish();
}

std::string EncodeSignature(const std::vector<NamedBytes>& inputs,
                            const std::vector<NamedBytes>& outputs, const std::string& method_name,
                            const std::vector<NamedBytes>& defaults) {
  return MapField(Signature::kInputsFieldNumber, inputs) +
         MapField(Signature::kOutputsFieldNumber, outputs) +
         (method_name.empty() ? ""
                              : DelimitedField(Signature::kMethodNameFieldNumber, method_name)) +
         MapField(Signature::kDefaultsFieldNumber, defaults);
}

std::string EncodeMetadata(const ModelSpec& spec, const std::vector<NamedBytes>& signatures) {
  const std::string any =
      DelimitedField(Any::kTypeUrlFieldNumber, Format("type.googleapis.com{}", {kSignaturesType})) +
      DelimitedField(Any::kValueFieldNumber,
                     MapField(SignatureMap::kSignatureDefFieldNumber, signatures));
  return DelimitedField(Response::kModelSpecFieldNumber, EncodeModelSpec(spec)) +
         MapField(Response::kMetadataFieldNumber, {{std::string(kSignaturesKey), any}});
}

std::string EncodeMetadataRequest(const ModelSpec& spec) {
  return DelimitedField(Request::kModelSpecFieldNumber, EncodeModelSpec(spec)) +
         DelimitedField(Request::kMetadataFieldFieldNumber, kSignaturesKey);
}

}  // namespace tensorproto
