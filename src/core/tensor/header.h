// TensorFlow's rules for what a TensorProto means: its dtype, its shape, and the field that its
// elements come from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/tensor/layout.h"

namespace tensorproto {

// Stored values that TensorFlow's reader drops or changes without a word.
struct Warning {
  const char* code;
  uint64_t offset;
  std::string message;
};

class Warnings {
 public:
  // Keeps the first hundred.
  [[gnu::cold]] void Add(const char* code, uint64_t offset, const char* pattern, Args args);
  const std::vector<Warning>& list() const { return list_; }

 private:
  std::vector<Warning> list_;
};

struct Header : Layout {
  const DType* type = nullptr;
  uint64_t count = 0;
  // tensor_content or the typed field; 0 if neither supplies an element.
  uint32_t source = 0;
  // Strings, handles and variants in tensor_content: where the table of lengths ends.
  uint64_t table_end = 0;

  bool is_content() const { return source == kTensorContent; }
};

// Where a TensorProto lies.
struct Place {
  Range message;
  int depth = 0;
  // Whether its wire format is known to be good at every depth, so need not be checked again.
  bool checked = false;
};

// Checks everything but the values in the source field.
Status ReadHeader(Reader& reader, const Place& place, Header* header, Warnings& warnings);

// Warns if the source field holds `stored` values and the shape has room for fewer.
void WarnOfExtraValues(const Header& header, uint64_t stored, Warnings& warnings);

// The bytes of each stored string, handle or variant, from either field.
class Payloads {
 public:
  Payloads(Reader& reader, const Header& header);

  // Extra elements included.
  uint64_t stored() const { return stored_; }

  bool Next(Range* payload) { return in_content_ ? NextInContent(payload) : pieces_.Next(payload); }

 private:
  bool NextInContent(Range* payload);

  Pieces pieces_;
  bool in_content_;
  uint64_t stored_;
  // The table has its own window, as it lies far from the payloads.
  Reader table_reader_;
  Range table_;
  Range rest_;
};

}  // namespace tensorproto
