// Builds messages without iostreams or printf, both of which would swell the modules.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tensorproto {

// One argument of Format. It borrows its text, so it must not outlive the call. A module makes
// hundreds of these, so each takes only two stores, and AppendTo does the rest.
class Arg {
 public:
  template <std::integral T>
  [[gnu::always_inline]] Arg(T number)
      : kind_(Kind::kNumber), number_(static_cast<int64_t>(number)) {}
  [[gnu::always_inline]] Arg(const char* text) : kind_(Kind::kCharacters), characters_(text) {}
  [[gnu::always_inline]] Arg(const std::string& text) : kind_(Kind::kString), string_(&text) {}
  Arg(std::string_view text) : kind_(Kind::kView), view_(text) {}

  void AppendTo(std::string& out) const;

 private:
  enum class Kind : uint8_t { kNumber, kCharacters, kString, kView };

  Kind kind_;
  union {
    int64_t number_;
    const char* characters_;
    const std::string* string_;
    std::string_view view_;
  };
};

using Args = std::initializer_list<Arg>;

// Replaces each "{}" in `pattern` with the next argument.
std::string Format(const char* pattern, Args args);

// "1 value", "2 values".
std::string Plural(uint64_t count, const char* noun);

// Puts untrusted bytes in double quotes, with everything but printable UTF-8 escaped, so that they
// stay text in a terminal. Bytes past `limit` become "...".
std::string Quote(std::string_view bytes, size_t limit = 64);

// Without the ASCII white space at either end.
std::string_view TrimSpace(std::string_view text);

// Reads decimal digits after an optional sign. It refuses numbers far beyond 2^53.
bool ParseInteger(std::string_view text, int64_t* number);

bool IsUtf8(std::string_view bytes);

}  // namespace tensorproto
