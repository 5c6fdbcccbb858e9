#include "formats/example/integers.h"

#include <algorithm>
#include <array>

#include "core/kernels/simd.h"

namespace tensorproto::example {
namespace {

constexpr size_t kMaxRun = 4096;
// Below this many bytes, starting the kernel costs more than it saves.
constexpr size_t kMinKernelBytes = 24;

DecodedVarints DecodeInPlace(uint8_t* bytes, size_t size, uint8_t* out) {
  // The kernel writes over the bytes after its input, which belong to the next field.
  std::array<uint8_t, kVarintSlack> after;
  std::memcpy(after.data(), bytes + size, after.size());
  const DecodedVarints result = DecodeVarints(bytes, size, {64, true}, out);
  std::memcpy(bytes + size, after.data(), after.size());
  return result;
}

}  // namespace

DecodedVarints DecodeFewVarints(const uint8_t* bytes, size_t size, uint8_t* out) {
  DecodedVarints result;
  for (uint64_t value = 0;; ++result.count) {
    const size_t limit = std::min(kMaxVarintBytes, size - result.consumed);
    const size_t used = ReadVarint(bytes + result.consumed, limit, &value);
    if (used == 0) {
      result.overlong = limit == kMaxVarintBytes;
      return result;
    }
    std::memcpy(out + result.count * sizeof value, &value, sizeof value);
    result.consumed += used;
  }
}

IntegerDecoder::IntegerDecoder(const DType& dtype) : dtype_(dtype), width_(dtype.width()) {
  const bool is_signed = dtype.kind == Kind::kSigned;
  const int bits = std::clamp<int>(dtype.bits, 1, is_signed ? 64 : 63);
  bias_ = is_signed ? uint64_t{1} << (bits - 1) : 0;
  excess_ = bits == 64 ? 0 : UINT64_MAX << bits;
}

Status IntegerDecoder::Narrow(uint8_t* values, size_t count) const {
  constexpr size_t kLong = sizeof(uint64_t);
  std::memset(values + count * kLong, 0, 4 * kLong);
  v128_t seen = wasm_i64x2_splat(0);
  const v128_t bias = wasm_i64x2_splat(static_cast<int64_t>(bias_));
  for (size_t i = 0; i < count; i += 2) {
    seen = wasm_v128_or(seen, wasm_i64x2_add(wasm_v128_load(values + i * kLong), bias));
  }
  const bool all_fit =
      !wasm_v128_any_true(wasm_v128_and(seen, wasm_i64x2_splat(static_cast<int64_t>(excess_))));
  if (all_fit && width_ == sizeof(uint32_t)) {
    for (size_t i = 0; i < count; i += 4) {
      const v128_t front = wasm_v128_load(values + i * kLong);
      const v128_t back = wasm_v128_load(values + (i + 2) * kLong);
      wasm_v128_store(values + i * width_, wasm_i32x4_shuffle(front, back, 0, 2, 4, 6));
    }
    return {};
  }
  for (size_t i = 0; i < count; ++i) {
    uint64_t value = 0;
    std::memcpy(&value, values + i * kLong, kLong);
    if (!Fits(value)) {
      return Fail(Code::kInvalidValue, "expected values that {} can hold, found {}",
                  {dtype_.name, value});
    }
    // This spills over no further than the end of the value that was just read.
    std::memcpy(values + i * width_, &value, kLong);
  }
  return {};
}

Status IntegerDecoder::AddRun(uint8_t* bytes, size_t size, Pile& pile, size_t* consumed) const {
  const bool is_short = size < kMinKernelBytes;
  uint8_t* out = pile.Reserve((size + (is_short ? 0 : kVarintSlack)) * sizeof(uint64_t));
  const DecodedVarints run =
      is_short ? DecodeFewVarints(bytes, size, out) : DecodeInPlace(bytes, size, out);
  if (run.overlong || run.consumed == 0) {
    return Fail(Code::kMalformed, "expected whole int64 values in the list, found one that {}",
                {run.overlong ? "has over 10 bytes" : "is cut short"});
  }
  if (excess_ != 0) TP_TRY(Narrow(out, run.count));
  pile.Commit(run.count * width_);
  *consumed = run.consumed;
  return {};
}

Status IntegerDecoder::Add(ExampleParser& example, ShortRange piece, Pile& pile) const {
  std::array<uint8_t, kMaxRun + kVarintSlack> window;
  for (size_t consumed = 0; piece.size != 0; piece.offset += consumed, piece.size -= consumed) {
    const auto size = std::min<uint32_t>(piece.size, kMaxRun);
    uint8_t* bytes = window.data();
    if (example.bytes() != nullptr) {
      bytes = example.bytes() + piece.offset;
    } else {
      example.reader().Read(example.RangeOf({piece.offset, size}), bytes);
    }
    TP_TRY(AddRun(bytes, size, pile, &consumed));
  }
  return {};
}

}  // namespace tensorproto::example
