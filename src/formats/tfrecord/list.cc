#include "formats/tfrecord/list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/common/scoring.h"
#include "formats/protobuf/messages.h"

namespace tensorproto {
namespace {

constexpr int kRecordsSampled = 16;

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

}  // namespace tensorproto
