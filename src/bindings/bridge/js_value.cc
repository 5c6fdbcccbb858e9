#include "bindings/bridge/js_value.h"

#include <array>
#include <bit>
#include <cmath>

#include "bindings/bridge/import.h"

TP_FROM_HOST("makeNumber") int js_number(double number);
TP_FROM_HOST("makeBigInt") int js_bigint(int64_t bits, int is_signed);
TP_FROM_HOST("makeWord") int js_word(const char* word);
TP_FROM_HOST("makeText") int js_text(const char* utf8, int size);
TP_FROM_HOST("makeNumbers") int js_numbers(const double* numbers, int count);
TP_FROM_HOST("makeList") int js_list(const void* items, int count);
TP_FROM_HOST("makeObject") int js_object(const void* properties, int count);
TP_FROM_HOST("set") void js_set(int object, const char* key, int value);
TP_FROM_HOST("setEntry") void js_set_entry(int record, const char* name, int size, int value);
TP_FROM_HOST("push") void js_push(int array, int value);
TP_FROM_HOST("get") int js_get(int object, const char* key);
TP_FROM_HOST("at") int js_at(int array, int index);
TP_FROM_HOST("lengthOf") double js_length(int value);
TP_FROM_HOST("isString") int js_is_string(int value);
TP_FROM_HOST("numberOf") double js_number_of(int value);
TP_FROM_HOST("bitsOf") int64_t js_bits_of(int value);
TP_FROM_HOST("writeText") int js_write_text(int value, char* to, int room);

namespace tensorproto {
namespace {

JsValue Held(Handle handle) {
  JsValue value;
  value.handle = handle;
  return value;
}

bool IsSmallInteger(JsValue value) { return value.handle > kZeroHandle - kIntegerLimit; }

}  // namespace

JsValue JsValue::array() { return List({}); }
bool JsValue::isString() const { return js_is_string(handle) != 0; }

JsValue Number(double number) {
  const auto integer = static_cast<Handle>(std::abs(number) < kIntegerLimit ? number : 0);
  // The bits are compared, since -0 is no integer here.
  const bool is_small =
      std::bit_cast<uint64_t>(static_cast<double>(integer)) == std::bit_cast<uint64_t>(number);
  return Held(is_small ? kZeroHandle + integer : js_number(number));
}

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

JsValue List(std::span<const JsValue> items) {
  return Held(js_list(items.data(), static_cast<int>(items.size())));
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
void SetEntry(JsValue record, std::string_view name, JsValue value) {
  js_set_entry(record.handle, name.data(), static_cast<int>(name.size()), value.handle);
}
void Push(JsValue array, JsValue value) { js_push(array.handle, value.handle); }

JsValue Get(JsValue object, Literal key) { return Held(js_get(object.handle, key.text())); }
JsValue At(JsValue array, size_t index) {
  return Held(js_at(array.handle, static_cast<int>(index)));
}
uint64_t LengthOf(JsValue array) { return Size(js_length(array.handle)); }
double NumberOf(JsValue value) {
  return IsSmallInteger(value) ? value.handle - kZeroHandle : js_number_of(value.handle);
}
uint64_t BitsOf(JsValue integer) {
  return IsSmallInteger(integer) ? integer.handle - kZeroHandle : js_bits_of(integer.handle);
}

std::string TextOf(JsValue value) {
  std::array<char, 512> name;
  const size_t size = js_write_text(value.handle, name.data(), name.size());
  if (size <= name.size()) return {name.data(), size};
  std::string text(size, '\0');
  text.resize(js_write_text(value.handle, text.data(), static_cast<int>(size)));
  return text;
}

}  // namespace tensorproto
