#include "text/json_cursor.h"

#include <google/protobuf/stubs/strutil.h>

#include <array>
#include <charconv>

#include "core/wire/fields.h"

namespace tensorproto {

bool JsonCursor::Take(std::string_view word) {
  Peek();
  if (Ahead(word.size()) != word) return false;
  offset_ += word.size();
  return true;
}

Status JsonCursor::Unexpected(Arg expected, Code code) {
  constexpr size_t kShown = 24;
  Peek();
  if (offset_ == reader_.size())
    return FailAt(Code::kTruncated, offset_, "expected {}, found the end of the JSON", {expected});
  return FailAt(code, offset_, "expected {}, found {}",
                {expected, Quote(Ahead(kShown + 1), kShown)});
}

Status JsonCursor::ReadString(std::string* to) {
  constexpr size_t kPiece = 1024;
  if (!Take('"')) return Unexpected("a string");
  for (std::string_view piece; !(piece = Ahead(kPiece)).empty();) {
    const auto stop = std::ranges::find_if(piece, [](char c) { return c == '"' || c == '\\'; });
    to->append(piece.begin(), stop);
    offset_ += stop - piece.begin();
    if (stop == piece.end()) continue;
    if (*stop == '"') break;
    TP_TRY(ReadEscape(to));
  }
  return Take('"') ? Status() : Unexpected("the end of a string");
}

bool JsonCursor::TakeCodeUnit(uint32_t* unit) {
  constexpr size_t kSize = 6;
  const std::string_view escape = Ahead(kSize);
  if (escape.size() != kSize || !escape.starts_with("\\u")) return false;
  const char* const end = escape.data() + kSize;
  if (std::from_chars(escape.data() + 2, end, *unit, 16).ptr != end) return false;
  offset_ += kSize;
  return true;
}

Status JsonCursor::ReadEscape(std::string* to) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  const std::string_view escape = Ahead(2);
  if (const size_t index = kLetters.find(escape.back());
      escape.size() == 2 && index != std::string_view::npos) {
    to->push_back(kMeanings[index]);
    offset_ += 2;
    return {};
  }
  uint32_t point = 0;
  if (!TakeCodeUnit(&point)) return Unexpected("an escape");
  if (point >= 0xd800 && point < 0xe000) {
    uint32_t low = 0;
    if (point >= 0xdc00 || !TakeCodeUnit(&low) || low < 0xdc00 || low >= 0xe000)
      return Unexpected("the other half of a surrogate pair");
    point = 0x10000 + ((point - 0xd800) << 10) + (low - 0xdc00);
  }
  std::array<char, 4> bytes;
  to->append(bytes.data(), google::protobuf::EncodeAsUTF8Char(point, bytes.data()));
  return {};
}

Status JsonCursor::SkipValue(int depth) {
  TP_TRY(CheckNesting(depth, offset_));
  std::string text;
  switch (Peek()) {
    case '"':
      return ReadString(&text);
    case '[':
      return EachItem([&] { return SkipValue(depth + 1); });
    case '{':
      return EachMember([&](const std::string&) { return SkipValue(depth + 1); });
    default:
      const bool is_value =
          Take("true") || Take("false") || Take("null") || !TakeNumber().text.empty();
      return is_value ? Status() : Unexpected("a JSON value");
  }
}

}  // namespace tensorproto
