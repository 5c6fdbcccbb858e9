#include "formats/checkpoint/v2.h"

#include "checksums/crc32c.h"
#include "core/base/limits.h"
#include "core/wire/message.h"
#include "core/wire/numbers.h"
#include "formats/checkpoint/checkpoint.h"
#include "formats/checkpoint/table.h"
#include "listing/proto_builder.h"
#include "tensorflow/checkpoint.pb.h"

namespace tensorproto {
namespace {

constexpr uint64_t kCrcBytes = 4;

Status Compare(const Crc32c& crc, uint32_t checksum) {
  if (crc.masked() == checksum) return {};
  return Fail(Code::kChecksumMismatch,
              "its bytes fail their checksum; the data shard is damaged or belongs to another "
              "checkpoint: copy it again");
}

Status CheckPlace(const tensorflow::BundleEntryProto& entry, const Shape& shape) {
  if (entry.shard_id() < 0 || entry.offset() < 0 || entry.size() < 0 ||
      entry.offset() > kMaxSafeInteger - entry.size()) {
    return Fail(Code::kMalformed, "expected a place in a shard, found {} bytes at {} of shard {}",
                {entry.size(), entry.offset(), entry.shard_id()});
  }
  const DType* dtype = FindDType(entry.dtype());
  uint64_t count = 0;
  if (dtype == nullptr || !dtype->is_numeric() || !entry.slices().empty()) return {};
  TP_TRY(CountElements(shape, &count));
  if (SaturatingProduct(count, dtype->width()) == static_cast<uint64_t>(entry.size())) return {};
  return Fail(Code::kSizeMismatch, "expected {} of {} for {} {}, found {}",
              {Plural(count, "element"), Plural(dtype->width(), "byte"), dtype->name,
               ShapeText(shape), Plural(entry.size(), "byte")});
}

Status Misfit(uint64_t count, Reader& stored) {
  return Fail(Code::kChecksumMismatch,
              "the lengths of its {} do not add up to its {}; the data shard is damaged or belongs "
              "to another checkpoint: copy it again",
              {Plural(count, "element"), Plural(stored.size(), "byte")});
}

// All the lengths, a checksum of them, then all the bytes. Without that checksum it is the layout
// of tensor_content.
Status WriteStrings(Reader& stored, uint64_t count, Crc32c& crc, ProtoBuilder& out) {
  Range rest{0, stored.size()};
  uint64_t total = 0;
  for (uint64_t i = 0, length = 0; i < count; ++i, total += length) {
    if (!TakeVarint(stored, rest, &length) || length > kMaxEncodedBytes)
      return Misfit(count, stored);
    crc.Add(&length, sizeof(uint32_t));
  }
  if (rest.size != kCrcBytes + total) return Misfit(count, stored);
  crc.Add(stored, rest);
  out.Begin(kTensorContent, rest.offset + total);
  out.Append(Range{0, rest.offset});
  out.Append(Range{rest.offset + kCrcBytes, total});
  return {};
}

// For each element its length, its message, and the checksum so far.
Status WriteVariants(Reader& stored, uint64_t count, Crc32c& crc, ProtoBuilder& out) {
  Range rest{0, stored.size()};
  for (uint64_t i = 0, length = 0; i < count; ++i) {
    if (!TakeVarint(stored, rest, &length) || length > rest.size ||
        rest.size - length < kCrcBytes) {
      return Misfit(count, stored);
    }
    const uint64_t size = length + kCrcBytes;
    crc.Add(&length, sizeof length).Add(stored, {rest.offset, size});
    out.Field(kVariantVal, Range{rest.offset, length});
    rest = {rest.offset + size, rest.size - size};
  }
  return rest.size == 0 ? Status() : Misfit(count, stored);
}

}  // namespace

Status ListBundleEntry(const std::string& name, MessageView value, Listing& listing) {
  tensorflow::BundleEntryProto entry;
  Status status = ParseMessage(value.reader(), value.range(), "BundleEntryProto", &entry);
  const Shape shape = ShapeFromProto(entry.shape());
  if (status.ok()) status = CheckPlace(entry, shape);
  if (!status.ok()) {
    Row row = Row().With(Source::kVariable, {});
    row.name = listing.Intern(name);
    status.error().offset = kNoOffset;  // It would count from the start of a block.
    return listing.AddBroken(row, std::move(status));
  }
  Row row = Row().With(Source::kVariable, {static_cast<uint64_t>(entry.offset()),
                                           static_cast<uint64_t>(entry.size())});
  row.shard = entry.shard_id();
  row.checksum = entry.crc32c();
  return ListVariable(name, entry.dtype(), shape, entry.slices(), row, listing);
}

Status ListBundleBlock(Reader& block, bool of_slices, Listing& listing) {
  BlockEntries entries(block);
  while (entries.Next()) {
    // The empty key is the header's, and a slice's starts with a zero.
    const std::string& key = entries.key();
    if (key.empty() || (key[0] == '\0') != of_slices) continue;
    TP_TRY(ListBundleEntry(of_slices ? HexKey(key) : key, {block, entries.value()}, listing));
  }
  return entries.Finish();
}

Status CheckBundleChecksum(Reader& stored, uint32_t checksum) {
  return Compare(Crc32c().Add(stored, {0, stored.size()}), checksum);
}

Status BundleToProto(Reader& stored, const DType& dtype, const Shape& shape, uint32_t checksum,
                     Handle* proto) {
  if (dtype.kind != Kind::kString && dtype.kind != Kind::kVariant) {
    return Fail(Code::kUnsupported, "expected a dtype that a checkpoint can store, found {}",
                {dtype.name});
  }
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  Crc32c crc;
  const auto write = [&](ProtoBuilder& out) {
    crc = {};
    out.Header(dtype.number, shape);
    return (dtype.kind == Kind::kString ? WriteStrings : WriteVariants)(stored, count, crc, out);
  };
  TP_TRY(BuildProto(stored, write, proto));
  return Compare(crc, checksum);
}

}  // namespace tensorproto
