#include "formats/jsonl/message_writer.h"

#include <algorithm>
#include <span>

#include "core/wire/output.h"
#include "listing/window.h"

namespace tensorproto::jsonl {

Status MessageWriter::Open(uint32_t number) {
  // A step or a feature takes three or four, and as little as two bytes of the line.
  constexpr size_t kMaxHeaders = 6'000'000;
  if (headers_.size() - ended_headers_ >= kMaxHeaders) {
    return Fail(Code::kLimitExceeded, "the record has more fields than the limit of {}",
                {kMaxHeaders});
  }
  open_.push_back(headers_.size());
  headers_.push_back({number, static_cast<uint32_t>(contents_.size()), size()});
  return {};
}

void MessageWriter::Close() {
  Header& header = headers_[open_.back()];
  open_.pop_back();
  header.size = size() - header.size;
  header_bytes_ += 1 + VarintSize(header.size);
}

void MessageWriter::CloseUnlessEmpty() {
  if (headers_[open_.back()].size != size()) {
    Close();
    return;
  }
  open_.pop_back();
  headers_.pop_back();
}

void MessageWriter::Append(std::string_view bytes) {
  // In pieces, the pile can move a long string out of the heap.
  constexpr size_t kPiece = 1 << 16;
  for (size_t at = 0; at < bytes.size(); at += kPiece) {
    const size_t size = std::min(kPiece, bytes.size() - at);
    contents_.Add(reinterpret_cast<const uint8_t*>(bytes.data()) + at, size);
  }
}

void MessageWriter::AppendField(uint32_t number, std::string_view bytes) {
  uint8_t* to = contents_.Reserve(1 + kMaxVarintBytes);
  *to = DelimitedTag(number);
  contents_.Commit(1 + WriteVarint(bytes.size(), to + 1));
  Append(bytes);
}

uint64_t MessageWriter::EndMessage() {
  ended_headers_ = headers_.size();
  ended_contents_ = contents_.size();
  return ended_size_ = size();
}

Status MessageWriter::Finish(Handle* bytes) {
  Handle array = kNoHandle;
  TP_TRY(contents_.Finish(ArrayType::kUint8, &array));
  Reader contents(array, contents_.size());
  Output out(ArrayType::kUint8, ended_size_);
  uint64_t at = 0;
  for (const Header& header : std::span(headers_).first(ended_headers_)) {
    if (header.position != at) out.Append(contents, {at, header.position - at});
    at = header.position;
    uint8_t* to = out.Reserve(1 + kMaxVarintBytes);
    *to = DelimitedTag(header.number);
    out.Commit(1 + WriteVarint(header.size, to + 1));
  }
  out.Append(contents, {at, ended_contents_ - at});
  return out.Finish(bytes);
}

}  // namespace tensorproto::jsonl
