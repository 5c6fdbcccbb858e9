// NumPy's .npy files.
#pragma once

#include <cstdint>
#include <string_view>

#include "tensor/tensor.h"
#include "wire/reader.h"

namespace tensorproto {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  const DType* dtype = nullptr;
  Shape shape;
  uint64_t item_size = 0;
  bool is_unicode = false;
  bool is_big_endian = false;
  bool is_fortran = false;
  uint64_t data_offset = 0;
  uint64_t data_size = 0;
};

// NumPy's letter for a numeric dtype's kind, or 0 if it has none.
char NpyKind(const DType& dtype);

// `head` holds the start of the file. Checks that all the data is there.
Status ReadNpyHeader(Reader& head, uint64_t file_size, NpyHeader* header);

// `items` holds an array of the header's shape and layout. Gives the row-major, little-endian bytes
// of numbers, or a TensorProto of strings.
Status ConvertNpyItems(const NpyHeader& header, Handle items, Handle* result);

Status WriteNpy(const Tensor& tensor, Handle* file);

}  // namespace tensorproto
