// The one parser of Examples, which finds their features and the values in them. Records in the
// layout that writers use are walked by pointer. Anything else, every fault included, goes through
// Fields, and so means what it means to protobuf.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/tensor/dtype.h"
#include "core/wire/fields.h"
#include "formats/example/fields.h"
#include "listing/window.h"

namespace tensorproto::example {

// "an int64_list".
const char* Describe(ListKind kind);
// `kind` must not be kNone.
const DType& DTypeOf(ListKind kind);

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
  constexpr uint32_t kTags = DelimitedTag(kEntryField) | DelimitedTag(kMapKey) << 16;
  const auto head = Load<uint32_t>(bytes + map.offset);
  const uint32_t size = head >> 8 & 0xff;
  const uint32_t key_size = head >> 24;
  if ((head & 0x80ff80ff) == kTags && size + 2 <= map.size && key_size + 4 <= size) {
    *key = {map.offset + 4, key_size};
    *value = {key->end() + 2, size - key_size - 4};
    const uint32_t value_head = DelimitedTag(kMapValue) | value->size << 8;
    if (Load<uint16_t>(bytes + key->end()) != value_head) return false;
    map = {value->end(), map.size - size - 2};
    return true;
  }
  ShortRange rest = map;
  ShortRange entry;
  if (!TakeField(bytes, rest, DelimitedTag(kEntryField), &entry) ||
      !TakeField(bytes, entry, DelimitedTag(kMapKey), key) ||
      !TakeField(bytes, entry, DelimitedTag(kMapValue), value) || entry.size != 0) {
    return false;
  }
  map = rest;
  return true;
}

// Parses the current record. The classes below choose which that is.
class ExampleParser {
 public:
  // Lists the entries of one of the record's maps in stored order, repeated keys included.
  Status ReadMap(MapField field);
  std::span<const Entry> entries() const { return {entries_.data(), entry_count_}; }

  // After ReadMap, refuses a record that holds anything but the maps up to `last`.
  Status CheckNothingElse(MapField last) const;

  // Whether any of the record has been passed over so far, as an unknown field or a replaced name.
  bool has_skipped() const { return has_skipped_; }
  // Whether so far each map came in one field, and each of its entries had a name and a value. A
  // list of Examples also parses as an Example, but never as a regular one.
  bool is_regular() const { return is_regular_; }

  // Valid until the next call, and followed by readable bytes. Cut off just past kMaxKeyBytes.
  [[gnu::always_inline]] std::string_view Key(const Entry& entry) {
    const size_t size = std::min(entry.key.size, kMaxKeyBytes + 1);
    const uint8_t* key = bytes_ != nullptr ? bytes_ + entry.key.offset
                                           : reader_.Peek(RangeOf(entry.key).offset, size);
    return {reinterpret_cast<const char*>(key), size};
  }

  // Adds the Features of a FeatureList to `steps`.
  Status ReadSteps(Stored list, std::vector<ShortRange>* steps);

  // Finds a Feature's kind, and its pieces: each string, number or packed run of numbers.
  [[gnu::always_inline]] Status ReadList(Stored feature) {
    return ReadOnePiece(feature) ? Status() : ReadPieces(feature);
  }
  ListKind kind() const { return kind_; }
  std::span<const ShortRange> pieces() const { return pieces_; }

  // The number of values in the pieces. It does not check them.
  uint64_t CountValues();
  // Refuses a piece that ends inside a number.
  Status CheckPieces();

  // Visits the bytes of a part of the record, in runs that split no float.
  template <typename Visit>
  [[gnu::always_inline]] void EachRun(ShortRange part, const Visit& visit) {
    for (uint32_t at = part.offset; at < part.end(); at += Reader::kWindow) {
      const size_t size = std::min<size_t>(Reader::kWindow, part.end() - at);
      visit(std::span(bytes_ != nullptr ? bytes_ + at : reader_.Peek(record_.offset + at, size),
                      size));
    }
  }

  // The record in the heap, or null if it is too large for that.
  uint8_t* bytes() const { return bytes_; }
  Reader& reader() { return reader_; }
  Range RangeOf(ShortRange part) const { return {record_.offset + part.offset, part.size}; }

 protected:
  explicit ExampleParser(Reader& reader) : reader_(reader) {}

  // `bytes` are null, or a copy of the record with RecordWindow::kSlack bytes after it.
  void Start(Range record, uint8_t* bytes) {
    record_ = record;
    bytes_ = bytes;
    has_skipped_ = false;
    is_regular_ = true;
  }

 private:
  [[gnu::always_inline]] bool ReadOnePiece(Stored feature) {
    if (bytes_ == nullptr || feature.is_in_parts) return false;
    const uint8_t tag = bytes_[feature.range.offset];
    const uint32_t number = tag >> 3 & 3;
    ShortRange list;
    if (number == 0 || !TakeField(bytes_, feature.range, DelimitedTag(number), &list) ||
        !TakeField(bytes_, list, DelimitedTag(kItemField), &only_piece_)) {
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

  Reader& reader_;
  Range record_;
  uint8_t* bytes_ = nullptr;
  std::vector<Entry> entries_;
  size_t entry_count_ = 0;
  bool has_feature_lists_ = false;
  bool has_skipped_ = false;
  bool is_regular_ = true;
  uint32_t foreign_field_ = 0;
  uint64_t foreign_offset_ = 0;
  ListKind kind_ = ListKind::kNone;
  std::span<const ShortRange> pieces_;
  ShortRange only_piece_;
  std::vector<ShortRange> many_pieces_;
};

// Parses many records that lie in one array.
class ExampleReader : public ExampleParser {
 public:
  ExampleReader(Handle array, uint64_t size, std::span<const ShortRange> records)
      : ExampleParser(array_reader_),
        records_(records),
        array_reader_(array, size),
        window_(array, records) {}

  size_t count() const { return records_.size(); }
  uint32_t SizeOf(size_t index) const { return records_[index].size; }
  RecordWindow& window() { return window_; }

  void Select(size_t index) {
    Start({records_[index].offset, records_[index].size}, window_.Load(index));
  }

 private:
  std::span<const ShortRange> records_;
  Reader array_reader_;
  RecordWindow window_;
};

// Parses one message at a time, wherever it lies in a reader's bytes.
class LoneExample : public ExampleParser {
 public:
  explicit LoneExample(Reader& reader) : ExampleParser(reader) {}

  Status Load(Range message);

 private:
  alignas(16) std::array<uint8_t, RecordWindow::kMaxRecord + RecordWindow::kSlack> copy_;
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
