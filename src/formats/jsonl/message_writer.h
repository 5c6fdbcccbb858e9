// Writes messages whose fields' lengths are not known until those end. The contents gather without
// the tags and lengths of such fields, which Finish puts in.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/example/pile.h"

namespace tensorproto::jsonl {

class MessageWriter {
 public:
  // This many bytes after those that are appended must be readable.
  static constexpr size_t kSlack = 16;

  Status Open(uint32_t number);
  void Close();
  // As Close, but a field with nothing in it is left out, as an empty packed run is.
  void CloseUnlessEmpty();

  // These add to the field that is open.
  example::Pile& contents() { return contents_; }
  void Append(std::string_view bytes);
  void AppendField(uint32_t number, std::string_view bytes);

  // Gives the size of all the messages so far. No field may be open.
  uint64_t EndMessage();

  // Joins the messages that have ended.
  Status Finish(Handle* bytes);

 private:
  struct Header {
    uint32_t number;
    uint32_t position;  // In the contents.
    uint32_t size;      // Until the field is closed, what size() was when it was opened.
  };

  uint32_t size() const { return static_cast<uint32_t>(contents_.size()) + header_bytes_; }

  example::Pile contents_{1 << 16};
  std::vector<Header> headers_;
  std::vector<size_t> open_;
  uint32_t header_bytes_ = 0;
  // As of the last EndMessage.
  size_t ended_headers_ = 0;
  uint64_t ended_contents_ = 0;
  uint64_t ended_size_ = 0;
};

}  // namespace tensorproto::jsonl
