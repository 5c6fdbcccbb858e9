#include "core/tensor/decode_strings.h"

#include <array>
#include <cstring>

#include "core/wire/output.h"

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

// Copies the short string_val fields at the front of `fields`, and writes where each one ends,
// counting from `*copied`. Returns the bytes that it passed.
[[gnu::noinline]] size_t PackShort(std::span<const uint8_t> fields, Output& bytes, Output& offsets,
                                   uint32_t* copied) {
  constexpr uint8_t kTag = kStringVal << 3 | static_cast<int>(WireType::kDelimited);
  static_assert(Reader::kWindow / 2 * sizeof(uint32_t) <= Output::kWindow);
  uint8_t* const to = bytes.Reserve(fields.size());
  uint8_t* const ends = offsets.Reserve(fields.size() / 2 * sizeof(uint32_t));
  const uint8_t* const from = fields.data();
  const uint32_t base = *copied;
  size_t at = 0;
  size_t written = 0;
  size_t count = 0;
  while (at + 2 <= fields.size() && from[at] == kTag) {
    const size_t length = from[at + 1];
    if (length >= 0x80 || at + 2 + length > fields.size()) break;
    std::memcpy(to + written, from + at + 2, 32);
    for (size_t i = 32; i < length; i += 32) std::memcpy(to + written + i, from + at + 2 + i, 32);
    at += 2 + length;
    written += length;
    const uint32_t end = base + written;
    std::memcpy(ends + count++ * sizeof end, &end, sizeof end);
  }
  bytes.Commit(written);
  offsets.Commit(count * sizeof(uint32_t));
  *copied += written;
  return at;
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

[[gnu::noinline]] Status PackStrings(Reader& reader, const Header& header, const Runs& runs,
                                     const StringSizes& sizes, uint64_t count,
                                     PackedStrings* packed) {
  packed->count = count;
  packed->size = sizes.bytes + (count - sizes.distinct) * sizes.last;
  if (packed->size > INT32_MAX) {
    return Fail(Code::kLimitExceeded, "expected strings below 2 GiB in all, found {} bytes",
                {packed->size});
  }
  Output bytes(ArrayType::kUint8, packed->size);
  Output offsets(ArrayType::kInt32, (count + 1) * sizeof(int32_t));
  uint32_t copied = 0;
  const auto add = [&](Range string) {
    if (string.size != 0) bytes.Append(reader, string);
    copied += string.size;
    offsets.Append(reinterpret_cast<const uint8_t*>(&copied), sizeof copied);
  };
  add({});  // The offsets start with 0.
  if (IsWholeField(header, count)) {
    for (Fields field(reader, header.message, header.depth); field.Next();) {
      if (!field.Is(kStringVal)) continue;
      add(field.payload());
      field.Pass(PackShort(field.Ahead(), bytes, offsets, &copied));
    }
  } else {
    Selected selected(reader, header, runs);
    Range last;
    for (uint64_t i = 0; i < sizes.distinct && selected.Next(&last); ++i) add(last);
    for (uint64_t i = sizes.distinct; i < count && !offsets.failed(); ++i) add(last);
  }
  TP_TRY(bytes.Finish(&packed->bytes));
  return offsets.Finish(&packed->offsets);
}

}  // namespace tensorproto
