#include "reference.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "core/tensor/dtype.h"

namespace tensorproto::fuzz {
namespace {

using tensorflow::TensorProto;
using Elements = std::vector<std::string>;

template <typename Values>
std::string RawBytes(const Values& values) {
  return values.empty() ? ""
                        : std::string(reinterpret_cast<const char*>(values.data()),
                                      values.size() * sizeof values[0]);
}

template <typename Values>
std::string LowBytes(const Values& values, size_t width) {
  std::string bytes;
  for (const auto value : values) bytes.append(reinterpret_cast<const char*>(&value), width);
  return bytes;
}

std::string TypedBytes(const TensorProto& proto, const DType& dtype) {
  switch (dtype.field) {
    case kFloatVal:
      return RawBytes(proto.float_val());
    case kDoubleVal:
      return RawBytes(proto.double_val());
    case kScomplexVal:
      return RawBytes(proto.scomplex_val());
    case kDcomplexVal:
      return RawBytes(proto.dcomplex_val());
    case kIntVal:
      return LowBytes(proto.int_val(), dtype.width());
    case kHalfVal:
      return LowBytes(proto.half_val(), 2);
    case kInt64Val:
      return RawBytes(proto.int64_val());
    case kBoolVal:
      return RawBytes(proto.bool_val());
    case kUint32Val:
      return RawBytes(proto.uint32_val());
    case kUint64Val:
      return RawBytes(proto.uint64_val());
    default:
      return proto.float8_val();
  }
}

template <typename T>
void AddAll(const std::string& element, google::protobuf::RepeatedField<T>* field) {
  for (size_t at = 0; at < element.size(); at += sizeof(T))
    std::memcpy(field->Add(), &element[at], sizeof(T));
}

void AddNumber(const std::string& element, const DType& dtype, TensorProto* out) {
  uint64_t bits = 0;
  std::memcpy(&bits, element.data(), std::min(element.size(), sizeof bits));
  const int spare = 64 - std::min<int>(dtype.bits, 64);
  const auto integer = static_cast<int32_t>(dtype.kind == Kind::kSigned
                                                ? static_cast<int64_t>(bits << spare) >> spare
                                                : static_cast<int64_t>(bits << spare >> spare));
  switch (dtype.field) {
    case kFloatVal:
      return AddAll(element, out->mutable_float_val());
    case kDoubleVal:
      return AddAll(element, out->mutable_double_val());
    case kScomplexVal:
      return AddAll(element, out->mutable_scomplex_val());
    case kDcomplexVal:
      return AddAll(element, out->mutable_dcomplex_val());
    case kIntVal:
      return out->add_int_val(integer);
    case kHalfVal:
      return out->add_half_val(integer);
    case kInt64Val:
      return AddAll(element, out->mutable_int64_val());
    case kBoolVal:
      return out->add_bool_val(bits != 0);
    case kUint32Val:
      return AddAll(element, out->mutable_uint32_val());
    case kUint64Val:
      return AddAll(element, out->mutable_uint64_val());
    default:
      *out->mutable_float8_val() += element;
  }
}

bool ExpandNumbers(const TensorProto& proto, const DType& dtype, size_t count, TensorProto* out) {
  const size_t width = dtype.width();
  const bool in_content = !proto.tensor_content().empty();
  const std::string bytes = in_content ? proto.tensor_content() : TypedBytes(proto, dtype);
  if (in_content && (bytes.size() % width != 0 || bytes.size() / width != count)) return false;
  if (dtype.kind == Kind::kBool &&
      std::ranges::any_of(bytes, [](char byte) { return byte != 0 && byte != 1; }))
    return false;
  std::string element(width, '\0');
  for (size_t i = 0; i < count; ++i) {
    if (i < bytes.size() / width) element = bytes.substr(i * width, width);
    AddNumber(element, dtype, out);
  }
  return true;
}

bool SplitContent(const std::string& content, size_t count, Elements* elements) {
  std::vector<uint32_t> lengths;
  size_t at = 0;
  while (lengths.size() < count) {
    uint32_t length = 0;
    for (int shift = 0;; shift += 7) {
      if (at == content.size() || shift > 28) return false;
      const auto byte = static_cast<uint8_t>(content[at++]);
      length |= (byte & 0x7fU) << shift;
      if (byte < 0x80) break;
    }
    lengths.push_back(length);
  }
  for (const uint32_t length : lengths) {
    if (length > content.size() - at) return false;
    elements->push_back(content.substr(at, length));
    at += length;
  }
  return at == content.size();
}

// Keeps of a shape in a handle only what a caller is given.
bool NormalizeShape(tensorflow::TensorShapeProto* shape) {
  tensorflow::TensorShapeProto kept;
  kept.set_unknown_rank(shape->unknown_rank());
  if (!shape->unknown_rank()) {
    for (const auto& dim : shape->dim()) kept.add_dim()->set_size(dim.size());
  }
  *shape = kept;
  return kept.dim_size() <= 254 &&
         std::ranges::all_of(kept.dim(), [](const auto& dim) { return dim.size() >= -1; });
}

bool AddHandle(const std::string& element, TensorProto* out) {
  tensorflow::ResourceHandleProto stored;
  if (!stored.ParseFromString(element)) return false;
  auto* handle = out->add_resource_handle_val();
  handle->set_device(stored.device());
  handle->set_container(stored.container());
  handle->set_name(stored.name());
  handle->set_hash_code(stored.hash_code());
  handle->set_maybe_type_name(stored.maybe_type_name());
  return std::ranges::all_of(stored.dtypes_and_shapes(), [handle](const auto& entry) {
    auto* kept = handle->add_dtypes_and_shapes();
    kept->set_dtype(entry.dtype());
    *kept->mutable_shape() = entry.shape();
    return NormalizeShape(kept->mutable_shape());
  });
}

bool AddVariant(const std::string& element, TensorProto* out) {
  tensorflow::VariantTensorDataProto stored;
  if (!stored.ParseFromString(element)) return false;
  auto* variant = out->add_variant_val();
  variant->set_type_name(stored.type_name());
  variant->set_metadata(stored.metadata());
  for (const TensorProto& nested : stored.tensors()) {
    if (const auto expanded = Expand(nested)) *variant->add_tensors() = *expanded;
  }
  return true;
}

bool ExpandObjects(const TensorProto& proto, Kind kind, size_t count, TensorProto* out) {
  Elements elements;
  if (!proto.tensor_content().empty()) {
    if (!SplitContent(proto.tensor_content(), count, &elements)) return false;
  } else if (kind == Kind::kString) {
    elements.assign(proto.string_val().begin(), proto.string_val().end());
  } else if (kind == Kind::kResource) {
    for (const auto& handle : proto.resource_handle_val())
      elements.push_back(handle.SerializeAsString());
  } else {
    for (const auto& variant : proto.variant_val()) elements.push_back(variant.SerializeAsString());
  }
  const std::string padding = kind == Kind::kString && !elements.empty() ? elements.back() : "";
  elements.resize(count, padding);
  return std::ranges::all_of(elements, [&](const std::string& element) {
    if (kind == Kind::kString) out->add_string_val(element);
    return kind == Kind::kString ||
           (kind == Kind::kResource ? AddHandle(element, out) : AddVariant(element, out));
  });
}

}  // namespace

std::optional<TensorProto> Expand(const TensorProto& proto) {
  const DType* dtype = FindDType(proto.dtype());
  if (dtype == nullptr || proto.tensor_shape().dim_size() > 254) return std::nullopt;
  TensorProto out;
  out.set_dtype(proto.dtype());
  auto* shape = out.mutable_tensor_shape();
  int64_t count = 1;
  for (const auto& dim : proto.tensor_shape().dim()) {
    if (dim.size() < 0 || __builtin_mul_overflow(count, dim.size(), &count)) return std::nullopt;
    shape->add_dim()->set_size(dim.size());
  }
  const bool valid =
      count == 0 || (dtype->is_numeric() ? ExpandNumbers(proto, *dtype, count, &out)
                                         : ExpandObjects(proto, dtype->kind, count, &out));
  return valid ? std::optional(out) : std::nullopt;
}

}  // namespace tensorproto::fuzz
