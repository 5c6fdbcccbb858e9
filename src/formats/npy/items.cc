// The data of an .npy file: byte order, Fortran order and padded strings.
#include <algorithm>
#include <cstring>
#include <string>

#include "core/wire/numbers.h"
#include "formats/npy/npy.h"
#include "listing/byte_order.h"
#include "listing/proto_builder.h"
#include "ops/gather.h"

namespace tensorproto {
namespace {

constexpr uint64_t kCodePointBytes = 4;

// Takes an item as an innermost axis of bytes, which serves for every dtype.
Status ToRowMajor(const Shape& shape, uint64_t item_size, uint64_t size, Handle* items) {
  Strided view;
  auto stride = static_cast<int64_t>(item_size);
  for (const int64_t length : shape) {
    if (length == 1) continue;
    view.shape.push_back(length);
    view.strides.push_back(stride);
    stride *= length;
  }
  view.shape.push_back(static_cast<int64_t>(item_size));
  view.strides.push_back(1);
  Tensor result;
  TP_TRY(Gather({.dtype = FindDType(tensorflow::DT_UINT8), .count = size, .data = *items}, view,
                &result));
  *items = result.data;
  return {};
}

Status ToUtf8(Reader& reader, Range item, std::string* text) {
  for (uint64_t at = item.offset; at < item.end(); at += kCodePointBytes) {
    const auto point = ReadFixed<uint32_t>(reader, at);
    if (point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) {
      return Fail(Code::kInvalidValue, "expected a Unicode character, found the number {}",
                  {point});
    }
    const int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    *text += static_cast<char>((more == 0 ? 0 : 0xff80 >> more) | point >> (6 * more));
    for (int i = more; i-- > 0;) *text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3f));
  }
  return {};
}

Status WriteStrings(const NpyField& field, const Shape& shape, Reader& reader, ProtoBuilder& out) {
  out.Header(tensorflow::DT_STRING, shape);
  const uint64_t unit = field.is_unicode ? kCodePointBytes : 1;
  for (uint64_t at = 0; at < reader.size(); at += field.element_size) {
    // Forwards, as the reader's window only looks ahead.
    Range item{at, 0};
    for (uint64_t i = 0; i < field.element_size; ++i) {
      if (*reader.Peek(at + i, 1) != 0) item.size = (i / unit + 1) * unit;
    }
    if (!field.is_unicode) {
      out.Field(kStringVal, item);
      continue;
    }
    std::string text;
    TP_TRY(ToUtf8(reader, item, &text));
    out.Field(kStringVal, text);
  }
  return {};
}

}  // namespace

Status ConvertNpyItems(const NpyHeader& header, const NpyField& field, Handle items,
                       Handle* result) {
  uint64_t count = 0;
  TP_TRY(CountElements(header.shape, &count));
  const uint64_t size = count * field.place.size;
  const bool is_string = field.dtype != nullptr && field.dtype->kind == Kind::kString;
  const bool is_number = field.dtype != nullptr && !is_string;
  const size_t unit = field.is_unicode ? kCodePointBytes
                      : is_number      ? field.dtype->width() / field.dtype->parts()
                                       : 1;
  if (size != 0 && field.is_big_endian && unit > 1) TP_TRY(SwapBytes(size, unit, &items));
  if (size != 0 && header.is_fortran)
    TP_TRY(ToRowMajor(header.shape, field.place.size, size, &items));
  *result = items;
  if (!is_string) return {};
  Shape shape = header.shape;
  shape.insert(shape.end(), field.shape.begin(), field.shape.end());
  Reader reader(items, size);
  return BuildProto(
      reader, [&](ProtoBuilder& out) { return WriteStrings(field, shape, reader, out); }, result);
}

}  // namespace tensorproto
