// The usual line, walked by pointer: one flat object whose features have their kinds already, with
// no escapes and no nested arrays. That is several times as fast as LineWalker. Any other line, and
// every fault, is declined and left to LineWalker.
//
// A `line` here ends in its line break, at which every scan stops, and 32 more bytes are readable.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/wire/reader.h"
#include "formats/jsonl/lines.h"

namespace tensorproto::jsonl {

// Gives true if the line cannot change the kind of any feature. It does not check the values.
bool PassPlainLine(std::string_view line, LineFeatures& features);

class PlainLineConverter {
 public:
  // Gives the line's record, or nothing. It lasts until the next call, and has readable bytes
  // after it. The line must fit a Reader's window.
  std::string_view Convert(std::string_view line, LineFeatures& features);

 private:
  // A byte of a line gives at most four of a record, as "-1," gives ten.
  static constexpr size_t kRoom = 4 * Reader::kWindow + 64;

  std::array<uint8_t, kRoom> values_;
  std::array<uint8_t, kRoom> record_;
};

}  // namespace tensorproto::jsonl
