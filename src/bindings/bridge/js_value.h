// Any JavaScript value, as C++ holds it during one call. It is only a handle into the host's table
// (js/wasm/value-table.ts), which is emptied when the call returns, so it needs no reference count.
// emscripten::val does the same job at many times the cost, and adds 2 kB to every module.
//
// JavaScript has checked and copied every object that comes this way, so no user's code runs.
#pragma once

#include <emscripten/bind.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "core/base/host.h"

namespace tensorproto {

// These values have the same handles in every call.
// @typescript
inline constexpr Handle kUndefinedHandle = 0;
inline constexpr Handle kNullHandle = 1;
inline constexpr Handle kTrueHandle = 2;
inline constexpr Handle kFalseHandle = 3;

// An integer whose magnitude is below kIntegerLimit needs no place in the table, nor a call to the
// host. Its handle is kZeroHandle plus its value, which stays below 2^30, as engines like best.
// @typescript
inline constexpr Handle kIntegerLimit = 134'217'728;
inline constexpr Handle kZeroHandle = 939'524'096;

struct JsValue {
  JsValue() = default;
  explicit JsValue(std::same_as<bool> auto is_true)
      : handle(is_true ? kTrueHandle : kFalseHandle) {}

  static JsValue null();
  static JsValue array();

  bool isUndefined() const { return handle == kUndefinedHandle; }
  bool isNull() const { return handle == kNullHandle; }
  bool isTrue() const { return handle == kTrueHandle; }
  bool isString() const;

  Handle handle = kUndefinedHandle;
};

struct TypeScriptType {
  consteval TypeScriptType(const char* /*text*/) {}
};

// A JsValue, with the type that it has in a module's generated declarations: Js<"number[] | null">.
template <TypeScriptType>
using Js = JsValue;

// ASCII text that never moves or changes. The host decodes it once, and then knows it by its
// address.
class Literal {
 public:
  consteval Literal(const char* text) : text_(text) {}
  // `text` must come from a constant table.
  static Literal FromTable(const char* text) {
    Literal literal = "";
    literal.text_ = text;
    return literal;
  }

  const char* text() const { return text_; }

 private:
  const char* text_;
};

// The array behind a handle, or undefined for kNoHandle.
inline JsValue ValueOf(Handle handle) {
  JsValue value;
  if (handle != kNoHandle) value.handle = handle;
  return value;
}
inline Handle HandleOf(JsValue value) { return value.handle; }

inline JsValue JsValue::null() { return ValueOf(kNullHandle); }

// A size or offset, which crosses as a double. -1 becomes UINT64_MAX.
inline uint64_t Size(double number) { return static_cast<int64_t>(number); }

JsValue Number(double number);
inline JsValue Number(std::integral auto number) { return Number(static_cast<double>(number)); }
JsValue BigInt(int64_t number);
JsValue UnsignedBigInt(uint64_t number);
JsValue Word(Literal word);
JsValue Text(std::string_view utf8);
JsValue Bytes(std::string_view bytes);
JsValue List(std::span<const JsValue> items);
JsValue NumbersToJs(std::span<const double> numbers);

struct Property {
  Literal key;
  JsValue value;
};
// The object lacks the properties that are undefined.
JsValue Object(std::initializer_list<Property> properties);
void Set(JsValue object, Literal key, JsValue value);
// Adds a property whose name comes from the input, and so may even be `__proto__`.
void SetEntry(JsValue record, std::string_view name, JsValue value);
void Push(JsValue array, JsValue value);

JsValue Get(JsValue object, Literal key);
JsValue At(JsValue array, size_t index);
uint64_t LengthOf(JsValue array);
double NumberOf(JsValue value);
inline int64_t IntegerOf(JsValue value) { return static_cast<int64_t>(NumberOf(value)); }
// The low 64 bits of a bigint, or of a number that is an integer.
uint64_t BitsOf(JsValue integer);
std::string TextOf(JsValue value);

}  // namespace tensorproto

// embind passes a JsValue as its handle.
template <>
struct emscripten::internal::BindingType<tensorproto::JsValue> {
  using WireType = tensorproto::Handle;

  static WireType toWireType(tensorproto::JsValue value, rvp::default_tag /*policy*/) {
    return value.handle;
  }
  static tensorproto::JsValue fromWireType(WireType handle) {
    tensorproto::JsValue value;
    value.handle = handle;
    return value;
  }
};
