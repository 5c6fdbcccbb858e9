#include "bindings/bridge/convert.h"

#include <array>

#include "bindings/bridge/host.h"
#include "core/tensor/numpy_slice.h"

namespace tensorproto {
namespace {

constexpr std::array kCodeNames = {
#define TP_ERROR_CODE(constant, name) name,
#include "core/base/error_codes.def"
#undef TP_ERROR_CODE
};

val Host() { return val::module_property("host"); }

// It is valid only until the heap grows.
val View(std::string_view bytes) {
  return val(
      emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data())));
}

val Offset(uint64_t offset) { return offset == kNoOffset ? val::undefined() : Number(offset); }

val ResourceToJs(const Resource& resource) {
  const val parts = val::array();
  for (const Resource::Part& part : resource.parts) {
    Push(parts,
         Object({{"dtype", DTypeToJs(part.dtype)}, {"shape", PartialShapeToJs(part.shape)}}));
  }
  return Object({{"device", Text(resource.device)},
                 {"container", Text(resource.container)},
                 {"name", Text(resource.name)},
                 {"hashCode", val(resource.hash_code)},
                 {"maybeTypeName", Text(resource.maybe_type_name)},
                 {"dtypesAndShapes", parts}});
}

void ResourceFromJs(const val& value, Resource* resource) {
  resource->device = TextOf(Get(value, "device"));
  resource->container = TextOf(Get(value, "container"));
  resource->name = TextOf(Get(value, "name"));
  resource->hash_code = Get(value, "hashCode").as<uint64_t>();
  resource->maybe_type_name = TextOf(Get(value, "maybeTypeName"));
  const val parts = Get(value, "dtypesAndShapes");
  resource->parts = std::vector<Resource::Part>(LengthOf(parts));
  for (size_t i = 0; i < resource->parts.size(); ++i) {
    Resource::Part& part = resource->parts[i];
    part.dtype = static_cast<int32_t>(IntegerOf(Get(At(parts, i), "dtype")));
    part.shape = PartialShapeFromJs(Get(At(parts, i), "shape"));
  }
}

Handle MakeTensor(const Tensor& tensor);

[[gnu::noinline]] Handle ObjectsToJs(const Tensor& tensor) {
  const val objects = val::array();
  for (const Resource& resource : tensor.resources) Push(objects, ResourceToJs(resource));
  for (const Variant& variant : tensor.variants) {
    const val tensors = val::array();
    for (const Tensor& nested : variant.tensors) Push(tensors, ValueOf(MakeTensor(nested)));
    Push(objects, Object({{"typeName", Text(variant.type_name)},
                          {"metadata", ValueOf(variant.metadata)},
                          {"tensors", tensors}}));
  }
  return HandleOf(objects);
}

Handle MakeTensor(const Tensor& tensor) {
  const Handle data = tensor.dtype->kind >= Kind::kResource ? ObjectsToJs(tensor) : tensor.data;
  std::array<double, kMaxRank> shape;
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis)
    shape[axis] = static_cast<double>(tensor.shape[axis]);
  return host::MakeTensor(tensor.dtype->number, shape.data(), tensor.shape.size(), data,
                          tensor.count);
}

Status VariantFromJs(const val& object, Variant* variant) {
  variant->type_name = TextOf(Get(object, "typeName"));
  variant->metadata = HandleOf(Get(object, "metadata"));
  variant->metadata_size = LengthOf(Get(object, "metadata"));
  const val tensors = Get(object, "tensors");
  variant->tensors = std::vector<Tensor>(LengthOf(tensors));
  for (size_t i = 0; i < variant->tensors.size(); ++i) {
    TP_TRY(TensorFromJs(HandleOf(At(tensors, i)), &variant->tensors[i]));
  }
  return {};
}

// Each vector is made at its full size, since the code that grows one would add to every module.
[[gnu::noinline]] Status ObjectsFromJs(Tensor* tensor) {
  const val objects = ValueOf(tensor->data);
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

[[gnu::noinline]] void Report(const Error& error) { Set(Host(), "failure", ErrorToJs(error)); }

}  // namespace

val ErrorToJs(const Error& error) {
  return Object({{"code", Text(kCodeNames[static_cast<size_t>(error.code)])},
                 {"message", Text(error.message)},
                 {"offset", Offset(error.offset)}});
}

bool Succeeded(const Status& status) {
  if (!status.ok()) Report(status.error());
  return status.ok();
}

val ValueOf(Handle handle) { return Host().call<val>("value", Number(handle)); }
Handle HandleOf(const val& value) {
  return static_cast<Handle>(IntegerOf(Host().call<val>("hold", value)));
}

// Text crosses as bytes: embind's own decoder would drop a leading byte order mark.
[[gnu::noinline]] val Text(std::string_view text) { return Host().call<val>("text", View(text)); }
[[gnu::noinline]] val Number(double number) { return val(number); }
[[gnu::noinline]] val Bytes(std::string_view bytes) {
  return View(bytes).call<val>("slice", Number(0));
}
[[gnu::noinline]] val Get(const val& object, const char* key) { return object[val(key)]; }
[[gnu::noinline]] void Set(const val& object, const char* key, const val& value) {
  val(object).set(val(key), value);
}
[[gnu::noinline]] void Push(const val& array, const val& value) { array.call<val>("push", value); }
[[gnu::noinline]] val At(const val& array, size_t index) { return array[Number(index)]; }
[[gnu::noinline]] size_t LengthOf(const val& array) { return IntegerOf(Get(array, "length")); }
// Not as<std::string>(): webpack's minifier breaks the embind code that frees its temporary.
[[gnu::noinline]] std::string TextOf(const val& value) {
  const val bytes = Host().call<val>("bytes", value);
  std::string text(LengthOf(bytes), '\0');
  val(emscripten::typed_memory_view(text.size(), reinterpret_cast<uint8_t*>(text.data())))
      .call<val>("set", bytes);
  return text;
}
[[gnu::noinline]] double NumberOf(const val& value) { return value.as<double>(); }
int64_t IntegerOf(const val& value) { return static_cast<int64_t>(NumberOf(value)); }

[[gnu::noinline]] val Object(std::initializer_list<Property> properties) {
  val object = val::object();
  for (const auto& [key, value] : properties) {
    if (!value.isUndefined()) Set(object, key, value);
  }
  return object;
}

val NumbersToJs(std::span<const double> numbers) {
  val array = val::array();
  for (const double number : numbers) Push(array, Number(number));
  return array;
}

val ShapeToJs(const Shape& shape) {
  val array = val::array();
  for (const int64_t size : shape) Push(array, size == kUnknownSize ? val::null() : Number(size));
  return array;
}

Shape ShapeFromJs(const val& shape) {
  Shape sizes;
  for (size_t axis = 0; axis < LengthOf(shape); ++axis) sizes.push_back(IntegerOf(At(shape, axis)));
  return sizes;
}

val PartialShapeToJs(const PartialShape& shape) { return shape ? ShapeToJs(*shape) : val::null(); }

PartialShape PartialShapeFromJs(const val& shape) {
  return shape.isNull() ? PartialShape() : ShapeFromJs(shape);
}

val DTypeToJs(int32_t number) {
  if (number == 0) return val::null();
  const std::string name = DTypeName(number);
  return name.empty() ? Number(number) : Text(name);
}

val SliceToJs(const Slice& slice) {
  val array = val::array();
  for (const Extent& extent : slice) {
    Push(array, Object({{"start", Number(extent.start)},
                        {"length", extent.is_whole() ? val::null() : Number(extent.length)}}));
  }
  return array;
}

Status SliceFromJs(const val& value, Slice* slice) {
  if (value.isString()) {
    const std::string text = TextOf(value);
    return IsNumpySlice(text) ? ParseNumpySlice(text, slice) : ParseSlice(text, slice);
  }
  return SliceFromNumbers(ShapeFromJs(value), slice);
}

[[gnu::noinline]] val WarningsToJs(const Warnings& warnings) {
  val array = val::array();
  for (const Warning& warning : warnings.list()) {
    Push(array, Object({{"code", Text(warning.code)},
                        {"message", Text(warning.message)},
                        {"offset", Offset(warning.offset)}}));
  }
  return array;
}

Handle TensorToJs(const Status& status, const Tensor& tensor, const Warnings& warnings) {
  if (!Succeeded(status)) return kNoHandle;
  const Handle handle = MakeTensor(tensor);
  if (!warnings.list().empty()) Set(ValueOf(handle), "warnings", WarningsToJs(warnings));
  return handle;
}

Status TensorFromJs(Handle handle, Tensor* tensor) {
  host::Description description;
  host::Describe(handle, &description);
  tensor->dtype = FindDType(static_cast<int32_t>(description.dtype));
  tensor->data = static_cast<Handle>(description.data);
  tensor->shape.assign(description.shape.begin(),
                       description.shape.begin() + static_cast<int>(description.rank));
  TP_TRY(CheckLength(*tensor, static_cast<int64_t>(description.length)));
  return tensor->dtype->kind >= Kind::kResource ? ObjectsFromJs(tensor) : Status();
}

}  // namespace tensorproto
