// Finds fields in a message that is too large for its generated class, and copies only names.
#pragma once

#include <string>

#include "core/wire/fields.h"
#include "core/wire/named_ranges.h"

namespace tensorproto {

inline constexpr uint64_t kMaxNameBytes = uint64_t{1} << 16;

class MessageView {
 public:
  MessageView(Reader& reader, Range range) : reader_(reader), range_(range) {}
  explicit MessageView(Reader& reader) : MessageView(reader, {0, reader.size()}) {}

  Reader& reader() const { return reader_; }
  Range range() const { return range_; }
  Fields fields() const { return {reader_, range_}; }
  // Another message in the same bytes.
  MessageView At(Range range) const { return {reader_, range}; }

  // Calls `visit` with each length-delimited field `number`. Visiting every occurrence of a field
  // that is not repeated merges them, as protobuf does.
  template <typename Visit>
  Status Each(uint32_t number, const Visit& visit) const {
    Fields field = fields();
    while (field.Next()) {
      if (field.Is(number)) TP_TRY(visit(At(field.payload())));
    }
    return field.Finish();
  }

  // These give the last occurrence, and leave the result alone if there is none.
  Status Bytes(uint32_t number, Range* bytes) const;
  Status Text(uint32_t number, std::string* text) const;
  Status Varint(uint32_t number, uint64_t* value) const;

  // All of the view as a name.
  Status AsText(std::string* text) const;

  // Adds the entries of the map field `number`.
  Status ReadMap(uint32_t number, NamedRanges* map) const;

 private:
  Reader& reader_;
  Range range_;
};

}  // namespace tensorproto
