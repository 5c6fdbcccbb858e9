// How failure travels: the modules are built without exceptions.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/text.h"

namespace tensorproto {

enum class Code : uint8_t {
#define TP_ERROR_CODE(constant, name) constant,
#include "base/error_codes.def"
#undef TP_ERROR_CODE
};

inline constexpr uint64_t kNoOffset = UINT64_MAX;

struct Error {
  Code code;
  uint64_t offset;  // Of the byte at fault, or kNoOffset.
  std::string message;
};

// Success, which costs nothing, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  explicit Status(Error error);

  bool ok() const { return error_ == nullptr; }
  Error& error() const { return *error_; }

 private:
  // Out of line, so that each of the many places that drop a Status stays small.
  struct Delete {
    void operator()(Error* error) const;
  };
  std::unique_ptr<Error, Delete> error_;
};

[[gnu::cold]] Status FailAt(Code code, uint64_t offset, const char* pattern, Args args = {});
[[gnu::cold]] Status Fail(Code code, const char* pattern, Args args = {});

}  // namespace tensorproto

// Returns from the calling function if `expression` fails.
#define TP_TRY(expression)                                                     \
  do {                                                                         \
    if (::tensorproto::Status tried = (expression); !tried.ok()) return tried; \
  } while (false)
