// The header of an .npy file, which is a Python dictionary literal.
#include <algorithm>
#include <string>

#include "core/base/limits.h"
#include "core/wire/numbers.h"
#include "formats/npy/descr.h"

namespace tensorproto {
namespace {

// What a version 1 file can have. Only an array of thousands of fields needs more.
constexpr uint64_t kMaxHeaderEnd = uint64_t{1} << 16;

Status ReadDictionary(std::string_view text, NpyHeader* header) {
  Literal literal(text);
  bool has_descr = false;
  bool has_order = false;
  bool has_shape = false;
  bool is_good = literal.Take("{");
  for (std::string_view key; is_good && literal.TakeString(&key);) {
    is_good = literal.Take(":");
    if (key == "descr" && is_good) {
      header->fields.clear();
      header->item_size = 0;
      Status status = ReadNpyDescr(literal, header);
      if (!status.ok() && status.error().code != Code::kMalformed) return status;
      is_good = has_descr = status.ok();
    } else if (key == "fortran_order" && is_good) {
      header->is_fortran = literal.Take("True");
      is_good = has_order = header->is_fortran || literal.Take("False");
    } else {
      is_good = has_shape = is_good && key == "shape" && literal.TakeShape(&header->shape);
    }
    if (!literal.Take(",")) break;
  }
  const bool has_all = has_descr && has_order && has_shape;
  if (is_good && has_all && literal.Take("}") && literal.AtEnd()) return {};
  return Fail(Code::kMalformed,
              "expected an .npy header with descr, fortran_order and shape, found {}",
              {Quote(text, 100)});
}

// Before version 3 the header, and so the name of a field, is Latin-1.
std::string Latin1ToUtf8(std::string_view text) {
  std::string utf8;
  for (const char character : text) {
    const auto byte = static_cast<uint8_t>(character);
    if (byte >= 0x80) utf8 += static_cast<char>(0xc0 | byte >> 6);
    utf8 += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return utf8;
}

}  // namespace

Status ReadNpyHeader(Reader& head, uint64_t file_size, NpyHeader* header) {
  const std::string start = head.ReadString({0, std::min<uint64_t>(head.size(), 12)});
  if (!start.starts_with(kNpyMagic)) {
    return Fail(Code::kWrongFormat, "expected the magic number of an .npy file, found {}",
                {Quote(start)});
  }
  const auto cut = [file_size](const char* part, uint64_t size) {
    return Fail(Code::kTruncated,
                "the .npy file is cut short: expected {} bytes up to the end of its {}, found {}; "
                "copy or save it again",
                {std::min<uint64_t>(size, INT64_MAX), part, file_size});
  };
  if (start.size() < 12) return cut("header", 12);
  const auto version = static_cast<uint8_t>(start[6]);
  if (version < 1 || version > 3) {
    return Fail(Code::kUnsupported, "expected .npy version 1, 2 or 3, found {}", {version});
  }
  const Range text = version == 1 ? Range{10, ReadFixed<uint16_t>(head, 8)}
                                  : Range{12, ReadFixed<uint32_t>(head, 8)};
  if (text.end() > file_size) return cut("header", text.end());
  if (text.end() > std::min(head.size(), kMaxHeaderEnd)) {
    return Fail(Code::kLimitExceeded, "the .npy header has {} bytes; the limit is {}",
                {text.end(), kMaxHeaderEnd});
  }
  const std::string stored = head.ReadString(text);
  TP_TRY(ReadDictionary(version < 3 ? Latin1ToUtf8(stored) : stored, header));
  header->data_offset = text.end();
  uint64_t count = 0;
  TP_TRY(CountElements(header->shape, &count));
  const uint64_t size = SaturatingProduct(count, header->item_size);
  if (size > file_size - text.end()) return cut("data", std::max(size, size + text.end()));
  header->data_size = size;
  return {};
}

}  // namespace tensorproto
