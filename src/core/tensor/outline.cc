#include "core/tensor/outline.h"

#include <algorithm>

namespace tensorproto {
namespace {

const char* NameOf(const Fields& field) {
  if (field.number() >= kFieldCount) return nullptr;
  const FieldInfo& info = InfoOf(field.number());
  const bool is_packed = field.number() > kTensorContent && field.type() == WireType::kDelimited;
  return field.type() == info.type || is_packed ? info.name : nullptr;
}

// Is shown the stored values in order, and keeps the element that is sought.
class Search {
 public:
  Search(uint64_t index, uint64_t offset, size_t parts)
      : index_(index), offset_(offset), parts_(parts) {}

  bool done() const { return done_; }
  const std::optional<Location>& last() const { return last_; }

  void Visit(Range value) {
    if (seen_ % parts_ == 0) start_ = value.offset;
    if (++seen_ % parts_ != 0) return;
    last_ = {seen_ / parts_ - 1, {start_, value.end() - start_}};
    done_ = last_->index == index_ || value.end() > offset_;
  }

  // Jumps to just before the value that is sought, or the last, in a run of fixed-width values.
  void VisitRun(Range run, size_t width) {
    const uint64_t before_index =
        SaturatingProduct(index_, parts_) - std::min(seen_, SaturatingProduct(index_, parts_));
    const uint64_t before_offset = (offset_ - std::min(offset_, run.offset)) / width;
    const uint64_t ahead = std::min({run.size / width, before_index, before_offset});
    const uint64_t skipped = ahead - std::min<uint64_t>(ahead, 3);
    seen_ += skipped;
    for (uint64_t at = run.offset + skipped * width; at < run.end() && !done_; at += width) {
      Visit({at, width});
    }
  }

  void VisitVarints(Reader& reader, Range run) {
    for (uint64_t start = run.offset, at = start; at < run.end() && !done_;) {
      if (*reader.Peek(at++, 1) >= 0x80) continue;
      Visit({start, at - start});
      start = at;
    }
  }

 private:
  uint64_t index_;
  uint64_t offset_;
  size_t parts_;
  uint64_t seen_ = 0;
  uint64_t start_ = 0;
  bool done_ = false;
  std::optional<Location> last_;
};

}  // namespace

std::vector<FieldSpan> ListFields(Reader& reader, Range message) {
  std::vector<FieldSpan> spans;
  for (Fields field(reader, message); field.Next();) {
    const uint64_t end = field.payload().end();
    if (!spans.empty() && field.Is(spans.back().number, spans.back().type)) {
      spans.back().bytes.size = end - spans.back().bytes.offset;
      ++spans.back().occurrences;
    } else if (spans.size() < kMaxFieldSpans) {
      spans.push_back({field.number(),
                       NameOf(field),
                       field.type(),
                       {field.start(), end - field.start()},
                       field.payload().offset,
                       1});
    } else {
      break;
    }
  }
  return spans;
}

std::optional<Location> Locate(Reader& reader, const Header& header, uint64_t index,
                               uint64_t offset) {
  if (header.source == 0) return std::nullopt;
  const DType& dtype = *header.type;
  Search search(index, offset, dtype.parts());
  Range piece;
  if (dtype.is_numeric()) {
    for (Pieces pieces(reader, header, header.source); !search.done() && pieces.Next(&piece);) {
      if (InfoOf(header.source).type == WireType::kVarint) {
        search.VisitVarints(reader, piece);
      } else {
        search.VisitRun(piece, dtype.width() / dtype.parts());
      }
    }
  } else {
    for (Payloads payloads(reader, header); !search.done() && payloads.Next(&piece);)
      search.Visit(piece);
  }
  const std::optional<Location>& found = search.last();
  if (!found || found->index >= header.count) return std::nullopt;
  const bool matches = offset == UINT64_MAX
                           ? index < header.count && (search.done() || dtype.kind <= Kind::kString)
                           : search.done() && found->bytes.offset <= offset;
  return matches ? found : std::nullopt;
}

}  // namespace tensorproto
