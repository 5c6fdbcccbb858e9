#include "tensor/decode_strings.h"

#include <array>
#include <cstring>

#include "wire/output.h"

namespace tensorproto {
namespace {

// The selected strings, ending with the last stored one if the selection reaches or passes it.
class Selected {
 public:
  Selected(Reader& reader, const Header& header, Runs runs)
      : payloads_(reader, header), runs_(std::move(runs)) {}

  bool Next(Range* string) {
    if (passed_ >= payloads_.stored() || (run_.size == 0 && !runs_.Next(&run_))) return false;
    for (; passed_ <= run_.offset && passed_ < payloads_.stored(); ++passed_) {
      if (!payloads_.Next(string)) return false;
    }
    run_ = {run_.offset + 1, run_.size - 1};
    return true;
  }

 private:
  Payloads payloads_;
  Runs runs_;
  Range run_;
  uint64_t passed_ = 0;
};

// Whether `count` selected strings are just those in string_val, with no slice, fill or extra.
bool IsWholeField(const Header& header, uint64_t count) {
  return header.source == kStringVal && count == header.count &&
         count == header.stored[kStringVal].pieces;
}

}  // namespace

StringSizes MeasureStrings(Reader& reader, const Header& header, const Runs& runs, uint64_t count) {
  if (IsWholeField(header, count)) return {count, header.stored[kStringVal].bytes, 0};
  StringSizes sizes;
  Selected selected(reader, header, runs);
  for (Range string; selected.Next(&string);) {
    sizes = {sizes.distinct + 1, sizes.bytes + string.size, string.size};
  }
  return sizes;
}

[[gnu::noinline]] Status DecodeStrings(Reader& reader, const Header& header, const Runs& runs,
                                       const StringSizes& sizes, bool copy, Tensor* tensor) {
  using Span = std::array<uint32_t, 2>;
  Output spans(ArrayType::kUint32, sizes.distinct * sizeof(Span));
  Output bytes(ArrayType::kUint8, sizes.bytes);
  uint64_t copied = 0;
  const auto add_span = [&](Range string) __attribute__((always_inline)) {
    const uint64_t offset = copy ? copied : string.offset - header.message.offset;
    const Span span = {static_cast<uint32_t>(offset), static_cast<uint32_t>(string.size)};
    std::memcpy(spans.Reserve(sizeof span), span.data(), sizeof span);
    spans.Commit(sizeof span);
    copied += string.size;
  };
  const auto add = [&](Range string) {
    add_span(string);
    if (copy) bytes.Append(reader, string);
  };
  if (IsWholeField(header, tensor->count)) {
    for (Fields field(reader, header.message, header.depth); field.Next();) {
      if (!field.Is(kStringVal)) continue;
      add(field.payload());
      field.PassShort(kStringVal, [&](Range string, const uint8_t* from) {
        add_span(string);
        if (copy) bytes.AppendPeeked(from, string.size);
      });
    }
  } else {
    Selected selected(reader, header, runs);
    for (Range string; selected.Next(&string);) add(string);
  }
  Handle span_array = kNoHandle;
  Handle byte_array = kNoHandle;
  TP_TRY(spans.Finish(&span_array));
  if (copy) {
    TP_TRY(bytes.Finish(&byte_array));
  } else {
    byte_array = host::View(ArrayType::kUint8, reader.array(), header.message);
  }
  tensor->data = host::MakeStrings(byte_array, span_array, tensor->count);
  return tensor->data == kNoHandle ? OutOfMemory(tensor->count * sizeof(Span)) : Status();
}

}  // namespace tensorproto
