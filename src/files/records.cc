#include "files/records.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "files/crc32c.h"
#include "files/guess.h"
#include "files/messages.h"
#include "files/numbers.h"
#include "tensor/encode.h"
#include "wire/output.h"

namespace tensorproto {
namespace {

constexpr uint64_t kLengthBytes = 8;
constexpr uint64_t kCrcBytes = 4;
constexpr uint64_t kHeaderBytes = kLengthBytes + kCrcBytes;
// Few enough that the host can drop their entries before its collector has to move them.
constexpr uint64_t kMaxBatchRecords = 512;
constexpr int kRecordsSampled = 16;

struct Record {
  Range payload;
  uint64_t end = 0;  // 0 if the header is not all there.
};

Status ReadRecordHeader(Reader& reader, Framing framing, uint64_t offset, Record* record) {
  const uint64_t left = reader.size() - offset;
  uint64_t size = 0;
  *record = {};
  if (framing == Framing::kDelimited) {
    Status status = ReadDelimited(reader, {offset, left}, &record->payload);
    if (!status.ok() && status.error().code != Code::kTruncated) return status;
    if (record->payload.offset == 0) return {};
    size = record->payload.size;
    record->end = record->payload.end();
  } else {
    if (left < kHeaderBytes) return {};
    size = ReadFixed<uint64_t>(reader, offset);
    if (Crc32c().Add(&size, kLengthBytes).masked() !=
        ReadFixed<uint32_t>(reader, offset + kLengthBytes)) {
      return FailAt(Code::kChecksumMismatch, offset,
                    "its length fails its checksum, so no later record can be found; the file is "
                    "damaged: copy or write it again");
    }
    record->payload = {offset + kHeaderBytes, size};
    record->end = record->payload.end() + kCrcBytes;
  }
  if (size <= kMaxEncodedBytes) return {};
  return FailAt(Code::kLimitExceeded, offset,
                "expected a record below the limit of 2 GiB, found one of {} MiB", {size >> 20});
}

bool HasSoundPayload(Reader& reader, Range payload) {
  return Crc32c().Add(reader, payload).masked() == ReadFixed<uint32_t>(reader, payload.end());
}

// A few raw bytes pass for a tensor more easily than for the others.
MessageKind VoteOf(MessageView record) {
  const Guess guess = GuessRecord(record);
  return guess.is_clean || guess.kind != MessageKind::kTensor ? guess.kind : MessageKind::kUnknown;
}

Status ListRecord(MessageKind kind, bool may_differ, MessageView record, Row place,
                  Listing& listing) {
  const size_t before = listing.rows().size();
  Status status = ListMessage(kind, record, place, listing);
  const bool is_broken_tensor =
      kind == MessageKind::kTensor && status.ok() && listing.rows().back().dtype == 0;
  if (may_differ && (!status.ok() || is_broken_tensor)) {
    if (const Guess other = GuessRecord(record); other.is_clean && other.kind != kind) {
      listing.Truncate(before);
      status = ListMessage(other.kind, record, place, listing);
    }
  }
  if (status.ok()) return {};
  listing.Truncate(before);
  return listing.AddBroken(place.With(Source::kRecord, record.range()), std::move(status));
}

}  // namespace

Status MeasureBatch(Reader& reader, Framing framing, Batch* batch) {
  while (batch->size < reader.size()) {
    Record record;
    Status status = ReadRecordHeader(reader, framing, batch->size, &record);
    if (!status.ok()) return batch->count == 0 ? std::move(status) : Status();
    if (record.end == 0) break;
    if (record.end > reader.size() || batch->count == kMaxBatchRecords) {
      batch->next_size = record.end - batch->size;
      break;
    }
    batch->size = record.end;
    ++batch->count;
  }
  return {};
}

MessageKind GuessRecords(Reader& reader) {
  using enum MessageKind;
  std::array<int, static_cast<size_t>(kModelMetadata) + 1> votes{};
  const auto votes_for = [&](MessageKind kind) -> int& { return votes[static_cast<size_t>(kind)]; };
  int sampled = 0;
  for (Record record; record.end < reader.size() && sampled < kRecordsSampled;) {
    if (!ReadRecordHeader(reader, Framing::kTfRecord, record.end, &record).ok()) break;
    if (record.end == 0 || record.end > reader.size()) break;
    if (record.payload.size == 0 || !HasSoundPayload(reader, record.payload)) continue;
    ++votes_for(VoteOf({reader, record.payload}));
    ++sampled;
  }
  // A SequenceExample without feature lists is an Example.
  if (votes_for(kSequenceExample) != 0) {
    votes_for(kSequenceExample) += std::exchange(votes_for(kExample), 0);
  }
  const auto best = std::max_element(votes.begin() + 1, votes.end());
  if (*best == 0 || *best < votes_for(kUnknown)) return kUnknown;
  return static_cast<MessageKind>(best - votes.begin());
}

Status ListRecords(Reader& reader, Framing framing, MessageKind kind, bool may_differ,
                   uint64_t first_record, Listing& listing) {
  Row place;
  place.record = static_cast<double>(first_record);
  for (Record record; record.end < reader.size(); ++place.record) {
    const uint64_t start = record.end;
    TP_TRY(ReadRecordHeader(reader, framing, start, &record));
    if (record.end == 0 || record.end > reader.size()) {
      return FailAt(Code::kTruncated, start, "expected a whole record, found the end of the bytes");
    }
    if (framing == Framing::kDelimited || HasSoundPayload(reader, record.payload)) {
      TP_TRY(ListRecord(kind, may_differ, {reader, record.payload}, place, listing));
      continue;
    }
    TP_TRY(listing.AddBroken(
        place.With(Source::kRecord, record.payload),
        FailAt(Code::kChecksumMismatch, start,
               "its data fails its checksum; the file is damaged: copy or write it again")));
  }
  return {};
}

bool StartsWithSoundPayload(Reader& reader) {
  if (reader.size() <= kHeaderBytes + kCrcBytes) return false;
  const auto size = ReadFixed<uint64_t>(reader, 0);
  return size <= reader.size() - kHeaderBytes - kCrcBytes &&
         HasSoundPayload(reader, {kHeaderBytes, size});
}

Status WriteRecords(std::span<const Payload> payloads, Handle* file) {
  uint64_t total = 0;
  for (const Payload& payload : payloads) {
    TP_TRY(CheckEncodedSize(payload.size));
    total += kHeaderBytes + payload.size + kCrcBytes;
  }
  Output out(ArrayType::kUint8, total);
  const auto append = [&out](auto number) {
    out.Append(reinterpret_cast<const uint8_t*>(&number), sizeof number);
  };
  for (const auto [array, size] : payloads) {
    Reader reader(array, size);
    append(size);
    append(Crc32c().Add(&size, kLengthBytes).masked());
    if (size != 0) out.Append(reader, {0, size});
    append(Crc32c().Add(reader, {0, size}).masked());
  }
  return out.Finish(file);
}

}  // namespace tensorproto
