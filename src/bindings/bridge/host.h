// The host's functions that only the bindings call. A tensor crosses in one step each way, as its
// properties one by one would cost more than decoding a small tensor.
#pragma once

#include <array>

#include "core/base/host.h"
#include "core/base/limits.h"

namespace tensorproto::host {

// Makes the call throw once it has returned. `error` names { code, message, offset }.
void Fail(Handle error);

// Makes the JavaScript tensor. Variants and resources are padded with empty ones up to `count`.
Handle MakeTensor(int dtype, const double* shape, size_t rank, Handle data, uint64_t count);

struct Description {
  double dtype;
  double data;
  double length;
  double rank;  // At most one past the limit.
  std::array<double, kMaxRank + 1> shape;
};

// `tensor` names a checked tensor; see js/base/check.ts.
void Describe(Handle tensor, Description* description);

}  // namespace tensorproto::host
