// Bulk data belongs to the host and never lies whole in this heap. The core reaches it through
// these functions, which bindings/bridge/host.cc implements over JavaScript's typed arrays and the
// fuzzers over vectors. Offsets and sizes are in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace tensorproto {

struct Range {
  uint64_t offset = 0;
  uint64_t size = 0;

  uint64_t end() const { return offset + size; }
};

// @typescript ARRAY_TYPE_NAMES
enum class ArrayType : uint8_t {
  kUint8,
  kInt8,
  kUint16,
  kInt16,
  kUint32,
  kInt32,
  kUint64,
  kInt64,
  kFloat32,
  kFloat64,
};

// Names an array or a list of strings until the call into the core returns.
using Handle = int32_t;
// @typescript
inline constexpr Handle kNoHandle = -1;

namespace host {

void Read(Handle from, Range range, uint8_t* to);
// Reads `count` pieces of at most kMaxSpacedPiece bytes, which start `step` bytes apart from
// `first` on, and puts them side by side. It is for pieces too short to be worth a call each.
inline constexpr size_t kMaxSpacedPiece = 16;
void ReadSpaced(Handle from, Range first, int64_t step, size_t count, uint8_t* to);
void Write(const uint8_t* from, Handle to, Range range);
void Copy(Handle from, Range range, Handle to, uint64_t offset);

// These make an array, or return kNoHandle if there is no memory for it.
Handle Allocate(ArrayType type, uint64_t size, bool zeroed);
Handle Adopt(ArrayType type, const uint8_t* from, size_t size);
Handle Clone(ArrayType type, Handle from, Range range);

// An array that shares memory with `from`, or kNoHandle if `range` is not aligned for `type`.
Handle View(ArrayType type, Handle from, Range range);

// A list of `count` strings. `spans` has a uint32 offset and size into `bytes` for each, and its
// last pair stands for all that follow.
Handle MakeStrings(Handle bytes, Handle spans, uint64_t count);
void StringSizes(Handle strings, uint64_t first, size_t count, uint32_t* to);
// Copies each of `count` strings to its own offset from `to`.
void ReadStrings(Handle strings, uint64_t first, size_t count, const uint32_t* offsets,
                 uint8_t* to);
Handle StringAt(Handle strings, uint64_t index);

// The shortest text of `value`, for a message. Asking the host saves 20 kB of tables.
std::string PrintNumber(double value);

}  // namespace host
}  // namespace tensorproto
