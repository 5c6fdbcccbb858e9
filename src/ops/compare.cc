#include "ops/compare.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/integers.h"
#include "core/kernels/same_bytes.h"
#include "core/tensor/strings.h"
#include "core/wire/output.h"
#include "ops/float_blocks.h"
#include "ops/kernels/floats.h"
#include "ops/numbers.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

double Subtract(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : a - b;
}

// The differences between two numeric tensors, a block at a time.
class Differences {
 public:
  Differences(const Tensor& a, const Tensor& b)
      : a_type_(*a.dtype), b_type_(*b.dtype), a_(a), b_(b) {}

  bool Next() {
    if (!a_.Next() || !b_.Next()) return false;
    Doubles& a = a_.values();
    Doubles& b = b_.values();
    const bool is_complex = a_type_.parts() + b_type_.parts() > 2;
    for (size_t i = 0; i < count(); ++i) {
      const double b_real = b[i * b_type_.parts()];
      const double real = Subtract(a[i * a_type_.parts()], b_real);
      const double a_imaginary = a_type_.parts() == 2 ? a[2 * i + 1] : 0;
      const double b_imaginary = b_type_.parts() == 2 ? b[2 * i + 1] : 0;
      a[i] = is_complex ? Magnitude(real, Subtract(a_imaginary, b_imaginary)) : real;
      b[i] = is_complex ? Magnitude(b_real, b_imaginary) : std::fabs(b_real);
    }
    if (a_type_.is_integer() && b_type_.is_integer() && a_type_.bits + b_type_.bits > 64)
      SubtractExactly();
    return true;
  }

  size_t count() const { return a_.count(); }
  uint64_t first() const { return a_.raw().first(); }
  const Doubles& differences() { return a_.values(); }
  // |b|
  const Doubles& references() { return b_.values(); }

 private:
  // Doubles cannot tell large integers apart, but they can their halves.
  void SubtractExactly() {
    Integers a;
    Integers b;
    LoadIntegers(a_type_.array, a_.raw().bytes(), count(), a.data());
    LoadIntegers(b_type_.array, b_.raw().bytes(), count(), b.data());
    const auto high = [](const DType& dtype, int64_t value) {
      return dtype.kind == Kind::kSigned ? value >> 32 : value >> 32 & UINT32_MAX;
    };
    for (size_t i = 0; i < count(); ++i) {
      a_.values()[i] = static_cast<double>(high(a_type_, a[i]) - high(b_type_, b[i])) * 0x1p32 +
                       static_cast<double>((a[i] & UINT32_MAX) - (b[i] & UINT32_MAX));
    }
  }

  const DType& a_type_;
  const DType& b_type_;
  DoubleBlocks a_;
  DoubleBlocks b_;
};

void NoteMismatch(uint64_t index, Comparison* result) {
  if (result->mismatches++ == 0) result->first_mismatch = static_cast<int64_t>(index);
}

// `reference` is |b|.
[[gnu::always_inline]] inline void NoteDifference(uint64_t index, double difference,
                                                  double reference, Tolerance tolerance,
                                                  Comparison* result) {
  if (difference == 0) return;
  const double error = std::isnan(difference) ? INFINITY : std::fabs(difference);
  if (std::isinf(error) || !(error <= tolerance.atol + tolerance.rtol * reference)) {
    NoteMismatch(index, result);
  }
  if (error > result->max_error) {
    result->max_error = error;
    result->max_error_at = static_cast<int64_t>(index);
  }
  result->max_relative_error =
      std::max(result->max_relative_error, std::isinf(error) ? error : error / reference);
}

[[gnu::noinline]] void CompareNumbers(const Tensor& a, const Tensor& b, Tolerance tolerance,
                                      Comparison* result) {
  for (Differences block(a, b); block.Next();) {
    for (size_t i = 0; i < block.count(); ++i) {
      NoteDifference(block.first() + i, block.differences()[i], block.references()[i], tolerance,
                     result);
    }
  }
}

// The kernel counts, and only a block that holds a place worth reporting goes value by value.
[[gnu::noinline]] void CompareFloats(const Tensor& first, const Tensor& second, Tolerance tolerance,
                                     Comparison* result) {
  FloatBlocks b(second);
  for (FloatBlocks a(first); a.Next() && b.Next();) {
    const auto bytes_of = [](FloatBlocks& block) {
      return reinterpret_cast<const uint8_t*>(block.values());
    };
    if (AreSame(bytes_of(a), bytes_of(b), a.count() * sizeof(float))) continue;
    const size_t paired = a.count() / 2 * 2;
    const FloatErrors errors =
        MeasureErrors(a.values(), b.values(), paired, tolerance.rtol, tolerance.atol);
    const bool is_counted = std::isfinite(errors.error_sum) && std::isfinite(tolerance.rtol) &&
                            errors.max_error <= result->max_error &&
                            (errors.mismatches == 0 || result->mismatches != 0);
    if (is_counted) {
      result->mismatches += errors.mismatches;
      result->max_relative_error = std::max(result->max_relative_error, errors.max_relative_error);
    }
    for (size_t i = is_counted ? paired : 0; i < a.count(); ++i) {
      const double reference = b.values()[i];
      NoteDifference(a.first() + i, Subtract(a.values()[i], reference), std::fabs(reference),
                     tolerance, result);
    }
  }
}

// A pair of the same NaN or infinity counts for nothing.
void AddSquares(double difference, double reference, SquareSums* sums) {
  sums->errors += std::isfinite(difference) ? difference * difference : NAN;
  if (std::isfinite(reference)) sums->references += reference * reference;
}

SquareSums SquaresOfNumbers(const Tensor& a, const Tensor& b) {
  SquareSums sums;
  for (Differences block(a, b); block.Next();) {
    for (size_t i = 0; i < block.count(); ++i)
      AddSquares(block.differences()[i], block.references()[i], &sums);
  }
  return sums;
}

SquareSums SquaresOfFloats(const Tensor& first, const Tensor& second) {
  SquareSums sums;
  FloatBlocks b(second);
  for (FloatBlocks a(first); a.Next() && b.Next();) {
    const size_t whole = a.count() / 4 * 4;
    const SquareSums block = SumErrorSquares(a.values(), b.values(), whole);
    const bool is_counted = std::isfinite(block.errors);
    if (is_counted) sums = {sums.errors + block.errors, sums.references + block.references};
    for (size_t i = is_counted ? whole : 0; i < a.count(); ++i)
      AddSquares(Subtract(a.values()[i], b.values()[i]), b.values()[i], &sums);
  }
  return sums;
}

bool SameVariant(const Variant& a, const Variant& b, Tolerance tolerance) {
  return a.type_name == b.type_name && a.metadata_size == b.metadata_size &&
         SameBytes(a.metadata, b.metadata, a.metadata_size) &&
         std::ranges::equal(a.tensors, b.tensors, [tolerance](const Tensor& x, const Tensor& y) {
           return Equals(x, y, tolerance);
         });
}

bool SameObject(const Tensor& a, const Tensor& b, size_t i, Tolerance tolerance) {
  if (a.dtype->kind == Kind::kString) return SameString(a.data, i, b.data, i);
  if (a.dtype->kind == Kind::kVariant) return SameVariant(a.variant(i), b.variant(i), tolerance);
  return a.resource(i) == b.resource(i);
}

Status CheckComparable(const Tensor& a, const Tensor& b) {
  if (a.shape != b.shape) {
    return Fail(Code::kSizeMismatch, "expected tensors of one shape, found {} and {}",
                {ShapeText(a.shape), ShapeText(b.shape)});
  }
  if (a.dtype == b.dtype || (a.dtype->is_numeric() && b.dtype->is_numeric())) return {};
  return Fail(Code::kDTypeMismatch, "expected dtypes that can be compared, found {} and {}",
              {a.dtype->name, b.dtype->name});
}

}  // namespace

Status Compare(const Tensor& a, const Tensor& b, Tolerance tolerance, Comparison* result) {
  TP_TRY(CheckComparable(a, b));
  if (a.dtype->is_numeric()) {
    const bool are_floats = FloatBlocks::Takes(*a.dtype) && FloatBlocks::Takes(*b.dtype);
    (are_floats ? CompareFloats : CompareNumbers)(a, b, tolerance, result);
    return {};
  }
  for (size_t i = 0; i < a.count; ++i) {
    if (!SameObject(a, b, i, tolerance)) NoteMismatch(i, result);
  }
  return {};
}

bool Equals(const Tensor& a, const Tensor& b, Tolerance tolerance) {
  if (a.dtype != b.dtype || a.shape != b.shape) return false;
  if (a.dtype->is_numeric() && SameBytes(a.data, b.data, a.byte_size())) return true;
  Comparison comparison;
  return Compare(a, b, tolerance, &comparison).ok() && comparison.mismatches == 0;
}

Status RelativeErrorNorm(const Tensor& a, const Tensor& b, double* norm) {
  TP_TRY(CheckComparable(a, b));
  TP_TRY(RequireNumeric(a, "a norm"));
  const bool are_floats = FloatBlocks::Takes(*a.dtype) && FloatBlocks::Takes(*b.dtype);
  const SquareSums sums = (are_floats ? SquaresOfFloats : SquaresOfNumbers)(a, b);
  *norm = sums.errors == 0 ? 0 : std::sqrt(sums.errors / sums.references);
  return {};
}

Status Difference(const Tensor& a, const Tensor& b, Tensor* result) {
  TP_TRY(CheckComparable(a, b));
  TP_TRY(RequireNumeric(a, "difference"));
  *result = {.dtype = FindDType(tensorflow::DT_DOUBLE), .shape = a.shape, .count = a.count};
  Output out(ArrayType::kFloat64, result->byte_size());
  for (Differences block(a, b); !out.failed() && block.Next();) {
    out.Append(reinterpret_cast<const uint8_t*>(block.differences().data()),
               block.count() * sizeof(double));
  }
  return out.Finish(&result->data);
}

}  // namespace tensorproto
