// One walk over a TensorProto, which notes where its bulk fields lie and reads none of them.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/status.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"
#include "core/wire/fields.h"

namespace tensorproto {

// The occurrences of one data field. They are walked again when needed, so a message of a million
// tiny fields costs no memory.
struct Stored {
  uint32_t first = 0;  // From the start of the message.
  uint32_t pieces = 0;
  uint32_t bytes = 0;  // In all the payloads.
};

struct Layout {
  Range message;
  int depth = 0;
  int32_t dtype = 0;
  uint64_t dtype_offset = kNoOffset;
  Shape shape;  // Not checked, and cut off just past the highest rank.
  uint64_t shape_offset = kNoOffset;
  uint32_t present = 0;  // A bit for each data field that holds anything.
  // The last data field with a wire type that makes the parser skip it, or 0.
  uint32_t mistyped = 0;
  uint64_t mistyped_offset = kNoOffset;
  bool has_unknown_fields = false;
  bool has_unknown_rank = false;  // TensorFlow ignores this in a tensor.
  std::array<Stored, kFieldCount> stored;

  uint64_t OffsetOf(uint32_t field) const { return message.offset + stored[field].first; }
};

// Checks the wire format of all but packed varints, handles and variants.
Status ScanTensor(Reader& reader, Range message, int depth, Layout* layout);

// Reads a TensorShapeProto whose rank or sizes may be unknown, without the generated class.
Status ScanPartialShape(Reader& reader, Range message, PartialShape* shape);

// Checks what ScanTensor leaves, at any depth, in the fields whose bits are set in `fields`.
Status CheckPayloads(Reader& reader, const Layout& layout, uint32_t fields);

// Checks the wire format of a VariantTensorDataProto, at any depth.
Status CheckVariant(Reader& reader, Range message, int depth);

// The payloads of one data field, in order.
class Pieces {
 public:
  Pieces(Reader& reader, const Layout& layout, uint32_t field);

  bool Next(Range* payload) {
    while (left_ != 0 && fields_.Next()) {
      if (fields_.Is(field_) || fields_.Is(field_, unpacked_)) {
        --left_;
        *payload = fields_.payload();
        return true;
      }
    }
    return false;
  }

  // After an unpacked varint, copies some of those that follow it without their tags, and returns
  // their bytes. `to` needs `room` bytes and 8 spare ones.
  size_t TakeUnpacked(uint8_t* to, size_t room);

 private:
  Fields fields_;
  uint32_t field_;
  WireType unpacked_;
  uint32_t left_;
};

}  // namespace tensorproto
