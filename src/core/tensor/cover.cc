#include "core/tensor/cover.h"

#include <algorithm>
#include <numeric>

namespace tensorproto {
namespace {

// The functions below take boxes: slices with every length spelled out.

// The number of elements that two boxes share.
uint64_t SharedVolume(const Slice& a, const Slice& b) {
  uint64_t volume = 1;
  for (size_t axis = 0; axis < a.size() && volume != 0; ++axis) {
    volume *= std::max<int64_t>(
        0, std::min(a[axis].end(), b[axis].end()) - std::max(a[axis].start, b[axis].start));
  }
  return volume;
}

// The number of elements of `box` that lie in one of the disjoint `parts`.
uint64_t Covered(const Slice& box, const std::vector<Slice>& parts) {
  uint64_t covered = 0;
  for (const Slice& part : parts) covered += SharedVolume(box, part);
  return covered;
}

// Halves `box` down to its first uncovered element, then grows that for as long as it stays bare.
Slice FindGap(Slice box, const Shape& shape, const std::vector<Slice>& parts) {
  for (Extent& extent : box) {
    while (extent.length > 1) {
      const Extent both = extent;
      extent.length /= 2;
      if (Covered(box, parts) == SharedVolume(box, box))
        extent = {extent.end(), both.end() - extent.end()};
    }
  }
  for (size_t axis = box.size(); axis-- > 0;) {
    Extent& extent = box[axis];
    extent.length = shape[axis] - extent.start;
    for (const Slice& part : parts) {
      if (SharedVolume(box, part) != 0) extent.length = part[axis].start - extent.start;
    }
  }
  return box;
}

Slice BoxOf(Slice slice, const Shape& shape) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (slice[axis].is_whole()) slice[axis].length = shape[axis];
  }
  return slice;
}

// The places of some boxes in the list of all, in rising order.
using Group = std::vector<size_t>;

Status CheckEachPair(const std::vector<Slice>& boxes, const Group& group) {
  for (const size_t i : group) {
    for (const size_t j : group) {
      if (j == i) break;
      if (SharedVolume(boxes[j], boxes[i]) == 0) continue;
      return Fail(Code::kInvalidSlice, "parts {} (\"{}\") and {} (\"{}\") overlap in \"{}\"",
                  {j, FormatSlice(boxes[j]), i, FormatSlice(boxes[i]),
                   FormatSlice(Intersect(boxes[j], boxes[i]).value_or(Slice()))});
    }
  }
  return {};
}

// The boxes on either side of a plane. One that the plane cuts is on both.
struct Sides {
  Group before;
  Group after;

  uint64_t pairs() const {
    return uint64_t{before.size()} * before.size() + uint64_t{after.size()} * after.size();
  }
};

// Puts the plane across `axis`, at the median of the places where a box starts.
Sides Divide(const std::vector<Slice>& boxes, const Group& group, size_t axis) {
  std::vector<int64_t> starts;
  starts.reserve(group.size());
  for (const size_t i : group) starts.push_back(boxes[i][axis].start);
  std::ranges::nth_element(starts, starts.begin() + std::ssize(starts) / 2);
  int64_t plane = starts[starts.size() / 2];
  if (plane == std::ranges::min(starts)) plane = std::ranges::max(starts);
  Sides sides;
  for (const size_t i : group) {
    if (boxes[i][axis].start < plane) sides.before.push_back(i);
    if (boxes[i][axis].end() > plane) sides.after.push_back(i);
  }
  return sides;
}

// Two boxes that overlap do so on one side of any plane, so the group is halved for as long as that
// leaves fewer pairs to compare. For a grid, this takes n log n steps.
Status CheckApart(const std::vector<Slice>& boxes, const Group& group) {
  constexpr size_t kFew = 16;
  if (group.size() <= kFew) return CheckEachPair(boxes, group);
  Sides best{group, {}};
  const uint64_t undivided = best.pairs();
  for (size_t axis = 0; axis < boxes[0].size(); ++axis) {
    Sides sides = Divide(boxes, group, axis);
    if (sides.pairs() < best.pairs()) best = std::move(sides);
  }
  // A smaller saving would not pay for the dividing, and would let the recursion go deep.
  if (best.pairs() > undivided / 16 * 15) return CheckEachPair(boxes, group);
  TP_TRY(CheckApart(boxes, best.before));
  return CheckApart(boxes, best.after);
}

}  // namespace

Status CheckCover(const Shape& shape, std::vector<Slice> slices) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  for (size_t i = 0; i < slices.size(); ++i) {
    Shape unused;
    TP_TRY(SliceShape(slices[i], shape, &unused));
    slices[i] = BoxOf(slices[i], shape);
  }
  Group all(slices.size());
  std::iota(all.begin(), all.end(), 0);
  if (count != 0) TP_TRY(CheckApart(slices, all));
  const Slice whole = BoxOf(Slice(shape.size()), shape);
  const uint64_t missing = count - Covered(whole, slices);
  if (missing == 0) return {};
  return Fail(
      Code::kInvalidSlice, "the parts leave a gap at \"{}\": {} of shape {} missing in all",
      {FormatSlice(FindGap(whole, shape, slices)), Plural(missing, "element"), ShapeText(shape)});
}

}  // namespace tensorproto
