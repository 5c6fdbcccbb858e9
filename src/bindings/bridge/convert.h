// Converts between the core's types and JavaScript's.
#pragma once

#include "bindings/bridge/js_value.h"
#include "core/tensor/header.h"
#include "core/tensor/numpy_slice.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

JsValue ErrorToJs(const Error& error);

// Gives a failure to JavaScript, which throws it once the call has returned.
bool Succeeded(const Status& status);

// The bytes of a Uint8Array, or none for undefined.
std::string BytesOf(JsValue array);

JsValue ShapeToJs(const Shape& shape);
Shape ShapeFromJs(JsValue shape);
JsValue PartialShapeToJs(const PartialShape& shape);
PartialShape PartialShapeFromJs(JsValue shape);

// A name, null for none, or the number if it has no name.
JsValue DTypeToJs(int32_t number);

JsValue SliceToJs(const Slice& slice);
// From a spec string, or the start and length of each axis in one flat array. A slice in brackets
// must be one that needs no shape.
Status SliceFromJs(JsValue value, Slice* slice);
// This takes any slice, as it knows the shape.
Status ResolveSliceFromJs(JsValue value, const Shape& shape, ResolvedSlice* resolved);

JsValue WarningsToJs(const Warnings& warnings);

// A JavaScript tensor, or undefined after giving the failure to JavaScript.
JsValue TensorToJs(const Status& status, const Tensor& tensor, const Warnings& warnings = {});
Status TensorFromJs(Handle handle, Tensor* tensor);

// A plain tensor is one of numbers or strings. These leave variants and resources unread, so a
// module that needs no more is a kilobyte smaller.
JsValue PlainTensorToJs(const Status& status, const Tensor& tensor);
Status PlainTensorFromJs(Handle handle, Tensor* tensor);

// From a list of { name, value }. `noun` is what an error calls a tensor.
using TensorLoader = Status (*)(Handle handle, Tensor* tensor);
Status NamedTensorsFromJs(JsValue entries, const char* noun, TensorLoader load,
                          std::vector<NamedTensor>* tensors);

// These load plain tensors, and check their spare bits. They give a failure to JavaScript.
bool LoadTensor(JsValue checked, Tensor* tensor);
bool LoadTensors(JsValue list, std::vector<Tensor>* tensors);

}  // namespace tensorproto
