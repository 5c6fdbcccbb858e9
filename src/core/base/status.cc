#include "core/base/status.h"

#include <utility>

namespace tensorproto {

Status::Status(Error error) : error_(new Error(std::move(error))) {}

[[gnu::noinline]] void Status::Delete(Error* error) { delete error; }

Status FailAt(Code code, uint64_t offset, const char* pattern, Args args) {
  return Status({code, offset, Format(pattern, args)});
}

Status Fail(Code code, const char* pattern, Args args) {
  return FailAt(code, kNoOffset, pattern, args);
}

}  // namespace tensorproto
