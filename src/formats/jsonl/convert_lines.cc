// Writes the record of each line.
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "core/wire/varint.h"
#include "formats/jsonl/json_text.h"
#include "formats/jsonl/line_walker.h"
#include "formats/jsonl/message_writer.h"
#include "formats/jsonl/plain_line.h"

namespace tensorproto::jsonl {
namespace {

constexpr size_t kShownDigits = 40;

// It takes both alphabets. The library would also pass over spaces and missing padding.
bool DecodeBase64(std::string& text, std::string* bytes) {
  bool is_plain = text.size() % 4 == 0;
  for (char& letter : text) {
    if (letter == '-') letter = '+';
    if (letter == '_') letter = '/';
    is_plain &= letter > ' ' && letter != '.';
  }
  return is_plain && google::protobuf::Base64Unescape(text, bytes);
}

// The bits of "NaN:ffc00000".
std::optional<uint32_t> BitsOfNan(std::string_view text) {
  constexpr uint32_t kExponent = 0x7f800000;
  if (!text.starts_with(kNanPrefix) || text.size() != kNanPrefix.size() + 8) return {};
  uint32_t bits = 0;
  const char* const end = text.data() + text.size();
  const bool is_read = std::from_chars(end - 8, end, bits, 16).ptr == end;
  return is_read && (bits & kExponent) == kExponent ? std::optional(bits) : std::nullopt;
}

std::string_view Padded(std::string& bytes) {
  bytes.append(MessageWriter::kSlack, '\0');
  return {bytes.data(), bytes.size() - MessageWriter::kSlack};
}

NumberRun NoRun(std::string_view /*text*/) { return {}; }

class Converter final : public LineWalker {
 public:
  Converter(Reader& text, LineFeatures& features, ConvertedLines* converted)
      : LineWalker(text, features), converted_(converted) {}

  Status Finish() { return out_.Finish(&converted_->bytes); }

 private:
  Status OpenField(uint32_t number) override { return out_.Open(number); }
  void CloseField() override { out_.Close(); }
  void AddName(std::string_view name) override { out_.AppendField(kMapKey, name); }
  void EndRecord() override {
    converted_->offsets.push_back(static_cast<uint32_t>(out_.EndMessage()));
  }

  bool ReadPlainLine(std::string_view line) override {
    const std::string_view record = plain_.Convert(line, features());
    out_.Append(record);
    return !record.empty();
  }

  Status ReadWholeRecord() override {
    TP_TRY(ReadBase64());
    out_.Append(Padded(bytes_));
    return {};
  }

  Status ReadList(LineFeature& feature, ListKind stated) override {
    const ListKind kind = stated != ListKind::kNone ? stated : feature.kind;
    if (kind == ListKind::kNone) return RefuseKindless();
    if (feature.ground == Ground::kStated && kind != feature.kind) {
      return Fail(Code::kDTypeMismatch, "expected {} values, as stated, found {}",
                  {DTypeOf(feature.kind).name, DTypeOf(kind).name});
    }
    uint64_t count = 0;
    TP_TRY(out_.Open(FieldOf(kind)));
    if (kind == ListKind::kBytes) {
      TP_TRY(EachValue(NoRun, [&] {
        ++count;
        return AddString();
      }));
    } else {
      TP_TRY(out_.Open(example::kItemField));
      const auto add_run = [&](std::string_view text) {
        const NumberRun run = kind == ListKind::kInt64
                                  ? AddIntegers(text, out_.contents())
                                  : AddFloats(text, feature.MayRound(), out_.contents());
        count += run.count;
        return run;
      };
      TP_TRY(EachValue(add_run, [&] {
        ++count;
        return AddNumber(feature, kind, stated != ListKind::kNone);
      }));
      out_.CloseUnlessEmpty();
    }
    out_.Close();
    return CheckCount(feature, count);
  }

  Status RefuseKindless() {
    TP_TRY(EachValue(NoRun, [this] { return RefuseValue("a number, a string or a boolean"); }));
    return Fail(Code::kInvalidValue,
                "an empty list has no kind, and no other line gives it one: state the features, "
                R"(or write {"int64":[]}, {"float32":[]} or {"string":[]})");
  }

  // Bad JSON is a fault of its own.
  Status RefuseValue(Arg expected) {
    const uint64_t start = json().offset();
    TP_TRY(json().SkipValue());
    json().Rewind(start);
    return json().Unexpected(expected, Code::kInvalidValue);
  }

  static Status CheckCount(const LineFeature& feature, uint64_t count) {
    if (feature.Takes(count)) return {};
    return Fail(
        Code::kSizeMismatch, "expected {}{}, as stated, found {}",
        {feature.is_fixed ? "" : "a multiple of ", Plural(feature.elements, "value"), count});
  }

  Status ReadText() {
    text_.clear();
    return json().ReadString(&text_);
  }

  Status ReadBase64() {
    const uint64_t start = json().offset();
    if (json().Peek() == '"') {
      TP_TRY(ReadText());
      if (DecodeBase64(text_, &bytes_)) return {};
    }
    json().Rewind(start);
    return RefuseValue("base64");
  }

  Status AddString() {
    const uint64_t start = json().offset();
    if (json().Peek() == '"') {
      std::string_view text;
      TP_TRY(ReadString(&text));
      out_.AppendField(example::kItemField, text);
      return {};
    }
    if (json().Take('{') && json().Take("\"b64\"") && json().Take(':')) {
      TP_TRY(ReadBase64());
      out_.AppendField(example::kItemField, Padded(bytes_));
      if (json().Take('}')) return {};
    }
    json().Rewind(start);
    return RefuseValue(R"(strings, or bytes as {"b64":"…"})");
  }

  // Only a list that states its kind may have numbers in quotes.
  Status AddNumber(LineFeature& feature, ListKind kind, bool may_be_quoted) {
    const char next = json().Peek();
    const uint64_t start = json().offset();
    Decimal number = json().TakeNumber();
    if (HasLeadingZero(number.text)) {
      json().Rewind(start);
      return json().Unexpected("a number without a leading zero, or a string");
    }
    if (next == 't' && json().Take("true")) number = ScanDecimal("1");
    if (next == 'f' && json().Take("false")) number = ScanDecimal("0");
    if (next == '"' && may_be_quoted) {
      TP_TRY(ReadText());
      if (const auto bits = BitsOfNan(text_); bits && kind == ListKind::kFloat) {
        AddBits(*bits);
        return {};
      }
      number = ScanDecimal(text_);
      if (number.text.size() != text_.size()) number = {};
    }
    if (number.text.empty()) {
      json().Rewind(start);
      return RefuseValue(kind == ListKind::kFloat ? "float32 values" : "int64 values");
    }
    return kind == ListKind::kInt64 ? AddInteger(feature, number) : AddFloat(feature, number);
  }

  Status AddInteger(const LineFeature& feature, const Decimal& given) {
    const bool is_whole = IsWhole(given);
    const Decimal number =
        given.is_integer ? given : ScanDecimal(given.text.substr(0, given.text.find('.')));
    const uint64_t largest = uint64_t{INT64_MAX} + (number.is_negative ? 1 : 0);
    if (!is_whole || !number.is_exact || number.digits > largest) {
      const bool is_late = !is_whole && feature.ground == Ground::kWritten;
      return Fail(Code::kInvalidValue, "expected int64 values, found {}{}",
                  {given.text.substr(0, kShownDigits),
                   is_late ? "; earlier lines made it int64, so state the features" : ""});
    }
    example::Pile& contents = out_.contents();
    const uint64_t bits = number.is_negative ? 0 - number.digits : number.digits;
    contents.Commit(WriteVarint(bits, contents.Reserve(kMaxVarintBytes)));
    return {};
  }

  Status AddFloat(LineFeature& feature, const Decimal& number) {
    const float value = ToFloatThroughDouble(number);
    if (number.is_finite && std::isinf(value)) {
      return Fail(Code::kInvalidValue, "expected a value that float32 can hold, found {}",
                  {number.text.substr(0, kShownDigits)});
    }
    AddBits(std::isnan(value) ? kUsualNan : std::bit_cast<uint32_t>(value));
    // A line or a description that says float32 means what it says.
    if (feature.ground != Ground::kGuessed || !number.is_finite) return {};
    // An integer among plain floats may be an id, so it is reported apart.
    bool& is_noted = number.is_integer ? feature.has_rounded_integer : feature.has_rounded_float;
    if (is_noted || !IsRounded(number, value)) return {};
    is_noted = true;
    converted_->losses.push_back(
        {&feature, line(), std::string(number.text.substr(0, kShownDigits)), number.is_integer});
    return {};
  }

  void AddBits(uint32_t bits) {
    Store(bits, out_.contents().Reserve(sizeof bits));
    out_.contents().Commit(sizeof bits);
  }

  ConvertedLines* converted_;
  MessageWriter out_;
  PlainLineConverter plain_;
  std::string text_;
  std::string bytes_;
};

}  // namespace

Status ConvertLines(Reader& text, LineFeatures& features, ConvertedLines* converted) {
  Converter converter(text, features, converted);
  Status status = converter.Walk();
  converted->line_breaks = converter.line();
  if (Status finished = converter.Finish(); !finished.ok()) {
    converted->offsets.resize(1);
    return finished;
  }
  return status;
}

}  // namespace tensorproto::jsonl
