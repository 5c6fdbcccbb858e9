#include "core/info/check.h"

namespace tensorproto {

std::vector<Problem> CheckTensor(const DType& dtype, const Shape& shape,
                                 const Expectation& expected) {
  std::vector<Problem> problems;
  const auto add = [&](const char* kind, int64_t axis, Arg wanted, Arg found) {
    problems.push_back({kind, axis, Format("{}", {wanted}), Format("{}", {found})});
  };
  if (expected.encoding != nullptr) add("encoding", -1, expected.encoding, "dense");
  // A reference is fed with a tensor of its base dtype.
  if (expected.dtype != 0 && expected.dtype != dtype.number &&
      expected.dtype != dtype.number + kRefOffset) {
    const std::string name = DTypeName(expected.dtype);
    add("dtype", -1, name.empty() ? Arg(expected.dtype) : Arg(name), dtype.name);
  }
  if (!expected.shape) return problems;
  const Shape& sizes = *expected.shape;
  if (sizes.size() != shape.size()) {
    add("rank", -1, sizes.size(), shape.size());
    return problems;
  }
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (sizes[axis] != kUnknownSize && sizes[axis] != shape[axis]) {
      add("size", static_cast<int64_t>(axis), sizes[axis], shape[axis]);
    }
  }
  return problems;
}

}  // namespace tensorproto
