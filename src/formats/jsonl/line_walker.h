// The structure of a line, which both passes share: which message it stands for, and where its
// features are.
#pragma once

#include <string_view>

#include "formats/jsonl/lines.h"
#include "serving/json_cursor.h"

namespace tensorproto::jsonl {

class LineWalker {
 public:
  LineWalker(Reader& text, LineFeatures& features)
      : text_(text), json_(text), features_(features) {}
  virtual ~LineWalker() = default;

  Status Walk();
  // Counted from 0.
  uint64_t line() const { return line_; }

 protected:
  // These say where the walk is in the message. `number` is a field's.
  virtual Status OpenField(uint32_t /*number*/) { return {}; }
  virtual void CloseField() {}
  virtual void AddName(std::string_view /*name*/) {}
  virtual void EndRecord() {}

  // These read what the cursor is at. `stated` is the kind that the line gives, or kNone.
  virtual Status ReadList(LineFeature& feature, ListKind stated) = 0;
  virtual Status ReadWholeRecord() = 0;

  JsonCursor& json() { return json_; }

  // Calls `read()` at each single value, however deep in arrays it lies.
  template <typename Read>
  Status EachValue(const Read& read, int depth = 0) {
    if (json_.Peek() != '[') return read();
    TP_TRY(CheckNesting(depth));
    return json_.EachItem([&] { return EachValue(read, depth + 1); });
  }

 private:
  // Where the values of the keys that start with "@" are. 0 means that there is no such key.
  struct Parts {
    uint64_t bytes = 0;
    uint64_t context = 0;
    uint64_t feature_lists = 0;
    uint64_t examples = 0;
  };

  template <typename Read>
  Status InField(uint32_t number, const Read& read) {
    TP_TRY(OpenField(number));
    TP_TRY(read());
    CloseField();
    return {};
  }

  bool MoveToLine(Range* line);
  Status ReadLine(Range line);
  Status ReadRecord();
  bool FindParts(Parts* parts);
  Status ReadParts(const Parts& parts);
  bool IsEmptyObject(uint64_t offset);
  Status ReadMap(MapField map);
  Status ReadFeature(LineFeature& feature);
  Status Explain(Range line, Status failure);

  Reader& text_;
  JsonCursor json_;
  LineFeatures& features_;
  uint64_t line_ = 0;
};

Status NotUtf8();

// Whether a number is written as an integer, or as one with only zeros after its point.
bool IsWhole(const Decimal& number);

}  // namespace tensorproto::jsonl
