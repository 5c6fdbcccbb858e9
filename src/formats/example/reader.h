// Finds the features of Examples and the values in them. Records in the layout that writers use
// are walked by pointer. Anything else, every fault included, goes through Fields, and so means
// what it means to protobuf.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "formats/common/window.h"
#include "wire/fields.h"

namespace tensorproto::example {

// The fields of Feature, by number.
// @typescript LIST_KINDS
enum class ListKind : uint8_t { kNone, kBytes, kFloat, kInt64 };

// "an int64_list".
const char* Describe(ListKind kind);

// The fields of SequenceExample. An Example has only the first.
enum class MapField : uint8_t { kFeatures = 1, kFeatureLists = 2 };

inline constexpr uint32_t kMaxKeyBytes = 4096;

// A message inside the current record, from whose start its range counts.
struct Stored {
  ShortRange range;
  // Whether `range` is instead a map entry with several values, which protobuf merges.
  bool is_in_parts = false;
};

struct Entry {
  ShortRange key;
  Stored value;
};

// As TakeField, for a map entry that is a key and then a value.
[[gnu::always_inline]] inline bool TakeEntry(const uint8_t* bytes, ShortRange& map, ShortRange* key,
                                             ShortRange* value) {
  // Most are under 128 bytes, so that one word holds the first two tags and their lengths.
  const auto head = Load<uint32_t>(bytes + map.offset);
  const uint32_t size = head >> 8 & 0xff;
  const uint32_t key_size = head >> 24;
  if ((head & 0x80ff80ff) == 0x000a000a && size + 2 <= map.size && key_size + 4 <= size) {
    *key = {map.offset + 4, key_size};
    *value = {key->end() + 2, size - key_size - 4};
    if (Load<uint16_t>(bytes + key->end()) != (DelimitedTag(2) | value->size << 8)) return false;
    map = {value->end(), map.size - size - 2};
    return true;
  }
  ShortRange rest = map;
  ShortRange entry;
  if (!TakeField(bytes, rest, DelimitedTag(1), &entry) ||
      !TakeField(bytes, entry, DelimitedTag(1), key) ||
      !TakeField(bytes, entry, DelimitedTag(2), value) || entry.size != 0) {
    return false;
  }
  map = rest;
  return true;
}

class ExampleReader {
 public:
  ExampleReader(Handle array, uint64_t size, std::span<const ShortRange> records)
      : records_(records), reader_(array, size), window_(array, records) {}

  size_t count() const { return records_.size(); }
  uint32_t SizeOf(size_t index) const { return records_[index].size; }
  RecordWindow& window() { return window_; }

  void Select(size_t index) {
    record_ = records_[index];
    bytes_ = window_.Load(index);
  }

  // Lists the entries of one of the record's maps in stored order, repeated keys included.
  Status ReadMap(MapField field);
  std::span<const Entry> entries() const { return {entries_.data(), entry_count_}; }

  // After ReadMap, refuses a record that holds anything but the maps up to `last`.
  Status CheckNothingElse(MapField last) const;

  // Whether any field has been passed over as unknown, in any record so far.
  bool has_skipped() const { return has_skipped_; }

  // Valid until the next call, and followed by readable bytes. Cut off just past kMaxKeyBytes.
  [[gnu::always_inline]] std::string_view Key(const Entry& entry) {
    const size_t size = std::min(entry.key.size, kMaxKeyBytes + 1);
    const uint8_t* key = bytes_ != nullptr ? bytes_ + entry.key.offset
                                           : reader_.Peek(RangeOf(entry.key).offset, size);
    return {reinterpret_cast<const char*>(key), size};
  }

  // Lists the Features of a FeatureList.
  Status ReadSteps(Stored list, std::vector<Stored>* steps);

  // Finds a Feature's kind, and its pieces: each string, number or packed run of numbers.
  [[gnu::always_inline]] Status ReadList(Stored feature) {
    return ReadOnePiece(feature) ? Status() : ReadPieces(feature);
  }
  ListKind kind() const { return kind_; }
  std::span<const ShortRange> pieces() const { return pieces_; }

  // The number of values in the pieces. It does not check them.
  uint64_t CountValues();

  // The record in the heap, or null if it is too large for that.
  uint8_t* bytes() const { return bytes_; }
  Reader& reader() { return reader_; }
  Range RangeOf(ShortRange part) const { return {record_.offset + part.offset, part.size}; }

 private:
  [[gnu::always_inline]] bool ReadOnePiece(Stored feature) {
    if (bytes_ == nullptr || feature.is_in_parts) return false;
    const uint8_t tag = bytes_[feature.range.offset];
    const uint32_t number = tag >> 3 & 3;
    ShortRange list;
    if (number == 0 || !TakeField(bytes_, feature.range, DelimitedTag(number), &list) ||
        !TakeField(bytes_, list, DelimitedTag(1), &only_piece_)) {
      return false;
    }
    kind_ = static_cast<ListKind>(number);
    pieces_ = {&only_piece_, 1};
    return (feature.range.size | list.size) == 0;
  }

  Status ReadPieces(Stored feature);
  Status AddPieces(ShortRange list);
  Status AddEntries(ShortRange map);
  Status AddEntry(ShortRange entry);
  // Visits each part of a message as a Fields.
  template <typename Visit>
  Status EachField(Stored message, const Visit& visit);

  Status Skip() {
    has_skipped_ = true;
    return {};
  }

  Fields FieldsOf(ShortRange part) { return {reader_, RangeOf(part)}; }
  ShortRange PayloadOf(const Fields& field) const {
    const Range payload = field.payload();
    return {static_cast<uint32_t>(payload.offset - record_.offset),
            static_cast<uint32_t>(payload.size)};
  }
  [[gnu::always_inline]] Entry& NewEntry() {
    if (entry_count_ == entries_.size()) [[unlikely]]
      entries_.resize(2 * entry_count_ + 16);
    return entries_[entry_count_++];
  }

  std::span<const ShortRange> records_;
  ShortRange record_;
  uint8_t* bytes_ = nullptr;
  std::vector<Entry> entries_;
  size_t entry_count_ = 0;
  bool has_feature_lists_ = false;
  bool has_skipped_ = false;
  uint32_t foreign_field_ = 0;
  ListKind kind_ = ListKind::kNone;
  std::span<const ShortRange> pieces_;
  ShortRange only_piece_;
  std::vector<ShortRange> many_pieces_;
  Reader reader_;
  RecordWindow window_;
};

// Refuses a key that is too long, or that protobuf would refuse.
Status CheckKey(std::string_view key);

Status CheckFeatureCount(size_t count);

Status WithFeatureName(std::string_view name, Status failure);

// Puts the feature's name before the message of a failure.
[[gnu::always_inline]] inline Status InFeature(std::string_view name, Status status) {
  return status.ok() ? Status() : WithFeatureName(name, std::move(status));
}

}  // namespace tensorproto::example
