#include "bindings/bridge/js_value.h"

#include <emscripten/em_js.h>

#include <array>
#include <memory>

// clang-format off
// NOLINTBEGIN
EM_JS(int, js_number, (double number), { return Module["host"].hold(number); })
EM_JS(int, js_bigint, (int64_t bits, int is_signed), { return Module["host"].hold(is_signed ? bits : BigInt.asUintN(64, bits)); })
EM_JS(int, js_word, (const char* word), { return Module["host"].makeWord(word); })
EM_JS(int, js_text, (const char* utf8, int size), { return Module["host"].makeText(utf8, size); })
EM_JS(int, js_numbers, (const double* numbers, int count), { return Module["host"].makeNumbers(numbers, count); })
EM_JS(int, js_array, (), { return Module["host"].hold([]); })
EM_JS(int, js_object, (const void* properties, int count), { return Module["host"].makeObject(properties, count); })
EM_JS(void, js_set, (int object, const char* key, int value), { Module["host"].set(object, key, value); })
EM_JS(void, js_push, (int array, int value), { Module["host"].push(array, value); })
EM_JS(int, js_get, (int object, const char* key), { return Module["host"].get(object, key); })
EM_JS(int, js_at, (int array, int index), { return Module["host"].at(array, index); })
EM_JS(double, js_length, (int value), { return Module["host"].value(value).length; })
EM_JS(int, js_is_string, (int value), { return typeof Module["host"].value(value) == "string"; })
EM_JS(double, js_number_of, (int value), { return Module["host"].value(value); })
EM_JS(int64_t, js_bits_of, (int value), { return Module["host"].value(value); })
EM_JS(int, js_write_text, (int value, char* to, int room), { return Module["host"].writeText(value, to, room); })
// NOLINTEND
// clang-format on

namespace tensorproto {
namespace {

JsValue Held(Handle handle) {
  JsValue value;
  value.handle = handle;
  return value;
}

}  // namespace

JsValue JsValue::array() { return Held(js_array()); }
bool JsValue::isString() const { return js_is_string(handle) != 0; }

JsValue Number(double number) { return Held(js_number(number)); }
JsValue BigInt(int64_t number) { return Held(js_bigint(number, 1)); }
JsValue UnsignedBigInt(uint64_t number) { return Held(js_bigint(static_cast<int64_t>(number), 0)); }
JsValue Word(Literal word) { return Held(js_word(word.text())); }

JsValue Text(std::string_view utf8) {
  return utf8.empty() ? Word("") : Held(js_text(utf8.data(), static_cast<int>(utf8.size())));
}

JsValue Bytes(std::string_view bytes) {
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  return Held(host::Adopt(ArrayType::kUint8, first, bytes.size()));
}

JsValue NumbersToJs(std::span<const double> numbers) {
  return Held(js_numbers(numbers.data(), static_cast<int>(numbers.size())));
}

JsValue Object(std::initializer_list<Property> properties) {
  static_assert(sizeof(Property) == 2 * sizeof(int32_t), "the host reads a key, and then a handle");
  return Held(js_object(properties.begin(), static_cast<int>(properties.size())));
}

void Set(JsValue object, Literal key, JsValue value) {
  js_set(object.handle, key.text(), value.handle);
}
void Push(JsValue array, JsValue value) { js_push(array.handle, value.handle); }

JsValue Get(JsValue object, Literal key) { return Held(js_get(object.handle, key.text())); }
JsValue At(JsValue array, size_t index) {
  return Held(js_at(array.handle, static_cast<int>(index)));
}
uint64_t LengthOf(JsValue array) { return Size(js_length(array.handle)); }
double NumberOf(JsValue value) { return js_number_of(value.handle); }
uint64_t BitsOf(JsValue bigint) { return js_bits_of(bigint.handle); }

std::string TextOf(JsValue value) {
  // One UTF-16 unit takes at most three bytes. A name fits on the stack.
  const size_t room = 3 * LengthOf(value);
  if (room == 0) return {};
  std::array<char, 512> small;
  using Buffer = std::unique_ptr<char[]>;  // NOLINT(modernize-avoid-c-arrays)
  const Buffer large(room > small.size() ? new char[room] : nullptr);
  char* const text = large ? large.get() : small.data();
  return {text, static_cast<size_t>(js_write_text(value.handle, text, static_cast<int>(room)))};
}

}  // namespace tensorproto
