#include "ops/cast.h"

#include <cmath>

#include "core/base/limits.h"
#include "core/kernels/integers.h"
#include "core/wire/output.h"
#include "ops/kernels/direct_cast.h"
#include "ops/numbers.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

// Each of the functions below converts one block and returns the index of the first value that the
// target cannot hold, or `count`.

[[gnu::noinline]] size_t CastIntegers(const DType& from, const DType& to, const uint8_t* in,
                                      size_t count, uint8_t* out) {
  Integers values;
  LoadIntegers(from.array, in, count, values.data());
  const int spare = 64 - to.bits;
  const bool signs_differ = (from.kind == Kind::kSigned) != (to.kind == Kind::kSigned);
  size_t first_bad = count;
  for (size_t i = count; i-- > 0;) {
    const int64_t value = values[i];
    const uint64_t high = static_cast<uint64_t>(value) << spare;
    if (to.kind == Kind::kBool) {
      values[i] = value != 0 ? 1 : 0;
    } else {
      values[i] = to.kind == Kind::kSigned ? static_cast<int64_t>(high) >> spare
                                           : static_cast<int64_t>(high >> spare);
    }
    first_bad = values[i] != value || (signs_differ && value < 0) ? i : first_bad;
  }
  StoreIntegers(values.data(), count, to.width(), out);
  return first_bad;
}

// Rounding a 64-bit integer to a double and then to a shorter float can round twice. Keeping a
// trace of the dropped bits in the last kept one avoids that.
void LoadRoundedToOdd(const DType& from, const uint8_t* in, size_t count, double* out) {
  Integers values;
  LoadIntegers(from.array, in, count, values.data());
  for (size_t i = 0; i < count; ++i) {
    const bool negative = from.kind == Kind::kSigned && values[i] < 0;
    auto size = static_cast<uint64_t>(values[i]);
    if (negative) size = 0 - size;
    if (size > kMaxSafeInteger && (size & 0x7ff) != 0) size = (size & ~uint64_t{0x7ff}) | 0x800;
    out[i] = negative ? -static_cast<double>(size) : static_cast<double>(size);
  }
}

bool IsSafeInteger(double value) {
  return std::fabs(value) <= kMaxSafeInteger && value == std::trunc(value);
}

bool Holds(const DType& from, const DType& to, Overflow overflow, double before, double after) {
  if (overflow == Overflow::kKeepIntegers && IsSafeInteger(before)) return after == before;
  if (!to.is_integer()) {
    if (!std::isfinite(before)) return std::isnan(before) ? std::isnan(after) : after == before;
    // float4 has no infinity to overflow to. Its largest value is 6, and 7 would round up to 8.
    return to.number == tensorflow::DT_FLOAT4_E2M1FN ? std::fabs(before) < 7 : std::isfinite(after);
  }
  // A JavaScript number this large has probably lost its last digits already.
  const bool is_unsafe = from.array == ArrayType::kFloat64 && std::fabs(before) > kMaxSafeInteger;
  return after == before && before < LimitOf(to) && !is_unsafe;
}

[[gnu::noinline]] size_t CastThroughDoubles(const DType& from, const DType& to, Overflow overflow,
                                            const uint8_t* in, size_t count, uint8_t* out) {
  if (from.number == tensorflow::DT_DOUBLE && to.number == tensorflow::DT_FLOAT) {
    const bool are_small = Float64ToFloat32(in, count, out);
    if (are_small || overflow == Overflow::kAllow) return count;
  }
  Doubles values;
  if (from.is_integer() && from.bits == 64 && to.array != ArrayType::kFloat64) {
    LoadRoundedToOdd(from, in, count, values.data());
  } else {
    LoadDoubles(from, in, count, values.data());
  }
  size_t first_bad = count;
  if (from.parts() < to.parts()) {
    for (size_t i = count; i-- > 0;) {
      values[2 * i] = values[i];
      values[2 * i + 1] = 0;
    }
  } else if (from.parts() > to.parts()) {
    for (size_t i = 0; i < count; ++i) {
      const bool has_imaginary = values[2 * i + 1] != 0;
      if (has_imaginary) first_bad = std::min(first_bad, i);
      values[i] = has_imaginary && to.kind == Kind::kBool ? 1 : values[2 * i];
    }
  }
  StoreDoubles(to, values.data(), count, out);
  if (overflow == Overflow::kAllow) return count;
  Doubles stored;
  LoadDoubles(to, out, count, stored.data());
  for (size_t i = 0; i < first_bad * to.parts(); ++i) {
    if (!Holds(from, to, overflow, values[i], stored[i])) return i / to.parts();
  }
  return first_bad;
}

DirectCast FindDirectCast(const DType& from, const DType& to) {
  if (to.number == tensorflow::DT_FLOAT) {
    if (from.number == tensorflow::DT_HALF) return Float16ToFloat32;
    if (from.number == tensorflow::DT_BFLOAT16) return Bfloat16ToFloat32;
    if (from.number == tensorflow::DT_INT32) return Int32ToFloat32;
    if (from.number == tensorflow::DT_UINT8) return Uint8ToFloat32;
    if (from.number == tensorflow::DT_INT16) return Int16ToFloat32;
  } else if (from.number == tensorflow::DT_FLOAT) {
    if (to.number == tensorflow::DT_HALF) return Float32ToFloat16;
    if (to.number == tensorflow::DT_BFLOAT16) return Float32ToBfloat16;
    if (to.number == tensorflow::DT_INT32) return Float32ToInt32;
    if (to.number == tensorflow::DT_DOUBLE) return Float32ToFloat64;
  }
  return nullptr;
}

[[gnu::noinline]] void CastDirectly(const Tensor& from, DirectCast kernel, size_t width,
                                    Output& out) {
  for (Windows in(from, from.count, Windows::kBytes / sizeof(float)); !out.failed() && in.Next();) {
    kernel(in.bytes(), in.count(), out.Reserve(in.count() * width));
    out.Commit(in.count() * width);
  }
}

}  // namespace

[[clang::minsize]] Status Cast(const Tensor& from, const DType& dtype, Overflow overflow,
                               Tensor* result) {
  result->dtype = &dtype;
  result->shape = from.shape;
  result->count = from.count;
  TP_TRY(RequireNumeric(from, "cast"));
  TP_TRY(RequireNumeric(*result, "cast"));
  Output out(dtype.array, result->byte_size());
  if (from.dtype == &dtype) {
    out.AppendArray(from.data, from.byte_size());
    return out.Finish(&result->data);
  }
  // The kernels check nothing, but float32 and float64 have room for all that they get.
  const bool needs_check = overflow != Overflow::kAllow && dtype.kind != Kind::kFloat;
  if (const DirectCast kernel = FindDirectCast(*from.dtype, dtype);
      kernel != nullptr && !needs_check) {
    CastDirectly(from, kernel, dtype.width(), out);
    return out.Finish(&result->data);
  }
  for (Windows in(from, from.count, kNumberBlock); !out.failed() && in.Next();) {
    uint8_t* to = out.Reserve(in.count() * dtype.width());
    const size_t bad =
        from.dtype->is_integer() && dtype.is_integer()
            ? CastIntegers(*from.dtype, dtype, in.bytes(), in.count(), to)
            : CastThroughDoubles(*from.dtype, dtype, overflow, in.bytes(), in.count(), to);
    if (overflow != Overflow::kAllow && bad < in.count()) {
      const bool wants_bigint = dtype.is_integer() && dtype.bits == 64 && !from.dtype->is_integer();
      return Fail(
          Code::kInvalidValue, "expected a value that {} can hold{}, found {} at index {}{}",
          {dtype.name, wants_bigint ? " (a bigint, beyond 2^53 - 1)" : "",
           ExactText(*from.dtype, in.bytes() + bad * from.dtype->width()), in.first() + bad,
           overflow == Overflow::kKeepIntegers ? R"(; give a dtype, such as "int64" or "float64")"
                                               : ""});
    }
    out.Commit(in.count() * dtype.width());
  }
  return out.Finish(&result->data);
}

}  // namespace tensorproto
