#pragma once

#include <string_view>

namespace tensorproto {

// These round any decimal to nearest, however many digits it has. Few numbers need them, so they
// have a file of their own, which is compiled for size.
float ParseFloat(std::string_view text);
double ParseDouble(std::string_view text);

}  // namespace tensorproto
