// An outline says what a message's fields hold, as far as it takes to tell the message from others.
// Each format keeps its own in outline.h, and scoring.h holds bytes against them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/wire/map_entry.h"

namespace tensorproto::outline {

enum class Holds : uint8_t { kVarint, kFixed32, kFixed64, kNumbers, kText, kBytes, kMessage };

struct Field {
  uint8_t number;
  Holds holds;
  bool is_required = false;
  bool is_telling = false;
  uint8_t nested_count = 0;
  const Field* nested = nullptr;

  // Every writer writes this field, so a message without it is likely another.
  constexpr Field Required() const {
    Field field = *this;
    field.is_required = true;
    return field;
  }

  // Few other messages would have this field in this place, so it counts as evidence.
  constexpr Field Telling() const {
    Field field = *this;
    field.is_telling = true;
    return field;
  }
};

using Outline = std::span<const Field>;

// The names are for the reader: none reaches the modules.
using Name = const char*;

constexpr Field Varint(uint8_t number, Name /*name*/ = nullptr) { return {number, Holds::kVarint}; }
constexpr Field Fixed32(uint8_t number, Name /*name*/ = nullptr) {
  return {number, Holds::kFixed32};
}
constexpr Field Fixed64(uint8_t number, Name /*name*/ = nullptr) {
  return {number, Holds::kFixed64};
}
// One number of any width, or a packed run.
constexpr Field Numbers(uint8_t number, Name /*name*/ = nullptr) {
  return {number, Holds::kNumbers};
}
constexpr Field Text(uint8_t number, Name /*name*/ = nullptr) { return {number, Holds::kText}; }
// Any bytes, or a message that is not worth looking into.
constexpr Field Bytes(uint8_t number, Name /*name*/ = nullptr) { return {number, Holds::kBytes}; }

constexpr Field Message(uint8_t number, Outline fields) {
  return {.number = number,
          .holds = Holds::kMessage,
          .nested_count = static_cast<uint8_t>(fields.size()),
          .nested = fields.data()};
}

constexpr Field Message(uint8_t number, Name /*name*/, Outline fields) {
  return Message(number, fields);
}

// An entry of a map from names to these messages.
constexpr std::array<Field, 2> MapOf(Outline value) {
  return {Text(kMapKey).Required(), Message(kMapValue, value).Telling()};
}

// An entry of any map with names for keys.
inline constexpr std::array kAnyEntry = {Text(kMapKey), Bytes(kMapValue)};

}  // namespace tensorproto::outline
