#include "formats/protobuf/lengths.h"

#include <array>

#include "core/tensor/encode.h"
#include "core/wire/varint.h"

namespace tensorproto {
namespace {

std::string PrefixOf(uint32_t number, uint64_t size) {
  std::array<uint8_t, 2 * kMaxVarintBytes> bytes;
  size_t used =
      WriteVarint(number << 3 | static_cast<uint32_t>(WireType::kDelimited), bytes.data());
  used += WriteVarint(size, bytes.data() + used);
  return {reinterpret_cast<const char*>(bytes.data()), used};
}

class Restater {
 public:
  Restater(std::span<const Resizing> resizings, std::vector<NewPrefix>* prefixes)
      : rest_(resizings), prefixes_(*prefixes) {}

  // Takes the resizings that lie in the message, and gives the size that it then has.
  Status Measure(MessageView message, int depth, uint64_t* new_size) {
    TP_TRY(CheckNesting(depth));
    *new_size = message.range().size;
    Fields field = message.fields();
    while (IsNextWithin(message.range()) && field.Next()) {
      if (field.type() != WireType::kDelimited || !IsNextWithin(field.payload())) continue;
      uint64_t size = rest_.front().new_size;
      if (rest_.front().payload.size == field.payload().size) {
        rest_ = rest_.subspan(1);
      } else {
        TP_TRY(Measure(message.At(field.payload()), depth + 1, &size));
      }
      if (size == field.payload().size) continue;
      const Range place{field.start(), field.payload().offset - field.start()};
      prefixes_.push_back({place, PrefixOf(field.number(), size)});
      *new_size += prefixes_.back().bytes.size() + size - place.size - field.payload().size;
    }
    return field.Finish();
  }

  bool is_done() const { return rest_.empty(); }

 private:
  bool IsNextWithin(Range range) const {
    return !rest_.empty() && rest_.front().payload.offset >= range.offset &&
           rest_.front().payload.end() <= range.end();
  }

  std::span<const Resizing> rest_;
  std::vector<NewPrefix>& prefixes_;
};

}  // namespace

Status RestateLengths(MessageView message, std::span<const Resizing> resizings,
                      std::vector<NewPrefix>* prefixes) {
  Restater restater(resizings, prefixes);
  uint64_t new_size = 0;
  TP_TRY(restater.Measure(message, 0, &new_size));
  if (restater.is_done()) return CheckEncodedSize(new_size);
  return Fail(Code::kMalformed, "expected a field around each tensor, found none");
}

}  // namespace tensorproto
