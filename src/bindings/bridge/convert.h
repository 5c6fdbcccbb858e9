// Converts between the core's types and JavaScript's. JavaScript has checked and copied the shape
// of every object that comes this way, so no user's code runs during a call.
#pragma once

#include <emscripten/val.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "core/tensor/header.h"
#include "core/tensor/slice.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

using emscripten::val;

struct TypeScriptType {
  consteval TypeScriptType(const char* /*text*/) {}
};

// A val, with the type that it has in a module's generated declarations: Js<"number[] | null">.
template <TypeScriptType>
using Js = val;

val ErrorToJs(const Error& error);

// Gives a failure to JavaScript, which throws it once the call has returned.
bool Succeeded(const Status& status);

// A size or offset, which crosses as a double. -1 becomes UINT64_MAX.
inline uint64_t Size(double number) { return static_cast<int64_t>(number); }

// The value behind a handle, and a handle for a value.
val ValueOf(Handle handle);
Handle HandleOf(const val& value);

// These few wrap val's templates, each of whose uses would otherwise add to the module.
val Text(std::string_view text);
val Number(double number);
inline val Number(std::integral auto number) { return Number(static_cast<double>(number)); }
val Bytes(std::string_view bytes);
val Get(const val& object, const char* key);
void Set(const val& object, const char* key, const val& value);
void Push(const val& array, const val& value);
val At(const val& array, size_t index);
size_t LengthOf(const val& array);
std::string TextOf(const val& value);
double NumberOf(const val& value);
int64_t IntegerOf(const val& value);

struct Property {
  const char* key;
  val value;
};
// Leaves out the properties that are undefined.
val Object(std::initializer_list<Property> properties);

val NumbersToJs(std::span<const double> numbers);
val ShapeToJs(const Shape& shape);
Shape ShapeFromJs(const val& shape);
val PartialShapeToJs(const PartialShape& shape);
PartialShape PartialShapeFromJs(const val& shape);

// A name, null for none, or the number if it has no name.
val DTypeToJs(int32_t number);

val SliceToJs(const Slice& slice);
// From a spec string, or the start and length of each axis in one flat array. A slice in brackets
// must be one that needs no shape.
Status SliceFromJs(const val& value, Slice* slice);

val WarningsToJs(const Warnings& warnings);

// The handle of a JavaScript tensor, or kNoHandle after giving the failure to JavaScript.
Handle TensorToJs(const Status& status, const Tensor& tensor, const Warnings& warnings = {});
Status TensorFromJs(Handle handle, Tensor* tensor);

}  // namespace tensorproto
