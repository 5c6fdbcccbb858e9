#include "native_host.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <vector>

#include "core/kernels/integers.h"

namespace tensorproto {
namespace {

// Anything larger fails to allocate, as it might in a browser.
constexpr uint64_t kMaxArray = uint64_t{64} << 20;

struct Slot {
  std::string bytes;
  std::vector<std::string> strings;
};

std::deque<Slot>& Slots() {
  static std::deque<Slot> slots;
  return slots;
}

Slot& SlotOf(Handle handle) {
  FUZZ_CHECK(handle >= 0 && handle < std::ssize(Slots()));
  return Slots()[handle];
}

char* At(Handle array, Range range) {
  std::string& bytes = SlotOf(array).bytes;
  FUZZ_CHECK(range.offset <= bytes.size() && range.size <= bytes.size() - range.offset);
  return bytes.data() + range.offset;
}

const std::string& StringOf(Handle strings, uint64_t index) {
  FUZZ_CHECK(index < SlotOf(strings).strings.size());
  return SlotOf(strings).strings[index];
}

}  // namespace

namespace fuzz {

void Reset() { Slots().clear(); }

Handle Hold(std::string_view bytes) {
  Slots().push_back({std::string(bytes)});
  return static_cast<Handle>(Slots().size() - 1);
}

const std::string& BytesOf(Handle array) { return SlotOf(array).bytes; }

}  // namespace fuzz

namespace host {

void Read(Handle from, Range range, uint8_t* to) { std::copy_n(At(from, range), range.size, to); }

void ReadSpaced(Handle from, Range first, int64_t step, size_t count, uint8_t* to) {
  for (; count > 0; --count, first.offset += step, to += first.size) Read(from, first, to);
}

void Write(const uint8_t* from, Handle to, Range range) {
  std::copy_n(from, range.size, At(to, range));
}

void Copy(Handle from, Range range, Handle to, uint64_t offset) {
  std::copy_n(At(from, range), range.size, At(to, {offset, range.size}));
}

Handle Allocate(ArrayType type, uint64_t size, bool zeroed) {
  if (size > kMaxArray) return kNoHandle;
  FUZZ_CHECK(size % ArrayWidth(type) == 0);
  // The junk shows in any comparison if a byte is left unwritten.
  return fuzz::Hold(std::string(size, zeroed ? '\0' : '\xa5'));
}

Handle Adopt(ArrayType type, const uint8_t* from, size_t size) {
  FUZZ_CHECK(size % ArrayWidth(type) == 0);
  return fuzz::Hold(fuzz::View(from, size));
}

Handle Clone(ArrayType type, Handle from, Range range) {
  return Adopt(type, reinterpret_cast<const uint8_t*>(At(from, range)), range.size);
}

Handle View(ArrayType type, Handle from, Range range) {
  return range.offset % ArrayWidth(type) == 0 ? Clone(type, from, range) : kNoHandle;
}

Handle MakeStrings(Handle bytes, Handle spans, uint64_t count) {
  std::vector<std::string> strings;
  std::array<uint32_t, 2> span{};
  for (uint64_t at = 0; at < fuzz::BytesOf(spans).size(); at += sizeof span) {
    std::memcpy(span.data(), At(spans, {at, sizeof span}), sizeof span);
    strings.emplace_back(At(bytes, {span[0], span[1]}), span[1]);
  }
  FUZZ_CHECK(strings.size() <= count);
  strings.resize(count, strings.empty() ? std::string() : std::string(strings.back()));
  const Handle list = fuzz::Hold("");
  SlotOf(list).strings = std::move(strings);
  return list;
}

void StringSizes(Handle strings, uint64_t first, size_t count, uint32_t* to) {
  for (size_t i = 0; i < count; ++i) to[i] = StringOf(strings, first + i).size();
}

void ReadStrings(Handle strings, uint64_t first, size_t count, const uint32_t* offsets,
                 uint8_t* to) {
  for (size_t i = 0; i < count; ++i)
    std::ranges::copy(StringOf(strings, first + i), to + offsets[i]);
}

Handle StringAt(Handle strings, uint64_t index) { return fuzz::Hold(StringOf(strings, index)); }

std::string PrintNumber(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.17g", value);
  return text.data();
}

}  // namespace host
}  // namespace tensorproto
