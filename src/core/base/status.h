// How failure travels: the modules are built without exceptions.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "core/base/text.h"

namespace tensorproto {

enum class Code : uint8_t {
#define TP_ERROR_CODE(constant, name) constant,
#include "core/base/error_codes.def"
#undef TP_ERROR_CODE
};

inline constexpr uint64_t kNoOffset = UINT64_MAX;

struct Error {
  Code code;
  uint64_t offset;  // Of the byte at fault, or kNoOffset.
  std::string message;
};

// Success or an Error. It is a bare pointer, passed in a register, so that success costs nothing.
class [[nodiscard, clang::trivial_abi]] Status {
 public:
  Status() = default;
  explicit Status(Error error);
  [[gnu::always_inline]] Status(Status&& other) noexcept : error_(other.error_) {
    other.error_ = nullptr;
  }
  Status& operator=(Status&& other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  [[gnu::always_inline]] ~Status() {
    if (error_ != nullptr) Delete(error_);
  }

  bool ok() const { return error_ == nullptr; }
  Error& error() const { return *error_; }

 private:
  static void Delete(Error* error);

  Error* error_ = nullptr;
};

[[gnu::cold]] Status FailAt(Code code, uint64_t offset, const char* pattern, Args args = {});
[[gnu::cold]] Status Fail(Code code, const char* pattern, Args args = {});

}  // namespace tensorproto

// Returns from the calling function if `expression` fails.
#define TP_TRY(expression)                                                     \
  do {                                                                         \
    if (::tensorproto::Status tried = (expression); !tried.ok()) return tried; \
  } while (false)
