#include "ops/rank.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include "core/wire/output.h"
#include "ops/kernels/ranks.h"
#include "ops/select.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

// A block's elements and their ranks stay in the first-level cache.
constexpr size_t kBlock = 2048;
// The candidates for this many places take 384 MB of the heap.
constexpr int64_t kMaxK = 1 << 24;

// A window over a tensor's elements, and their ranks.
template <typename Rank>
class RankWindow {
 public:
  explicit RankWindow(const Tensor& tensor) : tensor_(tensor), width_(tensor.dtype->width()) {}

  // `count` is at most kBlock. The ranks last until the next call.
  [[gnu::always_inline]] const Rank* Ranks(uint64_t first, size_t count) {
    if (first < loaded_.offset || first + count > loaded_.end()) Load(first);
    return &ranks_[first - loaded_.offset];
  }

  // The element whose rank was just given, in the low bytes.
  uint64_t BitsAt(uint64_t position) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &elements_[(position - loaded_.offset) * width_], sizeof bits);
    return bits;
  }

 private:
  [[gnu::noinline]] void Load(uint64_t first) {
    loaded_ = {first, std::min<uint64_t>(kBlock, tensor_.count - first)};
    host::Read(tensor_.data, {first * width_, loaded_.size * width_}, elements_.data());
    ToRanks(*tensor_.dtype, elements_.data(), loaded_.size, ranks_.data());
  }

  const Tensor& tensor_;
  size_t width_;
  Range loaded_;
  alignas(16) std::array<uint8_t, (kBlock + kRankSlack) * sizeof(Rank)> elements_;
  alignas(16) std::array<Rank, kBlock + kRankSlack> ranks_;
};

[[gnu::always_inline]] inline size_t BlockOf(uint64_t left) {
  return static_cast<size_t>(std::min<uint64_t>(kBlock, left));
}

[[gnu::always_inline]] inline void AppendBits(uint64_t bits, size_t width, Output& out) {
  std::memcpy(out.Reserve(width), &bits, sizeof bits);
  out.Commit(width);
}

template <typename Rank>
void ArgmaxOfRows(const Tensor& tensor, uint64_t length, Output& out) {
  RankWindow<Rank> window(tensor);
  for (uint64_t row = 0; row < tensor.count; row += length) {
    Rank best = std::numeric_limits<Rank>::min();
    uint64_t index = 0;
    for (uint64_t first = 0; first < length; first += kBlock) {
      const size_t count = BlockOf(length - first);
      const Rank* ranks = window.Ranks(row + first, count);
      if (first != 0 && FindAbove(ranks, count, best) == count) continue;
      const size_t found = FindHighest(ranks, count);
      best = ranks[found];
      index = first + found;
    }
    AppendBits(index, sizeof(int32_t), out);
  }
}

// `inner` elements lie between one index of the axis and the next. A strip of them goes along the
// axis together.
template <typename Rank>
void ArgmaxOfColumns(const Tensor& tensor, uint64_t length, uint64_t inner, Output& out) {
  RankWindow<Rank> window(tensor);
  std::array<Rank, kBlock + kRankSlack> best;
  std::array<int32_t, kBlock + kRankSlack> indices;
  for (uint64_t outer = 0; outer < tensor.count; outer += length * inner) {
    for (uint64_t first = 0; first < inner; first += kBlock) {
      const size_t count = BlockOf(inner - first);
      std::fill_n(best.begin(), count, std::numeric_limits<Rank>::min());
      std::fill_n(indices.begin(), count, 0);
      for (uint64_t index = 0; index < length; ++index) {
        KeepHigher(window.Ranks(outer + index * inner + first, count), count,
                   static_cast<int32_t>(index), best.data(), indices.data());
      }
      out.Append(reinterpret_cast<const uint8_t*>(indices.data()), count * sizeof(int32_t));
    }
  }
}

struct Candidate {
  int64_t rank;
  uint64_t bits;
  uint32_t index;

  [[gnu::always_inline]] bool Beats(const Candidate& other) const {
    return rank != other.rank ? rank > other.rank : index < other.index;
  }
};

// The first `size` candidates form a binary heap with the worst on top. This puts `candidate` in
// the place of the one at `hole`, or further down.
[[gnu::noinline]] void SiftDown(Candidate candidate, size_t hole, Candidate* heap, size_t size) {
  for (size_t child = 0; (child = 2 * hole + 1) < size; hole = child) {
    if (child + 1 < size && heap[child].Beats(heap[child + 1])) ++child;
    if (!candidate.Beats(heap[child])) break;
    heap[hole] = heap[child];
  }
  heap[hole] = candidate;
}

// Fills `best` with the best of one row, as a heap. Once the heap is full, few values beat its
// worst, so nearly all the time goes into the kernel's search for those.
template <typename Rank>
void FindBest(RankWindow<Rank>& window, Range row, std::vector<Candidate>& best) {
  const size_t k = best.size();
  for (uint64_t first = 0; first < row.size; first += kBlock) {
    const size_t count = BlockOf(row.size - first);
    const Rank* ranks = window.Ranks(row.offset + first, count);
    for (size_t at = 0; at < count; ++at) {
      if (first + at >= k) at += FindAbove(ranks + at, count - at, static_cast<Rank>(best[0].rank));
      if (at == count) break;
      const auto index = static_cast<uint32_t>(first + at);
      // The heap fills from its end, so that all below the newest candidate is a heap already.
      SiftDown({ranks[at], window.BitsAt(row.offset + index), index}, index < k ? k - 1 - index : 0,
               best.data(), k);
    }
  }
}

template <typename Rank>
void TopOfRows(const Tensor& tensor, size_t k, Output& values, Output& indices) {
  RankWindow<Rank> window(tensor);
  std::vector<Candidate> best(k);
  const auto length = static_cast<uint64_t>(tensor.shape.back());
  for (uint64_t row = 0; row < tensor.count; row += length) {
    FindBest(window, {row, length}, best);
    for (size_t size = k; --size > 0;)
      SiftDown(std::exchange(best[size], best[0]), 0, best.data(), size);
    for (const Candidate& found : best) {
      AppendBits(found.bits, tensor.dtype->width(), values);
      AppendBits(found.index, sizeof(int32_t), indices);
    }
  }
}

// Checks that the values have an order, and that `axis` has from `least` values to as many as int32
// can index.
Status CheckRankable(const Tensor& tensor, const char* operation, int64_t least, int64_t* axis) {
  TP_TRY(RequireReal(tensor, operation));
  if (tensor.shape.empty())
    return Fail(Code::kInvalidShape, "{} expected at least one axis, found a scalar", {operation});
  TP_TRY(ResolveAxis(tensor.shape, axis));
  if (tensor.shape[*axis] >= least && tensor.shape[*axis] <= INT32_MAX) return {};
  return Fail(Code::kInvalidShape,
              "{} expected from {} to 2^31 - 1 values along axis {}, found shape {}",
              {operation, least, *axis, ShapeText(tensor.shape)});
}

}  // namespace

Status Argmax(const Tensor& tensor, int64_t axis, Tensor* indices) {
  TP_TRY(CheckRankable(tensor, "argmax", 1, &axis));
  const auto length = static_cast<uint64_t>(tensor.shape[axis]);
  indices->dtype = FindDType(tensorflow::DT_INT32);
  indices->shape = tensor.shape;
  indices->shape.erase(indices->shape.begin() + axis);
  indices->count = tensor.count / length;
  uint64_t inner = 1;
  for (size_t i = axis + 1; i < tensor.shape.size(); ++i) inner *= tensor.shape[i];
  Output out(ArrayType::kInt32, indices->byte_size());
  const bool is_wide = tensor.dtype->bits == 64;
  if (inner == 1) {
    (is_wide ? ArgmaxOfRows<int64_t> : ArgmaxOfRows<int32_t>)(tensor, length, out);
  } else {
    (is_wide ? ArgmaxOfColumns<int64_t> : ArgmaxOfColumns<int32_t>)(tensor, length, inner, out);
  }
  return out.Finish(&indices->data);
}

Status TopK(const Tensor& tensor, int64_t k, Tensor* values, Tensor* indices) {
  int64_t axis = -1;
  TP_TRY(CheckRankable(tensor, "topK", k, &axis));
  if (k > kMaxK)
    return Fail(Code::kLimitExceeded, "expected k of at most {}, found {}", {kMaxK, k});
  for (Tensor* result : {values, indices}) {
    result->dtype = result == values ? tensor.dtype : FindDType(tensorflow::DT_INT32);
    result->shape = tensor.shape;
    result->shape.back() = k;
    TP_TRY(CountElements(result->shape, &result->count));
  }
  Output value_out(tensor.dtype->array, values->byte_size());
  Output index_out(ArrayType::kInt32, indices->byte_size());
  if (values->count != 0) {
    (tensor.dtype->bits == 64 ? TopOfRows<int64_t> : TopOfRows<int32_t>)(tensor, k, value_out,
                                                                         index_out);
  }
  TP_TRY(value_out.Finish(&values->data));
  return index_out.Finish(&indices->data);
}

}  // namespace tensorproto
