#include "core/tensor/encode_numbers.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/kernels/varint_encode.h"
#include "core/tensor/windows.h"

namespace tensorproto {
namespace {

// How many leading elements a reader needs in order to fill in the rest, bit for bit.
[[gnu::noinline]] uint64_t CountSignificant(const Tensor& tensor) {
  const size_t width = tensor.dtype->width();
  std::array<uint8_t, Reader::kWindow> window;
  // Windows overlap by an element, and each byte is compared with the one an element later.
  for (uint64_t end = tensor.byte_size();;) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(window.size(), end));
    const uint64_t begin = end - size;
    host::Read(tensor.data, {begin, size}, window.data());
    for (size_t at = size - width; at-- > 0;) {
      if (window[at] != window[at + width]) return (begin + at) / width + 2;
    }
    if (begin == 0) break;
    end = begin + width;
  }
  return std::all_of(window.data(), &window[width], [](uint8_t byte) { return byte == 0; }) ? 0 : 1;
}

[[gnu::noinline]] uint64_t MeasureVarints(const Tensor& tensor, uint64_t count) {
  uint64_t size = 0;
  for (Windows window(tensor, count); window.Next();) {
    size += VarintsSize(tensor.dtype->array, window.bytes(), window.count());
  }
  return size;
}

[[gnu::noinline]] void WriteVarints(const Tensor& tensor, uint64_t count, Output& out) {
  constexpr size_t kBatch = 1024;
  for (Windows window(tensor, count); window.Next();) {
    for (size_t at = 0; at < window.count(); at += kBatch) {
      out.Commit(EncodeVarints(tensor.dtype->array, window.bytes() + at * tensor.dtype->width(),
                               std::min(kBatch, window.count() - at),
                               out.Reserve(kBatch * kMaxVarintBytes)));
    }
  }
}

DataPlan PlanField(const Tensor& tensor, uint32_t field, uint64_t count) {
  if (count == 0) return {};
  const uint64_t payload = InfoOf(field).type == WireType::kVarint ? MeasureVarints(tensor, count)
                                                                   : count * tensor.dtype->width();
  return {field, count, payload, DelimitedSize(field, payload)};
}

}  // namespace

Status PlanNumbers(const Tensor& tensor, Storage storage, DataPlan* plan) {
  if (tensor.dtype->has_spare_bits()) TP_TRY(CheckSpareBits(tensor));
  *plan = PlanField(tensor, storage == Storage::kFields ? tensor.dtype->field : kTensorContent,
                    tensor.count);
  if (storage == Storage::kCompact) {
    const DataPlan typed = PlanField(tensor, tensor.dtype->field, CountSignificant(tensor));
    if (typed.size < plan->size) *plan = typed;
  }
  return {};
}

void WriteNumbers(const Tensor& tensor, const DataPlan& plan, Output& out) {
  out.BeginField(plan.field, plan.payload);
  if (InfoOf(plan.field).type == WireType::kVarint) {
    WriteVarints(tensor, plan.count, out);
  } else {
    out.AppendArray(tensor.data, plan.payload);
  }
}

}  // namespace tensorproto
