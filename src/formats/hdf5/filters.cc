#include "formats/hdf5/filters.h"

#include <algorithm>

#include "core/wire/numbers.h"
#include "core/wire/output.h"
#include "formats/hdf5/checksums.h"

namespace tensorproto::hdf5 {
namespace {

constexpr const char* kWhat = "a chunk of values";

// The shuffle puts the first bytes of all elements first, then their second bytes, and so on.
Status Unshuffle(Reader& stored, uint64_t element_size, Handle* result) {
  const uint64_t count = stored.size() / element_size;
  const uint64_t step = std::max<uint64_t>(1, Output::kWindow / element_size);
  Output out(ArrayType::kUint8, stored.size());
  std::vector<uint8_t> plane(step);
  std::vector<uint8_t> elements(count == 0 ? 0 : step * element_size);
  for (uint64_t first = 0; first < count; first += step) {
    const size_t taken = std::min(step, count - first);
    for (size_t byte = 0; byte < element_size; ++byte) {
      host::Read(stored.array(), {byte * count + first, taken}, plane.data());
      for (size_t i = 0; i < taken; ++i) elements[i * element_size + byte] = plane[i];
    }
    out.Append(elements.data(), taken * element_size);
  }
  out.Append(stored, {count * element_size, stored.size() % element_size});
  return out.Finish(result);
}

Status CheckFletcher32(Reader& stored, Handle* result) {
  if (stored.size() < kChecksumBytes) return Damaged(kWhat);
  const uint64_t size = stored.size() - kChecksumBytes;
  if (Fletcher32(stored, size) != ReadFixed<uint32_t>(stored, size))
    return Fail(Code::kChecksumMismatch, "a chunk fails its checksum: copy the file again");
  *result = host::View(ArrayType::kUint8, stored.array(), {0, size});
  return {};
}

// LZF has runs of literal bytes, and copies of what came up to 8 KiB before.
Status Unlzf(Reader& stored, uint64_t max_size, Handle* result) {
  constexpr uint64_t kLongCopy = 7;
  const std::string bytes = stored.ReadString({0, stored.size()});
  std::string out;
  for (Cursor in(bytes, {}); !in.rest().empty();) {
    const uint64_t control = in.Number(1);
    uint64_t length = control >> 5;
    if (length == 0) {
      out += in.Bytes(control + 1);
    } else {
      if (length == kLongCopy) length += in.Number(1);
      const uint64_t distance = ((control & 0x1f) << 8 | in.Number(1)) + 1;
      if (distance > out.size()) return Damaged(kWhat);
      for (uint64_t i = 0; i < length + 2; ++i) out += out[out.size() - distance];
    }
    if (in.is_overrun() || out.size() > max_size) return Damaged(kWhat);
  }
  Output whole(ArrayType::kUint8, out.size());
  whole.Append(out);
  return whole.Finish(result);
}

}  // namespace

Status UndoFilter(Filter filter, Reader& stored, uint64_t element_size, uint64_t max_size,
                  Handle* result) {
  if (filter == Filter::kShuffle) return Unshuffle(stored, element_size, result);
  if (filter == Filter::kFletcher32) return CheckFletcher32(stored, result);
  return Unlzf(stored, max_size, result);
}

}  // namespace tensorproto::hdf5
