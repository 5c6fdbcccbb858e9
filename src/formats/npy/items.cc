// The data of an .npy file: byte order, Fortran order and padded strings.
#include <algorithm>
#include <cstring>
#include <string>

#include "formats/common/proto_builder.h"
#include "formats/npy/npy.h"
#include "values/gather.h"
#include "wire/numbers.h"

namespace tensorproto {
namespace {

constexpr uint64_t kCodePointBytes = 4;

Status SwapBytes(uint64_t size, size_t width, Handle* items) {
  Reader reader(*items, size);
  Output out(ArrayType::kUint8, size);
  for (uint64_t at = 0; at < size; at += Reader::kWindow) {
    const size_t step = std::min<uint64_t>(Reader::kWindow, size - at);
    const uint8_t* from = reader.Peek(at, step);
    uint8_t* to = out.Reserve(step);
    for (size_t i = 0; i < step; ++i) to[i] = from[i ^ (width - 1)];
    out.Commit(step);
  }
  return out.Finish(items);
}

// Takes an item as an innermost axis of bytes, which serves for every dtype.
Status ToRowMajor(const NpyHeader& header, uint64_t size, Handle* items) {
  Strided view;
  auto stride = static_cast<int64_t>(header.item_size);
  for (const int64_t length : header.shape) {
    if (length == 1) continue;
    view.shape.push_back(length);
    view.strides.push_back(stride);
    stride *= length;
  }
  view.shape.push_back(static_cast<int64_t>(header.item_size));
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

Status WriteStrings(const NpyHeader& header, Reader& reader, ProtoBuilder& out) {
  out.Header(tensorflow::DT_STRING, header.shape);
  const uint64_t unit = header.is_unicode ? kCodePointBytes : 1;
  for (uint64_t at = 0; at < reader.size(); at += header.item_size) {
    // Forwards, as the reader's window only looks ahead.
    Range item{at, 0};
    for (uint64_t i = 0; i < header.item_size; ++i) {
      if (*reader.Peek(at + i, 1) != 0) item.size = (i / unit + 1) * unit;
    }
    if (!header.is_unicode) {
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

Status ConvertNpyItems(const NpyHeader& header, Handle items, Handle* result) {
  uint64_t count = 0;
  TP_TRY(CountElements(header.shape, &count));
  const uint64_t size = count * header.item_size;
  const bool is_string = header.dtype->kind == Kind::kString;
  const size_t unit = header.is_unicode ? kCodePointBytes
                      : is_string       ? 1
                                        : header.dtype->width() / header.dtype->parts();
  if (size != 0 && header.is_big_endian && unit > 1) TP_TRY(SwapBytes(size, unit, &items));
  if (size != 0 && header.is_fortran) TP_TRY(ToRowMajor(header, size, &items));
  *result = items;
  if (!is_string) return {};
  Reader reader(items, size);
  return BuildProto(
      reader, [&](ProtoBuilder& out) { return WriteStrings(header, reader, out); }, result);
}

}  // namespace tensorproto
