// Takes the parts of a Python literal off the front of a text.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/base/limits.h"
#include "core/tensor/shape.h"

namespace tensorproto {

class Literal {
 public:
  explicit Literal(std::string_view text) : rest_(text) {}

  bool Take(std::string_view token) {
    SkipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool TakeString(std::string_view* text) {
    Take("u");  // Python 2.
    const char quote = Take("'") ? '\'' : Take("\"") ? '"' : '\0';
    const size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) return false;
    *text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool TakeNumber(int64_t* number) {
    SkipSpace();
    const size_t before = rest_.size();
    for (*number = 0; !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
         rest_.remove_prefix(1)) {
      *number = std::min(*number * 10 + (rest_[0] - '0'), kMaxSafeInteger + 1);
    }
    return rest_.size() != before;
  }

  bool TakeShape(Shape* shape) {
    shape->clear();
    if (!Take("(")) return false;
    for (int64_t size = 0; TakeNumber(&size);) {
      shape->push_back(size);
      Take("L");  // Python 2.
      if (!Take(",")) break;
    }
    return Take(")");
  }

  bool AtEnd() {
    SkipSpace();
    return rest_.empty();
  }

 private:
  void SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view rest_;
};

}  // namespace tensorproto
