#include "listed.h"

#include <cmath>

#include "core/tensor/decode.h"
#include "formats/protobuf/messages.h"
#include "native_host.h"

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
  for (const Row& row : listing.rows()) {
    const Range range = RangeOf(row);
    FUZZ_CHECK(range.end() <= bytes.size());
    if (!std::isnan(row.error)) continue;
    const auto form = static_cast<Form>(row.form);
    Reader stored = ReaderOf(bytes.substr(range.offset, range.size));
    Handle proto = kNoHandle;
    if (!RowToProto(form, stored, &proto).ok()) {
      // Only these are not looked into when they are listed.
      FUZZ_CHECK(form >= Form::kImage);
      continue;
    }
    CheckProto(proto, static_cast<int32_t>(row.dtype), ShapeOf(listing, row));
  }
}

}  // namespace tensorproto::fuzz
