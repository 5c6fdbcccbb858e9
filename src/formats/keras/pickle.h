// With weights_format="npz", Keras saves each layer's variables as a pickled dictionary in an .npy
// file. This finds their values in it. It runs nothing: a call only becomes a node of a tree.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/slice.h"
#include "core/wire/reader.h"

namespace tensorproto {

struct PickledArray {
  std::string key;    // In the dictionary.
  std::string dtype;  // As NumPy spells it, such as "<f4". Empty if the variable has no array.
  Shape shape;
  Range values;
};

// `file` is the whole .npy file.
Status FindPickledArrays(Reader& file, std::vector<PickledArray>* arrays);

}  // namespace tensorproto
