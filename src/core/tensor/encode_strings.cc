#include "core/tensor/encode_strings.h"

#include <array>

#include "core/tensor/strings.h"

namespace tensorproto {
namespace {

// Longer strings go from array to array.
constexpr uint32_t kShortString = 2048;
constexpr size_t kBatchBytes = 12288;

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
  for (auto batch = sizes.Peek(); !batch.empty(); batch = sizes.Peek()) {
    for (const uint32_t size : batch)
      total += uint64_t{size} + (size < 0x80 ? 1 : VarintSize(size));
    sizes.Skip(batch.size());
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
  // The tags and lengths of a batch of short strings are laid out first; the host then fills the
  // gaps.
  std::array<uint32_t, StringSizeStream::kBatch> gaps;
  for (uint64_t first = 0; first < plan.count;) {
    uint8_t* window = out.Reserve(kBatchBytes + kShortString + kMaxVarintBytes);
    size_t used = 0;
    size_t count = 0;
    uint32_t size = 0;
    for (const auto batch = sizes.Peek(); count < batch.size() && used < kBatchBytes;) {
      size = batch[count];
      if (!in_content) {
        window[used] = kStringVal << 3 | static_cast<int>(WireType::kDelimited);
        used += 1 + WriteVarint(size, &window[used + 1]);
      }
      if (size >= kShortString) break;
      gaps[count++] = used;
      used += size;
    }
    host::ReadStrings(tensor.data, first, count, gaps.data(), window);
    out.Commit(used);
    if (size >= kShortString) out.AppendArray(host::StringAt(tensor.data, first + count++), size);
    sizes.Skip(count);
    first += count;
  }
}

}  // namespace tensorproto
