// The source and the result both stay with the host, and a call to the host pays only for a long
// stretch of either. So the view is copied a tile at a time. A tile is a box of the view that is
// long in the source's order and in the result's, and that fits a window.
#include "ops/gather.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/base/limits.h"
#include "core/wire/output.h"
#include "ops/kernels/shuffle.h"

namespace tensorproto {
namespace {

constexpr int64_t kWindow = 1 << 20;
// A longer stretch would gain nothing, and would crowd the processor's cache.
constexpr int64_t kLongStretch = 16 << 10;
// From this length on, a row goes from array to array.
constexpr int64_t kLongRow = 1024;
constexpr int64_t kCacheLine = 64;
// Each axis that is kept has at least two elements, and a tensor has fewer than 2^63.
constexpr size_t kMaxAxes = 63;

// After a piece of `size` bytes, reading this many unwanted ones costs less than starting another.
int64_t MaxGapAfter(int64_t size) {
  return std::cmp_less_equal(size, host::kMaxSpacedPiece) ? 32 * size : 1024;
}

// All strides here are in bytes.
struct Axis {
  int64_t size;
  int64_t stride;
  int64_t result_stride;
  int64_t tile;    // The most of the axis that a tile takes.
  int64_t extent;  // What the current tile takes.
  int64_t window_stride;
};

// One level of a nest of loops, which moves two offsets along.
struct Loop {
  int64_t count;
  int64_t from_step;
  int64_t to_step;
};

template <typename Visit>
void RunLoops(std::span<const Loop> loops, int64_t from, int64_t to, const Visit& visit) {
  if (loops.empty()) return visit(from, to);
  const auto [count, from_step, to_step] = loops.front();
  for (int64_t i = 0; i < count; ++i)
    RunLoops(loops.subspan(1), from + i * from_step, to + i * to_step, visit);
}

class Gatherer {
 public:
  Gatherer(const Tensor& source, const Strided& view, Output& out);

  void Run(int64_t offset);

 private:
  std::span<Axis> axes() { return {axes_.data(), rank_}; }
  Axis& last() { return axes_[rank_ - 1]; }

  bool TryTiles(int64_t stretch);
  int64_t PlanWindow();
  void CopyTiles(size_t axis, int64_t from, int64_t to);
  int64_t Load(int64_t from);
  void Arrange(int64_t origin);
  void Store(int64_t to);

  const Tensor& source_;
  int64_t width_;
  Output& out_;
  size_t rank_ = 0;
  std::array<Axis, kMaxAxes> axes_;
  std::array<Axis*, kMaxAxes> by_stride_;  // The smallest comes first.
  // A tile is loaded in pieces, each of which spans the first few of `by_stride_`.
  size_t axes_in_piece_ = 0;
  int64_t piece_size_ = 0;
  std::array<Loop, kMaxAxes> loops_;
  std::array<uint8_t, kWindow + Shuffle::kSlack> loaded_;
  std::array<uint8_t, kWindow + Shuffle::kSlack> arranged_;
};

// Axes of size 1 are dropped, and two axes that step through the source as one are joined.
Gatherer::Gatherer(const Tensor& source, const Strided& view, Output& out)
    : source_(source), width_(static_cast<int64_t>(source.dtype->width())), out_(out) {
  for (size_t i = 0; i < view.shape.size(); ++i) {
    if (view.shape[i] == 1) continue;
    Axis axis{view.shape[i], view.strides[i] * width_};
    if (rank_ != 0 && last().stride == axis.size * axis.stride) axis.size *= axes_[--rank_].size;
    axes_[rank_++] = axis;
  }
  if (rank_ == 0) axes_[rank_++] = {1, width_};
  int64_t result_stride = width_;
  for (size_t i = rank_, sorted = 0; i-- > 0; result_stride *= axes_[i].size) {
    axes_[i].result_stride = result_stride;
    size_t place = sorted++;
    for (; place > 0 && std::abs(by_stride_[place - 1]->stride) > std::abs(axes_[i].stride);
         --place)
      by_stride_[place] = by_stride_[place - 1];
    by_stride_[place] = &axes_[i];
  }
}

void Gatherer::Run(int64_t offset) {
  const int64_t row = last().size * width_;
  if (last().stride != width_ || (row < kLongRow && rank_ > 1)) {
    for (int64_t stretch = kLongStretch; !TryTiles(stretch);) stretch /= 2;
    return CopyTiles(0, offset * width_, 0);
  }
  for (size_t i = 0; i + 1 < rank_; ++i) loops_[i] = {axes_[i].size, axes_[i].stride};
  Reader reader(source_.data, source_.byte_size());
  RunLoops({loops_.data(), rank_ - 1}, offset * width_, 0, [&](uint64_t from, uint64_t /*to*/) {
    out_.Append(reader, {from, static_cast<uint64_t>(row)});
  });
}

// Chooses tiles that are about `stretch` bytes long in both orders, and says whether they fit.
bool Gatherer::TryTiles(int64_t stretch) {
  const auto take = [stretch](Axis& axis, int64_t bytes_each) {
    axis.tile = std::max(axis.tile, std::min(axis.size, stretch / bytes_each));
    return axis.tile == axis.size;
  };
  for (Axis& axis : axes()) axis.tile = 1;
  for (int64_t i = 0, span = width_; i < static_cast<int64_t>(rank_); ++i) {
    Axis& axis = *by_stride_[i];
    const int64_t step = std::max(std::abs(axis.stride), span);
    if (step > span + MaxGapAfter(span) || !take(axis, step)) break;
    span = step * axis.size;
  }
  for (size_t i = rank_; i-- > 0;) {
    if (!take(axes_[i], axes_[i].result_stride)) break;
  }
  int64_t tile_size = width_;
  for (Axis& axis : axes()) tile_size *= axis.extent = axis.tile;
  return tile_size <= kWindow && PlanWindow() <= kWindow;
}

// Lays the current tile out in the window, and gives the bytes that it takes. The pieces of a tile
// at an edge span no more axes than those of a whole tile, so it is no larger.
int64_t Gatherer::PlanWindow() {
  int64_t size = width_;
  int64_t whole_size = width_;
  size_t i = 0;
  for (; i < rank_; ++i) {
    Axis& axis = *by_stride_[i];
    const int64_t step = std::abs(axis.stride);
    if (axis.tile > 1 && step > whole_size + MaxGapAfter(whole_size)) break;
    axis.window_stride = axis.extent > 1 ? axis.stride : 0;
    size += (axis.extent - 1) * step;
    whole_size += (axis.tile - 1) * step;
  }
  axes_in_piece_ = i;
  piece_size_ = size;
  // Pieces that lay a power of two apart would compete for a few places in the processor's cache.
  if (i < rank_ && size >= kLongRow / 4)
    size = (size + kCacheLine - 1) / kCacheLine * kCacheLine | kCacheLine;
  for (; i < rank_; ++i) {
    by_stride_[i]->window_stride = size;
    size *= by_stride_[i]->extent;
  }
  return size;
}

void Gatherer::CopyTiles(size_t axis, int64_t from, int64_t to) {
  if (axis == rank_) {
    Arrange(Load(from));
    return Store(to);
  }
  Axis& along = axes_[axis];
  for (int64_t first = 0; first < along.size && !out_.failed(); first += along.tile) {
    along.extent = std::min(along.tile, along.size - first);
    CopyTiles(axis + 1, from + first * along.stride, to + first * along.result_stride);
  }
}

// Gives the place in the window of the tile's first element, which negative strides move up.
int64_t Gatherer::Load(int64_t from) {
  PlanWindow();
  int64_t origin = 0;
  size_t count = 0;
  for (size_t i = rank_; i-- > 0;) {
    const Axis& axis = *by_stride_[i];
    if (i >= axes_in_piece_) {
      loops_[count++] = {axis.extent, axis.stride, axis.window_stride};
    } else if (axis.stride < 0) {
      origin -= (axis.extent - 1) * axis.stride;
    }
  }
  const auto size = static_cast<uint64_t>(piece_size_);
  const bool are_short = count != 0 && size <= host::kMaxSpacedPiece;
  const Loop inner = are_short ? loops_[--count] : Loop{};
  RunLoops({loops_.data(), count}, from - origin, 0, [&](uint64_t piece, size_t to) {
    if (!are_short) return host::Read(source_.data, {piece, size}, &loaded_[to]);
    host::ReadSpaced(source_.data, {piece, size}, inner.from_step, inner.count, &loaded_[to]);
  });
  return origin;
}

// Puts the tile into the result's order. A last axis as short as a pixel counts as one item.
void Gatherer::Arrange(int64_t origin) {
  size_t count = 0;
  for (const Axis& axis : axes()) {
    if (axis.extent > 1 || (count == 0 && &axis == &last()))
      loops_[count++] = {axis.extent, axis.window_stride};
  }
  Loop within_item{1};
  if (const Loop& inner = loops_[count - 1];
      count > 1 && inner.count * width_ <= static_cast<int64_t>(ItemPattern::kMaxBytes) &&
      (inner.count <= static_cast<int64_t>(Shuffle::kMaxLoads) || inner.from_step == width_)) {
    within_item = loops_[--count];
  }
  ItemPattern item;
  for (int64_t i = 0; i < within_item.count; ++i) item.Add(i * within_item.from_step, width_);
  const Loop row = loops_[--count];
  const Shuffle shuffle(item, row.from_step, row.count);
  uint8_t* to = arranged_.data();
  RunLoops({loops_.data(), count}, origin, 0, [&](size_t from, size_t /*to*/) {
    shuffle.Copy(&loaded_[from], to);
    to += row.count * item.size;
  });
}

// A stretch of the result is the tile's part of one axis, with all the whole axes inside that one.
void Gatherer::Store(int64_t to) {
  size_t outer = rank_ - 1;
  while (outer > 0 && axes_[outer].extent == axes_[outer].size) --outer;
  const int64_t stretch = axes_[outer].extent * axes_[outer].result_stride;
  for (size_t i = 0; i < outer; ++i) loops_[i] = {axes_[i].extent, 0, axes_[i].result_stride};
  const uint8_t* from = arranged_.data();
  RunLoops({loops_.data(), outer}, 0, to, [&](uint64_t /*from*/, uint64_t offset) {
    out_.Seek(offset);
    out_.Append(from, stretch);
    from += stretch;
  });
}

}  // namespace

Strided WholeOf(const Shape& shape) {
  Strided view{shape, shape};
  uint64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
    view.strides[axis] = static_cast<int64_t>(stride);
  return view;
}

Status CheckView(const Strided& view, uint64_t available) {
  int64_t first = view.offset;
  int64_t last = view.offset;
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    const auto reach = static_cast<int64_t>(std::min<uint64_t>(
        SaturatingProduct(view.shape[axis] - 1, std::abs(view.strides[axis])), kMaxSafeInteger));
    if (view.strides[axis] < 0) first -= reach;
    if (view.strides[axis] > 0) last += reach;
  }
  if (first >= 0 && last < static_cast<int64_t>(available)) return {};
  return Fail(Code::kSizeMismatch,
              "expected a view within {}, found one that reaches from {} to {}",
              {Plural(available, "element"), first, last});
}

Status Gather(const Tensor& source, const Strided& view, Tensor* result) {
  TP_TRY(RequireNumeric(source, "a strided copy"));
  result->dtype = source.dtype;
  result->shape = view.shape;
  TP_TRY(CountElements(view.shape, &result->count));
  if (view.strides.size() != view.shape.size()) {
    return Fail(Code::kInvalidArgument, "expected {} for shape {}, found {}",
                {Plural(view.shape.size(), "stride"), ShapeText(view.shape), view.strides.size()});
  }
  if (result->byte_size() > kMaxSafeInteger) return OutOfMemory(kMaxSafeInteger);
  Output out(source.dtype->array, result->byte_size());
  if (result->count != 0) {
    TP_TRY(CheckView(view, source.count));
    Gatherer(source, view, out).Run(view.offset);
  }
  return out.Finish(&result->data);
}

}  // namespace tensorproto
