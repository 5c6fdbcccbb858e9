#include "formats/tfrecord/list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/events/list.h"
#include "formats/tensor/list.h"

namespace tensorproto {
namespace {

constexpr int kRecordsSampled = 16;
// An empty Example has this size. It says nothing of the other records.
constexpr uint64_t kMaxEmptyRecord = 2;

// A few raw bytes, or a user's own message, pass for a tensor more easily than for the others.
MessageKind VoteOf(MessageView record) {
  const Guess guess = GuessRecord(record);
  if (guess.kind != MessageKind::kTensor || IsPlainlyTensor(record)) return guess.kind;
  uint64_t dtype = 0;
  const bool has_dtype = record.Varint(kDTypeField, &dtype).ok() && FindDType(dtype) != nullptr;
  return guess.is_clean && has_dtype ? guess.kind : MessageKind::kUnknown;
}

Status ListRecord(MessageKind kind, bool may_differ, MessageView record, Row place,
                  Listing& listing) {
  const size_t before = listing.rows().size();
  Status status = ListMessage(kind, record, place, listing);
  const bool is_broken_tensor =
      kind == MessageKind::kTensor && status.ok() && listing.rows().back().dtype == 0;
  const bool is_empty = listing.rows().size() == before && record.range().size > kMaxEmptyRecord;
  if (may_differ && (!status.ok() || is_broken_tensor || is_empty)) {
    if (const Guess other = GuessRecord(record); other.is_clean && other.kind != kind) {
      listing.Truncate(before);
      status = ListMessage(other.kind, record, place, listing);
    }
  }
  if (status.ok() && is_empty && listing.rows().size() == before && kind != MessageKind::kEvent) {
    listing.AddUnlisted("records without a tensor", Crc32c().Add(record.reader(), record.range()));
  }
  if (status.ok()) return {};
  listing.Truncate(before);
  return listing.AddBroken(place.With(Source::kRecord, record.range(), Form::kString),
                           std::move(status));
}

}  // namespace

bool StartsRecord(Reader& head) {
  Record first;
  (void)ReadRecordHeader(head, Framing::kTfRecord, 0, &first);  // Reading it reports a fault.
  return first.end != 0 || StartsWithSoundPayload(head);
}

MessageKind GuessRecords(Reader& reader, std::span<const ShortRange> records) {
  using enum MessageKind;
  std::array<int, kMessageKindCount> votes{};
  const auto votes_for = [&](MessageKind kind) -> int& { return votes[static_cast<size_t>(kind)]; };
  int sampled = 0;
  for (const auto [offset, size] : records) {
    if (size <= kMaxEmptyRecord) continue;
    const MessageView record(reader, {offset, size});
    // The events after it need not hold anything that tells them.
    if (StartsEventFile(record)) return kEvent;
    ++votes_for(VoteOf(record));
    if (++sampled == kRecordsSampled) break;
  }
  // A SequenceExample without feature lists is an Example.
  if (votes_for(kSequenceExample) != 0) {
    votes_for(kSequenceExample) += std::exchange(votes_for(kExample), 0);
  }
  const auto best = std::max_element(votes.begin() + 1, votes.end());
  if (*best == 0 || *best < votes_for(kUnknown)) return kUnknown;
  return static_cast<MessageKind>(best - votes.begin());
}

Status ListRecords(Reader& reader, std::span<const ShortRange> records, MessageKind kind,
                   bool may_differ, uint64_t first_record, Listing& listing) {
  Row place;
  place.record = static_cast<double>(first_record);
  for (const auto [offset, size] : records) {
    TP_TRY(ListRecord(kind, may_differ, {reader, {offset, size}}, place, listing));
    ++place.record;
  }
  return {};
}

}  // namespace tensorproto
