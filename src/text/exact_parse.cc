#include "text/exact_parse.h"

#include <fast_float/fast_float.h>

namespace tensorproto {
namespace {

template <typename Float>
Float Parse(std::string_view text) {
  Float value = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

[[gnu::noinline]] float ParseFloat(std::string_view text) { return Parse<float>(text); }
[[gnu::noinline]] double ParseDouble(std::string_view text) { return Parse<double>(text); }

}  // namespace tensorproto
