// protobuf writes each entry of a map as a message with these two fields, which no schema states.
#pragma once

#include <cstdint>

namespace tensorproto {

inline constexpr uint32_t kMapKey = 1;
inline constexpr uint32_t kMapValue = 2;

}  // namespace tensorproto
