#include "core/tensor/varint_stream.h"

#include <algorithm>
#include <cstring>

#include "core/wire/varint.h"

namespace tensorproto {
namespace {

constexpr size_t kWindow = 65536;
// An unpacked value is copied with some of what follows it, as a fixed size needs no call.
constexpr size_t kShortPiece = 16;

}  // namespace

VarintStream::VarintStream(Reader& reader, const Layout& layout, uint32_t field,
                           IntegerFormat format)
    : reader_(reader),
      pieces_(reader, layout, field),
      field_(field),
      field_offset_(layout.OffsetOf(field)),
      format_(format),
      capacity_(std::min<size_t>(kWindow, layout.stored[field].bytes)),
      memory_(new uint8_t[(capacity_ + kVarintSlack) * (format.width() + 1)]),
      values_(memory_.get()),
      bytes_(values_ + (capacity_ + kVarintSlack) * format.width()) {}

bool VarintStream::Next() {
  size_t size = pending_;
  while (!overlong_ && size < capacity_ && (piece_.size != 0 || pieces_.Next(&piece_))) {
    const uint64_t taken = std::min<uint64_t>(piece_.size, capacity_ - size);
    if (taken <= kShortPiece) {
      std::memcpy(bytes_ + size, reader_.Peek(piece_.offset, taken), kShortPiece);
    } else {
      reader_.Read({piece_.offset, taken}, bytes_ + size);
    }
    piece_ = {piece_.offset + taken, piece_.size - taken};
    size += taken;
    if (piece_.size == 0) size += pieces_.TakeUnpacked(bytes_ + size, capacity_ - size);
  }
  if (size == pending_) return false;
  const DecodedVarints decoded = DecodeVarints(bytes_, size, format_, values_);
  pending_ = size - decoded.consumed;
  std::memmove(bytes_, bytes_ + decoded.consumed, pending_);
  out_of_range_ |= decoded.out_of_range;
  overlong_ = decoded.overlong;
  begin_ = end_;
  end_ += decoded.count;
  return true;
}

Status VarintStream::Finish() {
  while (Next()) {
  }
  if (!overlong_) return {};
  return FailAt(Code::kMalformed, field_offset_,
                "expected varints of at most {} bytes in {}, found a longer one",
                {kMaxVarintBytes, InfoOf(field_).name});
}

}  // namespace tensorproto
