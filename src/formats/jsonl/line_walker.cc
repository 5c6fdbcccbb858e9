#include "formats/jsonl/line_walker.h"

#include <algorithm>
#include <bit>

#include "core/kernels/simd.h"
#include "tensorflow/serving/inference.pb.h"

namespace tensorproto::jsonl {
namespace {

using Ranking = tensorflow::serving::ExampleListWithContext;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

uint64_t FindLineBreak(Reader& text, uint64_t from) {
  while (from < text.size()) {
    const uint8_t* bytes = text.Peek(from, 1);
    const size_t size = text.LoadedFrom(from);
    // The C library's memchr takes four bytes at a time.
    for (size_t at = 0; at < size; at += sizeof(v128_t)) {
      const uint32_t found =
          wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(bytes + at), wasm_i8x16_splat('\n')));
      const size_t place = at + std::countr_zero(found);
      if (found != 0 && place < size) return from + place;
    }
    from += size;
  }
  return from;
}

Status NotUtf8() {
  return Fail(Code::kWrongFormat, "expected JSON lines in UTF-8, found other bytes");
}

}  // namespace

LineFeature& LineFeatures::Add(Map& known, MapField map, std::string_view name) {
  LineFeature& feature = list_.emplace_back(LineFeature{std::string(name), map});
  known.names.Add(name);
  known.features.push_back(&feature);
  return feature;
}

bool IsWhole(const Decimal& number) {
  if (number.is_integer) return true;
  const size_t last = number.text.find_last_not_of('0');
  return last != std::string_view::npos && number.text[last] == '.';
}

Status LineWalker::Walk() {
  for (Range line; MoveToLine(&line);) {
    if (!TryPlainLine(line)) {
      if (Status status = ReadLine(line); !status.ok()) return Explain(line, std::move(status));
    }
    EndRecord();
    json_.Rewind(line.end());
  }
  return {};
}

// Passes blank lines, and the byte order mark that any of several joined files may start with.
bool LineWalker::MoveToLine(Range* line) {
  uint64_t at = json_.offset();
  while (json_.Peek() == kByteOrderMark[0] && json_.Take(kByteOrderMark)) {
  }
  const uint64_t start = json_.offset();
  for (; at < start; ++at) line_ += *text_.Peek(at, 1) == '\n' ? 1 : 0;
  *line = {start, FindLineBreak(text_, start) - start};
  return start < text_.size();
}

bool LineWalker::TryPlainLine(Range line) {
  if (line.size >= Reader::kWindow || line.end() == text_.size()) return false;
  const auto size = static_cast<size_t>(line.size + 1);
  return ReadPlainLine({reinterpret_cast<const char*>(text_.Peek(line.offset, size)), size});
}

// The cursor takes a line break for white space, so a line that is cut leads it into the next.
Status LineWalker::ReadLine(Range line) {
  Status status = ReadRecord();
  const bool is_cut = !status.ok() && status.error().code == Code::kTruncated;
  if (is_cut || json_.offset() > line.end()) {
    return Fail(Code::kMalformed, "the line ends before the object does");
  }
  TP_TRY(std::move(status));
  json_.Peek();
  return json_.offset() >= line.end() ? Status() : json_.Unexpected("the end of the line");
}

Status LineWalker::Explain(Range line, Status failure) {
  constexpr size_t kShown = 40;
  if (failure.error().code != Code::kMalformed) return failure;
  const std::string start =
      text_.ReadString({line.offset, std::min<uint64_t>(line.size, kShown + 1)});
  // No UTF-8 has these bytes, with which UTF-16 starts.
  if (static_cast<uint8_t>(start[0]) >= 0xfe) return NotUtf8();
  return Fail(Code::kMalformed, "expected one JSON object on each line, found {}: {}",
              {Quote(start, kShown), failure.error().message});
}

Status LineWalker::ReadRecord() {
  const uint64_t start = json_.offset();
  if (Parts parts; FindParts(&parts)) {
    const uint64_t end = json_.offset();
    TP_TRY(ReadParts(parts));
    json_.Rewind(end);
    return {};
  }
  json_.Rewind(start);
  return ReadMap(MapField::kFeatures);
}

// Whether the object's keys are those of one of the forms that are not a plain Example. Tools may
// put the keys in any order.
bool LineWalker::FindParts(Parts* parts) {
  const uint64_t start = json_.offset();
  if (!json_.Take('{') || !json_.Take('"') || json_.Peek() != '@') return false;
  json_.Rewind(start);
  bool has_other = false;
  const Status status = json_.EachMember([&](const std::string& key) {
    uint64_t* part = key == "@bytes"          ? &parts->bytes
                     : key == "@context"      ? &parts->context
                     : key == "@featureLists" ? &parts->feature_lists
                     : key == "@examples"     ? &parts->examples
                                              : nullptr;
    has_other |= part == nullptr;
    if (part != nullptr) *part = json_.offset();
    return json_.SkipValue();
  });
  const int forms = static_cast<int>(parts->bytes != 0) + static_cast<int>(parts->examples != 0) +
                    static_cast<int>(parts->feature_lists != 0);
  return status.ok() && !has_other && forms <= 1 && (parts->bytes == 0 || parts->context == 0);
}

bool LineWalker::IsEmptyObject(uint64_t offset) {
  json_.Rewind(offset);
  return json_.Take('{') && json_.Take('}');
}

Status LineWalker::ReadParts(const Parts& parts) {
  const auto read_map = [this](uint64_t offset, MapField map) {
    json_.Rewind(offset);
    return ReadMap(map);
  };
  if (parts.bytes != 0) {
    json_.Rewind(parts.bytes);
    return ReadWholeRecord();
  }
  if (parts.examples != 0) {
    json_.Rewind(parts.examples);
    TP_TRY(json_.EachItem([this] {
      return InField(Ranking::kExamplesFieldNumber,
                     [this] { return ReadMap(MapField::kFeatures); });
    }));
    if (parts.context == 0) return {};
    return InField(Ranking::kContextFieldNumber,
                   [&] { return read_map(parts.context, MapField::kFeatures); });
  }
  if (parts.feature_lists == 0) return read_map(parts.context, MapField::kFeatures);
  // A SequenceExample leaves out a map that is empty.
  if (parts.context != 0 && !IsEmptyObject(parts.context)) {
    TP_TRY(read_map(parts.context, MapField::kFeatures));
  }
  if (IsEmptyObject(parts.feature_lists)) return {};
  return read_map(parts.feature_lists, MapField::kFeatureLists);
}

Status LineWalker::ReadMap(MapField map) {
  const auto read_value = [&](LineFeature& feature) {
    if (map == MapField::kFeatures) return ReadFeature(feature);
    if (json_.Peek() != '[') return json_.Unexpected("an array of steps", Code::kInvalidValue);
    return json_.EachItem(
        [&] { return InField(example::kStepField, [&] { return ReadFeature(feature); }); });
  };
  const auto read_entry = [&]() -> Status {
    std::string_view name;
    TP_TRY(ReadString(&name));
    if (name.size() > example::kMaxKeyBytes) return example::CheckKey(name);
    AddName(name);
    LineFeature& feature = features_.Find(map, name);
    if (!json_.Take(':')) return json_.Unexpected(R"(":")");
    return example::InFeature(feature.name,
                              InField(kMapValue, [&] { return read_value(feature); }));
  };
  if (!json_.Take('{')) return json_.Unexpected("an object");
  return InField(FieldOf(map), [&]() -> Status {
    if (json_.Take('}')) return {};
    do {
      TP_TRY(InField(example::kEntryField, read_entry));
    } while (json_.Take(','));
    return json_.Take('}') ? Status() : json_.Unexpected(R"("," or "}")");
  });
}

Status LineWalker::ReadString(std::string_view* text) {
  // Most are ASCII without escapes, and need no copy.
  const std::string_view ahead = json_.Peek() == '"' ? Ahead() : "";
  size_t end = 1;
  while (end < ahead.size() && static_cast<int8_t>(ahead[end]) >= 0 && ahead[end] != '"' &&
         ahead[end] != '\\') {
    ++end;
  }
  if (end < ahead.size() && ahead[end] == '"') {
    *text = {ahead.data() + 1, end - 1};
    json_.Rewind(json_.offset() + end + 1);
    return {};
  }
  string_.clear();
  TP_TRY(json_.ReadString(&string_));
  if (!IsUtf8(string_)) return NotUtf8();
  string_.append(Names::kVector, '\0');
  *text = {string_.data(), string_.size() - Names::kVector};
  return {};
}

Status LineWalker::ReadFeature(LineFeature& feature) {
  const char next = json_.Peek();
  if (next == 'n' && json_.Take("null")) return {};
  const uint64_t start = json_.offset();
  if (!json_.Take('{') || json_.Take("\"b64\"")) {
    json_.Rewind(start);
    return ReadList(feature, ListKind::kNone);
  }
  const ListKind kind = json_.Take("\"int64\"")     ? ListKind::kInt64
                        : json_.Take("\"float32\"") ? ListKind::kFloat
                        : json_.Take("\"string\"")  ? ListKind::kBytes
                                                    : ListKind::kNone;
  if (kind != ListKind::kNone && json_.Take(':') && json_.Peek() == '[') {
    TP_TRY(ReadList(feature, kind));
    if (json_.Take('}')) return {};
  }
  json_.Rewind(start);
  TP_TRY(json_.SkipValue());
  json_.Rewind(start);
  return json_.Unexpected(R"(values, or a list such as {"int64":[1]})", Code::kInvalidValue);
}

}  // namespace tensorproto::jsonl
