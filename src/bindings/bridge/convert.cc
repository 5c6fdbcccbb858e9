#include "bindings/bridge/convert.h"

#include <array>

#include "bindings/bridge/host.h"
#include "core/wire/named_ranges.h"

namespace tensorproto {
namespace {

constexpr std::array kCodeNames = {
#define TP_ERROR_CODE(constant, name) name,
#include "core/base/error_codes.def"
#undef TP_ERROR_CODE
};

JsValue Offset(uint64_t offset) { return offset == kNoOffset ? JsValue() : Number(offset); }

JsValue ResourceToJs(const Resource& resource) {
  const JsValue parts = JsValue::array();
  for (const Resource::Part& part : resource.parts) {
    Push(parts,
         Object({{"dtype", DTypeToJs(part.dtype)}, {"shape", PartialShapeToJs(part.shape)}}));
  }
  return Object({{"device", Text(resource.device)},
                 {"container", Text(resource.container)},
                 {"name", Text(resource.name)},
                 {"hashCode", UnsignedBigInt(resource.hash_code)},
                 {"maybeTypeName", Text(resource.maybe_type_name)},
                 {"dtypesAndShapes", parts}});
}

void ResourceFromJs(JsValue value, Resource* resource) {
  resource->device = TextOf(Get(value, "device"));
  resource->container = TextOf(Get(value, "container"));
  resource->name = TextOf(Get(value, "name"));
  resource->hash_code = BitsOf(Get(value, "hashCode"));
  resource->maybe_type_name = TextOf(Get(value, "maybeTypeName"));
  const JsValue parts = Get(value, "dtypesAndShapes");
  resource->parts = std::vector<Resource::Part>(LengthOf(parts));
  for (size_t i = 0; i < resource->parts.size(); ++i) {
    Resource::Part& part = resource->parts[i];
    part.dtype = static_cast<int32_t>(IntegerOf(Get(At(parts, i), "dtype")));
    part.shape = PartialShapeFromJs(Get(At(parts, i), "shape"));
  }
}

Handle MakeTensor(const Tensor& tensor);

[[gnu::noinline]] Handle ObjectsToJs(const Tensor& tensor) {
  const JsValue objects = JsValue::array();
  for (const Resource& resource : tensor.resources) Push(objects, ResourceToJs(resource));
  for (const Variant& variant : tensor.variants) {
    const JsValue tensors = JsValue::array();
    for (const Tensor& nested : variant.tensors) Push(tensors, ValueOf(MakeTensor(nested)));
    Push(objects, Object({{"typeName", Text(variant.type_name)},
                          {"metadata", ValueOf(variant.metadata)},
                          {"tensors", tensors}}));
  }
  return HandleOf(objects);
}

Handle MakeTensorWith(Handle data, const Tensor& tensor) {
  std::array<double, kMaxRank> shape;
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis)
    shape[axis] = static_cast<double>(tensor.shape[axis]);
  return host::MakeTensor(tensor.dtype->number, shape.data(), tensor.shape.size(), data,
                          tensor.count);
}

Handle MakeTensor(const Tensor& tensor) {
  return MakeTensorWith(tensor.dtype->kind >= Kind::kResource ? ObjectsToJs(tensor) : tensor.data,
                        tensor);
}

Status VariantFromJs(JsValue object, Variant* variant) {
  variant->type_name = TextOf(Get(object, "typeName"));
  variant->metadata = HandleOf(Get(object, "metadata"));
  variant->metadata_size = LengthOf(Get(object, "metadata"));
  const JsValue tensors = Get(object, "tensors");
  variant->tensors = std::vector<Tensor>(LengthOf(tensors));
  for (size_t i = 0; i < variant->tensors.size(); ++i) {
    TP_TRY(TensorFromJs(HandleOf(At(tensors, i)), &variant->tensors[i]));
  }
  return {};
}

// Each vector is made at its full size, since the code that grows one would add to every module.
[[gnu::noinline]] Status ObjectsFromJs(Tensor* tensor) {
  const JsValue objects = ValueOf(tensor->data);
  size_t stored = 0;  // The empty elements at the end are left out.
  while (!At(objects, stored).isUndefined()) ++stored;
  if (tensor->dtype->kind == Kind::kResource) {
    tensor->resources = std::vector<Resource>(stored);
    for (size_t i = 0; i < stored; ++i) ResourceFromJs(At(objects, i), &tensor->resources[i]);
  } else {
    tensor->variants = std::vector<Variant>(stored);
    for (size_t i = 0; i < stored; ++i) TP_TRY(VariantFromJs(At(objects, i), &tensor->variants[i]));
  }
  return {};
}

[[gnu::noinline]] void Report(const Error& error) { host::Fail(HandleOf(ErrorToJs(error))); }

}  // namespace

JsValue ErrorToJs(const Error& error) {
  return Object({{"code", Text(kCodeNames[static_cast<size_t>(error.code)])},
                 {"message", Text(error.message)},
                 {"offset", Offset(error.offset)}});
}

bool Succeeded(const Status& status) {
  if (!status.ok()) Report(status.error());
  return status.ok();
}

std::string BytesOf(JsValue array) {
  if (array.isUndefined()) return {};
  Reader reader(HandleOf(array), LengthOf(array));
  return reader.ReadString({0, reader.size()});
}

JsValue ShapeToJs(const Shape& shape) {
  std::vector<JsValue> sizes(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis)
    sizes[axis] = shape[axis] == kUnknownSize ? JsValue::null() : Number(shape[axis]);
  return List(sizes);
}

Shape ShapeFromJs(JsValue shape) {
  Shape sizes(LengthOf(shape));
  for (size_t axis = 0; axis < sizes.size(); ++axis) sizes[axis] = IntegerOf(At(shape, axis));
  return sizes;
}

JsValue PartialShapeToJs(const PartialShape& shape) {
  return shape ? ShapeToJs(*shape) : JsValue::null();
}

PartialShape PartialShapeFromJs(JsValue shape) {
  return shape.isNull() ? PartialShape() : ShapeFromJs(shape);
}

JsValue DTypeToJs(int32_t number) {
  if (number == 0) return JsValue::null();
  if (const DType* dtype = FindDType(number)) return Word(Literal::FromTable(dtype->name));
  const std::string name = DTypeName(number);
  return name.empty() ? Number(number) : Text(name);
}

JsValue SliceToJs(const Slice& slice) {
  JsValue array = JsValue::array();
  for (const Extent& extent : slice) {
    Push(array, Object({{"start", Number(extent.start)},
                        {"length", extent.is_whole() ? JsValue::null() : Number(extent.length)}}));
  }
  return array;
}

Status SliceFromJs(JsValue value, Slice* slice) {
  if (value.isString()) {
    const std::string text = TextOf(value);
    return IsNumpySlice(text) ? ParseNumpySlice(text, slice) : ParseSlice(text, slice);
  }
  return SliceFromNumbers(ShapeFromJs(value), slice);
}

Status ResolveSliceFromJs(JsValue value, const Shape& shape, ResolvedSlice* resolved) {
  if (!value.isString()) {
    TP_TRY(SliceFromNumbers(ShapeFromJs(value), &resolved->box));
  } else if (const std::string text = TextOf(value); IsNumpySlice(text)) {
    return ResolveNumpySlice(text, shape, resolved);
  } else {
    TP_TRY(ParseSlice(text, &resolved->box));
  }
  return SliceShape(resolved->box, shape, &resolved->shape);
}

[[gnu::noinline]] JsValue WarningsToJs(const Warnings& warnings) {
  JsValue array = JsValue::array();
  for (const Warning& warning : warnings.list()) {
    Push(array, Object({{"code", Text(warning.code)},
                        {"message", Text(warning.message)},
                        {"offset", Offset(warning.offset)}}));
  }
  return array;
}

JsValue TensorToJs(const Status& status, const Tensor& tensor, const Warnings& warnings) {
  if (!Succeeded(status)) return {};
  const JsValue value = ValueOf(MakeTensor(tensor));
  if (!warnings.list().empty()) Set(value, "warnings", WarningsToJs(warnings));
  return value;
}

Status PlainTensorFromJs(Handle handle, Tensor* tensor) {
  host::Description description;
  host::Describe(handle, &description);
  tensor->dtype = FindDType(static_cast<int32_t>(description.dtype));
  tensor->data = static_cast<Handle>(description.data);
  tensor->shape = Shape(static_cast<size_t>(description.rank));
  for (size_t axis = 0; axis < tensor->shape.size(); ++axis)
    tensor->shape[axis] = static_cast<int64_t>(description.shape[axis]);
  return CheckLength(*tensor, static_cast<int64_t>(description.length));
}

Status TensorFromJs(Handle handle, Tensor* tensor) {
  TP_TRY(PlainTensorFromJs(handle, tensor));
  return tensor->dtype->kind >= Kind::kResource ? ObjectsFromJs(tensor) : Status();
}

Status NamedTensorsFromJs(JsValue entries, const char* noun, TensorLoader load,
                          std::vector<NamedTensor>* tensors) {
  *tensors = std::vector<NamedTensor>(LengthOf(entries));
  for (size_t i = 0; i < tensors->size(); ++i) {
    auto& [name, tensor] = (*tensors)[i];
    const JsValue entry = At(entries, i);
    name = TextOf(Get(entry, "name"));
    TP_TRY(InEntry(noun, name, load(HandleOf(Get(entry, "value")), &tensor)));
  }
  return {};
}

JsValue PlainTensorToJs(const Status& status, const Tensor& tensor) {
  return Succeeded(status) ? ValueOf(MakeTensorWith(tensor.data, tensor)) : JsValue();
}

bool LoadTensor(JsValue checked, Tensor* tensor) {
  return Succeeded(PlainTensorFromJs(HandleOf(checked), tensor)) &&
         (!tensor->dtype->has_spare_bits() || Succeeded(CheckSpareBits(*tensor)));
}

bool LoadTensors(JsValue list, std::vector<Tensor>* tensors) {
  *tensors = std::vector<Tensor>(LengthOf(list));
  for (size_t i = 0; i < tensors->size(); ++i) {
    if (!LoadTensor(At(list, i), &(*tensors)[i])) return false;
  }
  return true;
}

}  // namespace tensorproto
