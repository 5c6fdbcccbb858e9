// NumPy's .npy files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/tensor.h"
#include "core/wire/reader.h"

namespace tensorproto {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// One field of a structured array's items, or all of a plain array's.
struct NpyField {
  std::string name;
  const DType* dtype = nullptr;  // Null if we have none like it. Then `refusal` says what it is.
  std::string refusal;
  bool is_void = false;  // Bare bytes, as which NumPy saves the dtypes that are not its own.
  bool is_unicode = false;
  bool is_big_endian = false;
  uint64_t element_size = 0;
  Shape shape;  // A field may be an array of its own.
  Range place;  // In an item.
};

struct NpyHeader {
  std::vector<NpyField> fields;
  Shape shape;
  uint64_t item_size = 0;
  bool is_fortran = false;
  uint64_t data_offset = 0;
  uint64_t data_size = 0;
};

// NumPy's letter for a numeric dtype's kind, or 0 if it has none.
char NpyKind(const DType& dtype);

// `head` holds the start of the file. Checks that all the data is there.
Status ReadNpyHeader(Reader& head, uint64_t file_size, NpyHeader* header);

// `items` holds one field of an array of the header's shape and layout. Gives the row-major,
// little-endian bytes of numbers, or a TensorProto of strings.
Status ConvertNpyItems(const NpyHeader& header, const NpyField& field, Handle items,
                       Handle* result);

// What comes before the elements of a numeric tensor, which .npy holds as they are.
Status WriteNpyHeader(const Tensor& tensor, std::string* header);

Status WriteNpy(const Tensor& tensor, Handle* file);

}  // namespace tensorproto
