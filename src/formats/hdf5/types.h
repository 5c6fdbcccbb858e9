// What the values of a dataset or an attribute are, and how many.
#pragma once

#include <optional>
#include <string>

#include "core/tensor/dtype.h"
#include "core/tensor/slice.h"
#include "formats/hdf5/file.h"

namespace tensorproto::hdf5 {

// How a string that is shorter than its element ends.
enum class Padding : uint8_t { kTerminator, kZeros, kSpaces };

struct Type {
  const DType* dtype = nullptr;  // Null if we have none like it. Then `name` says what it is.
  std::string name;
  uint64_t size = 0;  // Of a stored element.
  bool is_big_endian = false;
  bool is_opaque = false;
  // Not zero if an element only refers to its items, which lie in the global heap.
  uint64_t item_size = 0;
  Padding padding = Padding::kTerminator;

  bool is_string() const { return dtype != nullptr && dtype->kind == Kind::kString; }
};

Status ReadType(Cursor message, Type* type);

struct Space {
  std::optional<Shape> shape;    // A null dataspace has none.
  std::vector<uint64_t> limits;  // What each axis may grow to. kNoAddress stands for no limit.
  uint64_t count = 0;
};

Status ReadSpace(Cursor message, Space* space);

}  // namespace tensorproto::hdf5
