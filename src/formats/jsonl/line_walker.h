// The structure of a line, which both passes share: which message it stands for, and where its
// features are.
#pragma once

#include <string_view>

#include "formats/jsonl/lines.h"
#include "formats/jsonl/number_runs.h"
#include "text/json_cursor.h"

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
  // The name is followed by readable bytes, as ReadString gives it.
  virtual void AddName(std::string_view /*name*/) {}
  virtual void EndRecord() {}

  // These read what the cursor is at. `stated` is the kind that the line gives, or kNone.
  virtual Status ReadList(LineFeature& feature, ListKind stated) = 0;
  virtual Status ReadWholeRecord() = 0;

  // Reads a whole line as plain_line.h takes it, or gives false and leaves it to the functions
  // above.
  virtual bool ReadPlainLine(std::string_view line) = 0;

  JsonCursor& json() { return json_; }
  LineFeatures& features() { return features_; }

  // Reads a string of UTF-8. It is valid until the cursor is next used, and Names::kVector bytes
  // after it may be read.
  Status ReadString(std::string_view* text);

  // Goes through the single values at the cursor, however deep in arrays they lie. Before each,
  // `take_run(text)` may take a NumberRun; `read()` is called at each of the others.
  template <typename TakeRun, typename Read>
  [[gnu::always_inline]] Status EachValue(const TakeRun& take_run, const Read& read) {
    return json_.Peek() == '[' ? EachInArray(take_run, read, 0) : read();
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

  template <typename TakeRun, typename Read>
  Status EachInArray(const TakeRun& take_run, const Read& read, int depth) {
    TP_TRY(CheckNesting(depth));
    return json_.EachItem([&] {
      json_.Peek();
      json_.Rewind(json_.offset() + take_run(Ahead()).consumed);
      return json_.Peek() == '[' ? EachInArray(take_run, read, depth + 1) : read();
    });
  }

  // What is in the reader's window from the cursor on, once that has peeked.
  [[gnu::always_inline]] std::string_view Ahead() {
    const size_t size = text_.LoadedFrom(json_.offset());
    if (size == 0) return "";
    return {reinterpret_cast<const char*>(text_.Peek(json_.offset(), size)), size};
  }

  bool MoveToLine(Range* line);
  bool TryPlainLine(Range line);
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
  std::string string_;
  uint64_t line_ = 0;
};

// Whether a number is written as an integer, or as one with only zeros after its point.
bool IsWhole(const Decimal& number);

}  // namespace tensorproto::jsonl
