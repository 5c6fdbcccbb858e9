#include "ops/compare.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/integers.h"
#include "core/kernels/same_bytes.h"
#include "core/tensor/strings.h"
#include "core/wire/output.h"
#include "ops/float_blocks.h"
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
    if (a_type_.parts() + b_type_.parts() > 2) {
      SubtractComplex();
      return true;
    }
    SubtractDoubles(a().data(), b().data(), count(), differences_.data());
    if (a_type_.is_integer() && b_type_.is_integer() && a_type_.bits + b_type_.bits > 64)
      SubtractExactly();
    return true;
  }

  size_t count() const { return a_.count(); }
  uint64_t first() const { return a_.raw().first(); }
  // All three have magnitudes if either tensor is complex.
  const Doubles& differences() { return differences_; }
  const Doubles& a() { return a_.values(); }
  const Doubles& b() { return b_.values(); }

 private:
  void SubtractComplex() {
    Doubles& a = a_.values();
    Doubles& b = b_.values();
    for (size_t i = 0; i < count(); ++i) {
      const double a_real = a[i * a_type_.parts()];
      const double b_real = b[i * b_type_.parts()];
      const double a_imaginary = a_type_.parts() == 2 ? a[2 * i + 1] : 0;
      const double b_imaginary = b_type_.parts() == 2 ? b[2 * i + 1] : 0;
      differences_[i] = Magnitude(Subtract(a_real, b_real), Subtract(a_imaginary, b_imaginary));
      a[i] = Magnitude(a_real, a_imaginary);
      b[i] = Magnitude(b_real, b_imaginary);
    }
  }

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
      differences_[i] = static_cast<double>(high(a_type_, a[i]) - high(b_type_, b[i])) * 0x1p32 +
                        static_cast<double>((a[i] & UINT32_MAX) - (b[i] & UINT32_MAX));
    }
  }

  const DType& a_type_;
  const DType& b_type_;
  DoubleBlocks a_;
  DoubleBlocks b_;
  Doubles differences_;
};

void NoteMismatch(uint64_t index, Comparison* result) {
  if (result->mismatches++ == 0) result->first_mismatch = static_cast<int64_t>(index);
}

[[gnu::always_inline]] inline void NoteDifference(uint64_t index, double difference, double a,
                                                  double b, Tolerance tolerance,
                                                  Comparison* result) {
  // A pair of the same NaN or infinity counts for nothing.
  if (std::isfinite(a)) result->squares.firsts += a * a;
  if (difference == 0) return;
  result->squares.errors += std::isfinite(difference) ? difference * difference : NAN;
  const double reference = std::fabs(b);
  const double error = std::isnan(difference) ? INFINITY : std::fabs(difference);
  if (std::isinf(error) || !(error <= tolerance.Allowed(reference))) {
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
      NoteDifference(block.first() + i, block.differences()[i], block.a()[i], block.b()[i],
                     tolerance, result);
    }
  }
}

[[gnu::always_inline]] inline double Distance(double a, double b) { return std::fabs(a - b); }

// Adds what the kernel found in a block of finite values, and looks up the places worth reporting.
void NoteErrors(const FloatErrors& errors, FloatBlocks& a, FloatBlocks& b, Tolerance tolerance,
                Comparison* result) {
  const float* first = a.values();
  const float* second = b.values();
  if (errors.mismatches != 0 && result->mismatches == 0) {
    size_t i = 0;
    while (Distance(first[i], second[i]) <= tolerance.Allowed(std::fabs(second[i]))) ++i;
    result->first_mismatch = static_cast<int64_t>(a.first() + i);
  }
  if (errors.max_error > result->max_error) {
    size_t i = 0;
    while (Distance(first[i], second[i]) != errors.max_error) ++i;
    result->max_error = errors.max_error;
    result->max_error_at = static_cast<int64_t>(a.first() + i);
  }
  result->mismatches += errors.mismatches;
  result->max_relative_error = std::max(result->max_relative_error, errors.max_relative_error);
  result->squares.errors += errors.squares.errors;
  result->squares.firsts += errors.squares.firsts;
}

// The kernel counts, and only a block with NaN or an infinity goes value by value.
[[gnu::noinline]] void CompareFloats(const Tensor& first, const Tensor& second, Tolerance tolerance,
                                     Comparison* result, bool with_norm) {
  FloatBlocks b(second);
  for (FloatBlocks a(first); a.Next() && b.Next();) {
    const auto bytes_of = [](FloatBlocks& block) {
      return reinterpret_cast<const uint8_t*>(block.values());
    };
    if (AreSame(bytes_of(a), bytes_of(b), a.count() * sizeof(float))) {
      const double squares = with_norm ? SumSquaresAround(b.values(), b.count(), 0) : 0;
      if (std::isfinite(squares)) {
        result->squares.firsts += squares;
        continue;
      }
    }
    const size_t paired = a.count() / 2 * 2;
    const FloatErrors errors =
        MeasureErrors(a.values(), b.values(), paired, tolerance.rtol, tolerance.atol);
    const bool is_counted = std::isfinite(errors.squares.errors) && std::isfinite(tolerance.rtol);
    if (is_counted) NoteErrors(errors, a, b, tolerance, result);
    for (size_t i = is_counted ? paired : 0; i < a.count(); ++i) {
      const double x = a.values()[i];
      const double y = b.values()[i];
      NoteDifference(a.first() + i, Subtract(x, y), x, y, tolerance, result);
    }
  }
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

double Comparison::relative_norm() const {
  return squares.errors == 0 ? 0 : std::sqrt(squares.errors / squares.firsts);
}

Status Compare(const Tensor& a, const Tensor& b, Tolerance tolerance, Comparison* result,
               bool with_norm) {
  TP_TRY(CheckComparable(a, b));
  if (a.dtype->is_numeric()) {
    if (with_norm && a.dtype == b.dtype && SameBytes(a.data, b.data, a.byte_size())) return {};
    if (FloatBlocks::Takes(*a.dtype) && FloatBlocks::Takes(*b.dtype)) {
      CompareFloats(a, b, tolerance, result, with_norm);
    } else {
      CompareNumbers(a, b, tolerance, result);
    }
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
