#include "ops/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/kernels/integers.h"
#include "core/kernels/small_float.h"

namespace tensorproto {
namespace {

void Saturate(const DType& dtype, const double* from, size_t count, int64_t* to) {
  const double lowest = LowestOf(dtype);
  const double limit = LimitOf(dtype);
  const uint64_t largest = UINT64_MAX >> (64 - dtype.bits + (dtype.kind == Kind::kSigned ? 1 : 0));
  for (size_t i = 0; i < count; ++i) {
    const double value = std::max(from[i], lowest);
    if (std::isnan(value)) {
      to[i] = 0;
    } else if (value >= limit) {
      to[i] = static_cast<int64_t>(largest);
    } else {
      to[i] = value < 0x1p63 ? static_cast<int64_t>(value)
                             : static_cast<int64_t>(static_cast<uint64_t>(value));
    }
  }
}

[[clang::minsize]] std::string FloatText(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
  return host::PrintNumber(value);
}

}  // namespace

double LowestOf(const DType& dtype) { return dtype.kind == Kind::kSigned ? -LimitOf(dtype) : 0; }

double LimitOf(const DType& dtype) {
  return static_cast<double>(uint64_t{1} << (dtype.bits - 1)) *
         (dtype.kind == Kind::kSigned ? 1 : 2);
}

double Magnitude(double real, double imaginary) {
  if (std::isinf(real) || std::isinf(imaginary)) return INFINITY;
  // Scaling by a power of two keeps the squares in range and rounds nothing.
  const double larger = std::max(std::fabs(real), std::fabs(imaginary));
  const double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
  real *= scale;
  imaginary *= scale;
  return std::sqrt(real * real + imaginary * imaginary) / scale;
}

[[gnu::noinline]] void LoadDoubles(const DType& dtype, const uint8_t* from, size_t count,
                                   double* to) {
  count *= dtype.parts();
  if (dtype.array == ArrayType::kFloat64) {
    std::memcpy(to, from, count * sizeof(double));
  } else if (dtype.array == ArrayType::kFloat32) {
    for (size_t i = 0; i < count; ++i) {
      float value = 0;
      std::memcpy(&value, from + i * sizeof value, sizeof value);
      to[i] = value;
    }
  } else {
    Integers integers;
    LoadIntegers(dtype.array, from, count, integers.data());
    if (dtype.kind == Kind::kSmallFloat) {
      WidenFloats(dtype.small_float, integers.data(), count, to);
    } else if (dtype.array == ArrayType::kUint64) {
      for (size_t i = 0; i < count; ++i)
        to[i] = static_cast<double>(static_cast<uint64_t>(integers[i]));
    } else {
      for (size_t i = 0; i < count; ++i) to[i] = static_cast<double>(integers[i]);
    }
  }
}

[[gnu::noinline]] void StoreDoubles(const DType& dtype, const double* from, size_t count,
                                    uint8_t* to) {
  count *= dtype.parts();
  if (dtype.array == ArrayType::kFloat64) {
    std::memcpy(to, from, count * sizeof(double));
  } else if (dtype.array == ArrayType::kFloat32) {
    for (size_t i = 0; i < count; ++i) {
      const auto value = static_cast<float>(from[i]);
      std::memcpy(to + i * sizeof value, &value, sizeof value);
    }
  } else if (dtype.kind == Kind::kBool) {
    for (size_t i = 0; i < count; ++i) to[i] = from[i] != 0 ? 1 : 0;
  } else {
    Integers integers;
    if (dtype.kind == Kind::kSmallFloat) {
      NarrowFloats(dtype.small_float, from, count, integers.data());
    } else {
      Saturate(dtype, from, count, integers.data());
    }
    StoreIntegers(integers.data(), count, dtype.width(), to);
  }
}

[[clang::minsize]] std::string ExactText(const DType& dtype, const uint8_t* element) {
  if (dtype.kind == Kind::kBool) return *element != 0 ? "true" : "false";
  if (dtype.is_integer()) {
    int64_t value = 0;
    LoadIntegers(dtype.array, element, 1, &value);
    if (value >= 0 || dtype.kind == Kind::kSigned) return Format("{}", {value});
    const auto large = static_cast<uint64_t>(value);
    return Format("{}{}", {large / 10, large % 10});
  }
  std::array<double, 2> parts{};
  LoadDoubles(dtype, element, 1, parts.data());
  if (dtype.kind != Kind::kComplex) return FloatText(parts[0]);
  const std::string imaginary = FloatText(parts[1]);
  return Format(imaginary[0] == '-' ? "{}{}j" : "{}+{}j", {FloatText(parts[0]), imaginary});
}

bool DoubleBlocks::Next() {
  if (!windows_.Next()) return false;
  LoadDoubles(dtype_, windows_.bytes(), windows_.count(), values_.data());
  return true;
}

}  // namespace tensorproto
