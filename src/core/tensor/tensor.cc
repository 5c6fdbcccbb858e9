#include "core/tensor/tensor.h"

#include "core/kernels/narrow_bytes.h"
#include "core/tensor/windows.h"

namespace tensorproto {

const Variant& Tensor::variant(uint64_t index) const {
  [[clang::no_destroy]] static constinit const Variant empty;
  return index < variants.size() ? variants[index] : empty;
}

const Resource& Tensor::resource(uint64_t index) const {
  [[clang::no_destroy]] static constinit const Resource empty;
  return index < resources.size() ? resources[index] : empty;
}

Status CheckLength(Tensor& tensor, uint64_t length) {
  TP_TRY(CountElements(tensor.shape, &tensor.count));
  const uint64_t expected = tensor.count * tensor.dtype->parts();
  if (length == expected) return {};
  return Fail(Code::kSizeMismatch, "expected {} for {} {}, found {}",
              {Plural(expected, "value"), tensor.dtype->name, ShapeText(tensor.shape), length});
}

[[gnu::noinline]] Status CheckSpareBits(const Tensor& tensor) {
  const DType& dtype = *tensor.dtype;
  const bool is_signed = dtype.kind == Kind::kSigned;
  for (Windows window(tensor, tensor.count); window.Next();) {
    const size_t bad = FindOutOfRange(window.bytes(), window.count(), {dtype.bits, is_signed});
    if (bad == window.count()) continue;
    const int lowest = is_signed ? -(1 << (dtype.bits - 1)) : 0;
    const int found = is_signed ? static_cast<int8_t>(window.bytes()[bad]) : window.bytes()[bad];
    return Fail(Code::kInvalidValue, "expected {} values from {} to {}, found {} at index {}",
                {dtype.name, lowest, lowest + (1 << dtype.bits) - 1, found, window.first() + bad});
  }
  return {};
}

Status RequireNumeric(const Tensor& tensor, const char* operation) {
  if (tensor.dtype->is_numeric()) return {};
  return Fail(Code::kUnsupported, "{} expected a numeric dtype, found {}",
              {operation, tensor.dtype->name});
}

Status RequireReal(const Tensor& tensor, const char* operation) {
  if (tensor.dtype->kind < Kind::kComplex) return {};
  return Fail(Code::kUnsupported, "{} expected a dtype of real numbers, found {}",
              {operation, tensor.dtype->name});
}

}  // namespace tensorproto
