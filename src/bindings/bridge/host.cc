// This implements core/base/host.h. Offsets cross as doubles, which reach past 4 GiB without a
// BigInt.
#include "core/base/host.h"

#include <array>

#include "bindings/bridge/host.h"
#include "bindings/bridge/import.h"

TP_FROM_HOST("read") void js_read(int from, double offset, double size, void* to);
TP_FROM_HOST("readSpaced")
void js_read_spaced(int from, double offset, int size, double step, int count, void* to);
TP_FROM_HOST("write") void js_write(const void* from, int to, double offset, double size);
TP_FROM_HOST("copy") void js_copy(int from, double offset, double size, int to, double at);
TP_FROM_HOST("allocate") int js_allocate(int type, double size, int zeroed);
TP_FROM_HOST("adopt") int js_adopt(int type, const void* from, int size);
TP_FROM_HOST("clone") int js_clone(int type, int from, double offset, double size);
TP_FROM_HOST("view") int js_view(int type, int from, double offset, double size);
TP_FROM_HOST("makeStrings") int js_make_strings(int bytes, int spans, double count);
TP_FROM_HOST("stringSizes") void js_string_sizes(int strings, double first, int count, void* to);
TP_FROM_HOST("readStrings")
void js_read_strings(int strings, double first, int count, const void* offsets, void* to);
TP_FROM_HOST("stringAt") int js_string_at(int strings, double index);
TP_FROM_HOST("printNumber") void js_print_number(double value, void* text);
TP_FROM_HOST("fail") void js_fail(int error);
TP_FROM_HOST("makeTensor")
int js_make_tensor(int dtype, const double* shape, int rank, int data, double count);
TP_FROM_HOST("describe") void js_describe(int tensor, double* to);

namespace tensorproto::host {
namespace {

double Number(uint64_t value) { return static_cast<double>(static_cast<int64_t>(value)); }

}  // namespace

void Read(Handle from, Range range, uint8_t* to) {
  js_read(from, Number(range.offset), Number(range.size), to);
}

void ReadSpaced(Handle from, Range first, int64_t step, size_t count, uint8_t* to) {
  js_read_spaced(from, Number(first.offset), static_cast<int>(first.size), Number(step),
                 static_cast<int>(count), to);
}

void Write(const uint8_t* from, Handle to, Range range) {
  js_write(from, to, Number(range.offset), Number(range.size));
}

void Copy(Handle from, Range range, Handle to, uint64_t offset) {
  js_copy(from, Number(range.offset), Number(range.size), to, Number(offset));
}

Handle Allocate(ArrayType type, uint64_t size, bool zeroed) {
  return js_allocate(static_cast<int>(type), Number(size), zeroed ? 1 : 0);
}

Handle Adopt(ArrayType type, const uint8_t* from, size_t size) {
  return js_adopt(static_cast<int>(type), from, static_cast<int>(size));
}

Handle Clone(ArrayType type, Handle from, Range range) {
  return js_clone(static_cast<int>(type), from, Number(range.offset), Number(range.size));
}

Handle View(ArrayType type, Handle from, Range range) {
  return js_view(static_cast<int>(type), from, Number(range.offset), Number(range.size));
}

Handle MakeStrings(Handle bytes, Handle spans, uint64_t count) {
  return js_make_strings(bytes, spans, Number(count));
}

void StringSizes(Handle strings, uint64_t first, size_t count, uint32_t* to) {
  js_string_sizes(strings, Number(first), static_cast<int>(count), to);
}

void ReadStrings(Handle strings, uint64_t first, size_t count, const uint32_t* offsets,
                 uint8_t* to) {
  js_read_strings(strings, Number(first), static_cast<int>(count), offsets, to);
}

Handle StringAt(Handle strings, uint64_t index) { return js_string_at(strings, Number(index)); }

std::string PrintNumber(double value) {
  std::array<char, 32> text{};
  js_print_number(value, text.data());
  return text.data();
}

void Fail(Handle error) { js_fail(error); }

Handle MakeTensor(int dtype, const double* shape, size_t rank, Handle data, uint64_t count) {
  return js_make_tensor(dtype, shape, static_cast<int>(rank), data, Number(count));
}

void Describe(Handle tensor, Description* description) { js_describe(tensor, &description->dtype); }

}  // namespace tensorproto::host
