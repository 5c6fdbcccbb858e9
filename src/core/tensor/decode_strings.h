// The elements of string tensors. They become views of one array.
#pragma once

#include "core/tensor/header.h"
#include "core/tensor/packed_strings.h"
#include "core/tensor/runs.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

// Of the strings that a selection takes. Elements past the `distinct` ones repeat the last.
struct StringSizes {
  uint64_t distinct = 0;
  uint64_t bytes = 0;
  uint64_t last = 0;
};

StringSizes MeasureStrings(Reader& reader, const Header& header, const Runs& runs, uint64_t count);

// Sets `tensor->data` to the `tensor->count` elements that `runs` selects.
Status DecodeStrings(Reader& reader, const Header& header, const Runs& runs,
                     const StringSizes& sizes, bool copy, Tensor* tensor);

// The same as two arrays, in which a string that a fill repeats is written out each time.
Status PackStrings(Reader& reader, const Header& header, const Runs& runs, const StringSizes& sizes,
                   uint64_t count, PackedStrings* packed);

}  // namespace tensorproto
