#include "listed.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/protobuf/messages.h"
#include "native_host.h"
#include "tensor/decode.h"

namespace tensorproto::fuzz {

Reader ReaderOf(std::string_view bytes) { return {Hold(bytes), bytes.size()}; }

Range RangeOf(const Row& row) {
  return {static_cast<uint64_t>(row.offset), static_cast<uint64_t>(row.size)};
}

Shape ShapeOf(const Listing& listing, const Row& row) {
  const auto rank = listing.shapes().begin() + static_cast<ptrdiff_t>(row.shape);
  return {rank + 1, rank + 1 + static_cast<ptrdiff_t>(*rank)};
}

void CheckProto(Handle proto, int32_t dtype, const Shape& shape) {
  Reader reader(proto, BytesOf(proto).size());
  Tensor tensor;
  Warnings warnings;
  if (!DecodeTensor(reader, {0, reader.size()}, {.max_bytes = 1 << 16}, &tensor, warnings).ok()) {
    return;
  }
  FUZZ_CHECK(tensor.dtype->number == dtype && tensor.shape == shape);
}

void ReadRows(std::string_view bytes, const Listing& listing) {
  using enum Source;
  constexpr std::array kProtos = {kTensor, kEmbedded, kConst, kDefault, kInput, kOutput};
  for (const Row& row : listing.rows()) {
    const Range range = RangeOf(row);
    FUZZ_CHECK(range.end() <= bytes.size());
    if (!std::isnan(row.error)) continue;
    const auto source = static_cast<Source>(row.source);
    Reader stored = ReaderOf(bytes.substr(range.offset, range.size));
    Handle proto = stored.array();
    if (std::ranges::find(kProtos, source) == kProtos.end()) {
      // Only these are not looked into when they are listed.
      const bool may_fail = source == kImage || source == kAudio;
      const bool converted = RowToProto(source, stored, &proto).ok();
      FUZZ_CHECK(converted || may_fail);
      if (!converted) continue;
    }
    CheckProto(proto, static_cast<int32_t>(row.dtype), ShapeOf(listing, row));
  }
}

}  // namespace tensorproto::fuzz
