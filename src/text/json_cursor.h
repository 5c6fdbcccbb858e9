// Reads JSON a token at a time. As TF Serving writes it, a number may be NaN or Infinity, and a
// string may hold any bytes.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/wire/reader.h"
#include "text/decimal.h"

namespace tensorproto {

class JsonCursor {
 public:
  explicit JsonCursor(Reader& reader) : reader_(reader) {}

  uint64_t offset() const { return offset_; }
  void Rewind(uint64_t offset) { offset_ = offset; }

  // Passes white space, and gives the byte after it, or 0 at the end.
  [[gnu::always_inline]] char Peek() {
    for (; offset_ < reader_.size(); ++offset_) {
      const auto next = static_cast<char>(*reader_.Peek(offset_, 1));
      if (next != ' ' && next != '\n' && next != '\r' && next != '\t') return next;
    }
    return 0;
  }

  // These pass what they are given, if it comes next.
  [[gnu::always_inline]] bool Take(char mark) {
    if (Peek() != mark) return false;
    ++offset_;
    return true;
  }
  bool Take(std::string_view word);

  // The number's text is empty if none comes next, and lasts until the cursor is next used.
  Decimal TakeNumber() {
    const Decimal number = ScanDecimal(Ahead(kMaxNumberBytes));
    offset_ += number.text.size();
    return number;
  }

  // After a number in an array, passes those that follow it within the reader's window, several
  // times faster than one by one. It stops before any that `take(number)` declines by returning
  // false.
  template <typename Take>
  [[gnu::always_inline]] void PassMoreNumbers(const Take& take) {
    const std::string_view loaded = Ahead(reader_.LoadedFrom(offset_));
    const char* const end = loaded.data() + loaded.size();
    const char* passed = loaded.data();
    while (passed != end && *passed == ',') {
      const char* start = passed + 1;
      while (start != end && (*start == ' ' || *start == '\n')) ++start;
      const Decimal number = ScanDecimal({start, static_cast<size_t>(end - start)});
      // A number that reaches the end of the window may go on beyond it.
      if (number.text.empty() || start + number.text.size() == end || !take(number)) break;
      passed = start + number.text.size();
    }
    offset_ += passed - loaded.data();
  }

  // Appends the string's bytes to `to`.
  Status ReadString(std::string* to);
  Status SkipValue(int depth = 0);

  // Calls `read()` at each item of an array.
  template <typename Read>
  Status EachItem(const Read& read) {
    return EachBetween('[', ']', read);
  }

  // Calls `read(key)` at the value of each member of an object.
  template <typename Read>
  Status EachMember(const Read& read) {
    return EachBetween('{', '}', [&] {
      std::string key;
      TP_TRY(ReadString(&key));
      return Take(':') ? read(key) : Unexpected("\":\"");
    });
  }

  // An error that shows what comes next.
  Status Unexpected(Arg expected, Code code = Code::kMalformed);

 private:
  // Enough for any double written out in full.
  static constexpr size_t kMaxNumberBytes = 1100;

  [[gnu::always_inline]] std::string_view Ahead(size_t most) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(most, reader_.size() - offset_));
    if (size == 0) return "";
    return {reinterpret_cast<const char*>(reader_.Peek(offset_, size)), size};
  }

  template <typename Read>
  Status EachBetween(char open, char close, const Read& read) {
    if (!Take(open)) return Unexpected(open == '[' ? "an array" : "an object");
    if (Take(close)) return {};
    do {
      TP_TRY(read());
    } while (Take(','));
    return Take(close) ? Status() : Unexpected(open == '[' ? R"("," or "]")" : R"("," or "}")");
  }

  Status ReadEscape(std::string* to);
  bool TakeCodeUnit(uint32_t* unit);

  Reader& reader_;
  uint64_t offset_ = 0;
};

}  // namespace tensorproto
