// A list or a text that a FlatBuffer leaves out is an empty one.
#pragma once

#include <string_view>

#include "tflite/model_generated.h"

namespace tensorproto::lite {

template <typename Item>
uint32_t SizeOf(const flatbuffers::Vector<Item>* list) {
  return list == nullptr ? 0 : list->size();
}

// Null for a position outside the list, such as the -1 of an input that is left out.
template <typename Table>
const Table* ItemOf(const flatbuffers::Vector<flatbuffers::Offset<Table>>* list, int64_t position) {
  return position < 0 || position >= SizeOf(list) ? nullptr : list->Get(position);
}

inline std::string_view ViewOf(const flatbuffers::String* text) {
  return text == nullptr ? std::string_view() : std::string_view(text->c_str(), text->size());
}

}  // namespace tensorproto::lite
