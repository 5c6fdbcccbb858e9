#include "core/tensor/decode_numbers.h"

#include <algorithm>
#include <array>

#include "core/kernels/narrow_bytes.h"
#include "core/tensor/varint_stream.h"
#include "core/wire/output.h"

namespace tensorproto {
namespace {

using Element = std::array<uint8_t, 16>;

IntegerFormat FormatOf(const DType& dtype) { return {dtype.bits, dtype.kind == Kind::kSigned}; }

bool HoldsVarints(const Header& header) {
  return header.source != 0 && InfoOf(header.source).type == WireType::kVarint;
}

void WarnOfWrapping(const Header& header, Warnings& warnings) {
  warnings.Add(
      "OUT_OF_RANGE", header.OffsetOf(header.source),
      "expected values that {} can hold in {}, found some out of range; {}",
      {header.type->name, InfoOf(header.source).name,
       header.type->kind == Kind::kBool ? "they become true" : "only their low bits count"});
}

// Finds bytes of a fixed-width field, as if its pieces were joined. It only moves forward.
class FixedStream {
 public:
  FixedStream(Reader& reader, const Header& header) : pieces_(reader, header, header.source) {}

  // Gives the place in the input of the front of `wanted`, and takes that much off it.
  bool Take(Range& wanted, Range* found) {
    if (wanted.size == 0) return false;
    while (wanted.offset >= passed_ + piece_.size) {
      passed_ += piece_.size;
      if (!pieces_.Next(&piece_)) return false;
    }
    const uint64_t skipped = wanted.offset - passed_;
    *found = {piece_.offset + skipped, std::min(wanted.size, piece_.size - skipped)};
    wanted = {wanted.offset + found->size, wanted.size - found->size};
    return true;
  }

 private:
  Pieces pieces_;
  Range piece_;
  uint64_t passed_ = 0;
};

// Whole elements in a fixed-width field.
uint64_t CountFixed(const Header& header, Warnings& warnings) {
  const uint32_t bytes = header.stored[header.source].bytes;
  const auto width = static_cast<uint32_t>(header.type->width());
  if (bytes % width != 0) {
    warnings.Add("UNPAIRED_VALUE", header.OffsetOf(header.source),
                 "expected pairs of values in {}, found an odd number; the last is ignored",
                 {InfoOf(header.source).name});
  }
  WarnOfExtraValues(header, bytes / width, warnings);
  return bytes / width;
}

// Passes content with spare bits through a window, where it is checked and made canonical.
// `out` may be null.
[[gnu::noinline]] Status FilterContent(Reader& reader, const DType& dtype, Range bytes, Output* out,
                                       bool* wrapped) {
  alignas(16) std::array<uint8_t, Output::kWindow> window;
  for (uint64_t at = bytes.offset; at < bytes.end(); at += window.size()) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(window.size(), bytes.end() - at));
    reader.Read({at, size}, window.data());
    if (dtype.kind != Kind::kBool) {
      *wrapped |= KeepLowBits(window.data(), size, FormatOf(dtype));
    } else if (const size_t bad = FindOutOfRange(window.data(), size, FormatOf(dtype));
               bad < size) {
      return FailAt(Code::kInvalidValue, at + bad,
                    "expected 0 or 1 for a bool in tensor_content, found {}", {window[bad]});
    }
    if (out != nullptr) out->Append(window.data(), size);
  }
  return {};
}

// These two copy the selected elements that are stored, count them in `copied`, and give the last
// stored element, which stands for the rest.
Status CopyFixed(Reader& reader, const Header& header, Runs runs, uint64_t wanted, Output& out,
                 uint64_t* copied, Element* last, Warnings& warnings) {
  const uint64_t stored = CountFixed(header, warnings);
  const size_t width = header.type->width();
  FixedStream stream(reader, header);
  bool wrapped = false;
  for (Range run, found; runs.Next(&run) && run.offset < stored && !out.failed();) {
    run.size = std::min(run.size, stored - run.offset);
    for (Range bytes{run.offset * width, run.size * width}; stream.Take(bytes, &found);) {
      if (header.type->has_spare_bits()) {
        TP_TRY(FilterContent(reader, *header.type, found, &out, &wrapped));
      } else {
        out.Append(reader, found);
      }
    }
    *copied += run.size;
  }
  if (wrapped) WarnOfWrapping(header, warnings);
  if (*copied == wanted || stored == 0) return {};
  FixedStream again(reader, header);
  uint8_t* to = last->data();
  for (Range bytes{(stored - 1) * width, width}, found; again.Take(bytes, &found);
       to += found.size) {
    reader.Read(found, to);
  }
  if (header.type->is_sub_byte()) KeepLowBits(last->data(), 1, FormatOf(*header.type));
  return {};
}

Status FinishVarints(VarintStream& stream, const Header& header, Warnings& warnings) {
  TP_TRY(stream.Finish());
  WarnOfExtraValues(header, stream.end(), warnings);
  if (stream.out_of_range()) WarnOfWrapping(header, warnings);
  return {};
}

[[gnu::noinline]] Status CopyVarints(Reader& reader, const Header& header, Runs runs, Output& out,
                                     uint64_t* copied, Element* last, Warnings& warnings) {
  const size_t width = header.type->width();
  VarintStream stream(reader, header, header.source, FormatOf(*header.type));
  Range run;
  while (run.size != 0 || runs.Next(&run)) {
    if (run.offset >= stream.end()) {
      if (!stream.Next()) break;
      continue;
    }
    const uint64_t count = std::min(run.size, stream.end() - run.offset);
    out.Append(stream.at(run.offset), count * width);
    run = {run.offset + count, run.size - count};
    *copied += count;
  }
  TP_TRY(FinishVarints(stream, header, warnings));
  if (stream.end() > stream.begin()) std::copy_n(stream.at(stream.end() - 1), width, last->data());
  return {};
}

// Makes the data a view of the input, if it lies there in one aligned stretch and as it should be.
[[gnu::noinline]] Status TryView(Reader& reader, const Header& header, Runs runs, Tensor* tensor) {
  const DType& dtype = *header.type;
  if (header.source == 0 || HoldsVarints(header) || dtype.is_sub_byte()) return {};
  Range run;
  if (!runs.Next(&run) || run.size != tensor->count || run.end() > header.message.size) return {};
  Range wanted{run.offset * dtype.width(), run.size * dtype.width()};
  Range found;
  if (!FixedStream(reader, header).Take(wanted, &found) || wanted.size != 0) return {};
  if (dtype.kind == Kind::kBool) TP_TRY(FilterContent(reader, dtype, found, nullptr, nullptr));
  tensor->data = host::View(dtype.array, reader.array(), found);
  return {};
}

}  // namespace

[[gnu::noinline]] Status DecodeNumbers(Reader& reader, const Header& header, const Runs& runs,
                                       bool copy, Tensor* tensor, Warnings& warnings) {
  if (!copy) {
    TP_TRY(TryView(reader, header, runs, tensor));
    if (tensor->data != kNoHandle) {
      CountFixed(header, warnings);
      return {};
    }
  }
  Output out(header.type->array, tensor->byte_size(), tensor->data);
  uint64_t copied = 0;
  Element last{};
  if (HoldsVarints(header)) {
    TP_TRY(CopyVarints(reader, header, runs, out, &copied, &last, warnings));
  } else if (header.source != 0) {
    TP_TRY(CopyFixed(reader, header, runs, tensor->count, out, &copied, &last, warnings));
  }
  if (copied < tensor->count) out.Repeat(last.data(), header.type->width(), tensor->count - copied);
  return out.Finish(&tensor->data);
}

Status AuditNumbers(Reader& reader, const Header& header, uint64_t* stored, Warnings& warnings) {
  *stored = 0;
  if (HoldsVarints(header)) {
    VarintStream stream(reader, header, header.source, FormatOf(*header.type));
    TP_TRY(FinishVarints(stream, header, warnings));
    *stored = stream.end();
  } else if (header.source != 0) {
    *stored = CountFixed(header, warnings);
    bool wrapped = false;
    if (Range content;
        header.type->has_spare_bits() && Pieces(reader, header, header.source).Next(&content)) {
      TP_TRY(FilterContent(reader, *header.type, content, nullptr, &wrapped));
    }
    if (wrapped) WarnOfWrapping(header, warnings);
  }
  return {};
}

}  // namespace tensorproto
