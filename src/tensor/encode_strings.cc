#include "tensor/encode_strings.h"

#include "tensor/strings.h"

namespace tensorproto {
namespace {

// Longer strings go from array to array.
constexpr uint32_t kShortString = 2048;

// How many leading elements a reader needs in order to fill in the rest.
uint64_t CountSignificant(const Tensor& tensor) {
  uint64_t count = tensor.count;
  while (count > 1 && SameString(tensor.data, count - 2, tensor.data, count - 1)) --count;
  return count == 1 && StringSize(tensor.data, 0) == 0 ? 0 : count;
}

// The bytes that `count` strings and their lengths take.
uint64_t Measure(const Tensor& tensor, uint64_t count) {
  uint64_t total = 0;
  StringSizeStream sizes(tensor.data, count);
  for (uint64_t i = 0; i < count; ++i) {
    const uint32_t size = sizes.Next();
    total += VarintSize(size) + uint64_t{size};
  }
  return total;
}

DataPlan PlanTyped(const Tensor& tensor, uint64_t count) {
  return {count == 0 ? 0U : kStringVal, count, 0, count + Measure(tensor, count)};
}

}  // namespace

[[gnu::noinline]] DataPlan PlanStrings(const Tensor& tensor, Storage storage) {
  if (storage == Storage::kAuto || storage == Storage::kFields)
    return PlanTyped(tensor, tensor.count);
  const uint64_t payload = Measure(tensor, tensor.count);
  const DataPlan content{kTensorContent, tensor.count, payload,
                         DelimitedSize(kTensorContent, payload)};
  if (storage == Storage::kContent) return content;
  const DataPlan typed = PlanTyped(tensor, CountSignificant(tensor));
  return typed.size <= content.size ? typed : content;
}

[[gnu::noinline]] void WriteStrings(const Tensor& tensor, const DataPlan& plan, Output& out) {
  const bool in_content = plan.field == kTensorContent;
  if (in_content) {
    out.BeginField(kTensorContent, plan.payload);
    StringSizeStream sizes(tensor.data, plan.count);
    for (uint64_t i = 0; i < plan.count; ++i) out.Varint(sizes.Next());
  }
  StringSizeStream sizes(tensor.data, plan.count);
  for (uint64_t i = 0; i < plan.count; ++i) {
    const uint32_t size = sizes.Next();
    if (!in_content) out.BeginField(kStringVal, size);
    if (size < kShortString) {
      host::ReadString(tensor.data, i, size, out.Reserve(size));
      out.Commit(size);
    } else {
      out.AppendArray(host::StringAt(tensor.data, i), size);
    }
  }
}

}  // namespace tensorproto
