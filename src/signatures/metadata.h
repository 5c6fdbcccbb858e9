// GetModelMetadataRequest and GetModelMetadataResponse.
#pragma once

#include <string>
#include <vector>

#include "signatures/entries.h"

namespace tensorproto {

// Where the parts of a SignatureDef lie.
struct SignatureOutline {
  std::string name;
  std::string method_name;
  NamedRanges inputs;    // Of TensorInfo.
  NamedRanges outputs;   // Of TensorInfo.
  NamedRanges defaults;  // Of TensorProto.
};

struct MetadataOutline {
  ModelSpec spec;
  std::vector<SignatureOutline> signatures;
};

Status OutlineSignature(Reader& reader, Range message, SignatureOutline* signature);
Status OutlineMetadata(Reader& reader, Range message, MetadataOutline* outline);
Status ReadMetadataRequest(Reader& reader, Range message, ModelSpec* spec);

// A map entry whose value is serialized already.
struct NamedBytes {
  std::string name;
  std::string value;
};

std::string EncodeSignature(const std::vector<NamedBytes>& inputs,
                            const std::vector<NamedBytes>& outputs, const std::string& method_name,
                            const std::vector<NamedBytes>& defaults);
std::string EncodeMetadata(const ModelSpec& spec, const std::vector<NamedBytes>& signatures);
// Asks for the signatures.
std::string EncodeMetadataRequest(const ModelSpec& spec);

}  // namespace tensorproto
