#include "ops/gather.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "core/base/limits.h"
#include "core/wire/output.h"

namespace tensorproto {
namespace {

// Shorter rows are not worth a trip to the host each.
constexpr uint64_t kLongRow = 256;

// The elements from the lowest to the highest that a non-empty view touches.
Status FindSpan(const Strided& view, uint64_t available, Range* span) {
  uint64_t below = 0;
  uint64_t above = 0;
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    const uint64_t reach = SaturatingProduct(view.shape[axis] - 1, std::abs(view.strides[axis]));
    (view.strides[axis] < 0 ? below : above) += std::min<uint64_t>(reach, kMaxSafeInteger);
  }
  const int64_t first = view.offset - static_cast<int64_t>(below);
  const int64_t last = view.offset + static_cast<int64_t>(above);
  if (first < 0 || last >= static_cast<int64_t>(available)) {
    return Fail(Code::kSizeMismatch,
                "expected a view within {}, found one that reaches from {} to {}",
                {Plural(available, "element"), first, last});
  }
  *span = {static_cast<uint64_t>(first), below + above + 1};
  return {};
}

// Visits the start of each row, which is all that lies inside the first `outer` axes.
class Rows {
 public:
  Rows(const Strided& view, size_t outer) : view_(view), index_(outer), position_(view.offset) {}

  int64_t position() const { return position_; }

  bool Advance() {
    for (size_t axis = index_.size(); axis-- > 0;) {
      position_ += view_.strides[axis];
      if (++index_[axis] < view_.shape[axis]) return true;
      position_ -= view_.strides[axis] * index_[axis];
      index_[axis] = 0;
    }
    return false;
  }

 private:
  const Strided& view_;
  Shape index_;
  int64_t position_;
};

}  // namespace

Status Gather(const Tensor& flat, const Strided& view, Tensor* result) {
  TP_TRY(RequireNumeric(flat, "a strided copy"));
  *result = {.dtype = flat.dtype, .shape = view.shape};
  TP_TRY(CountElements(view.shape, &result->count));
  if (view.strides.size() != view.shape.size()) {
    return Fail(Code::kInvalidArgument, "expected {} for shape {}, found {}",
                {Plural(view.shape.size(), "stride"), ShapeText(view.shape), view.strides.size()});
  }
  Output out(flat.dtype->array, result->byte_size());
  if (result->count == 0) return out.Finish(&result->data);
  Range span;
  TP_TRY(FindSpan(view, flat.count, &span));

  const size_t width = flat.dtype->width();
  size_t outer = view.shape.size();
  int64_t row = 1;
  while (outer > 0 && (view.strides[outer - 1] == row || view.shape[outer - 1] == 1))
    row *= view.shape[--outer];
  const uint64_t row_bytes = row * width;
  Rows rows(view, outer);
  if (row_bytes >= kLongRow) {
    Reader reader(flat.data, flat.byte_size());
    do {
      out.Append(reader, {static_cast<uint64_t>(rows.position()) * width, row_bytes});
    } while (!out.failed() && rows.Advance());
    return out.Finish(&result->data);
  }
  // Scattered reads would thrash any window, so here, by exception, the source comes in whole.
  if (span.size * width > kMaxEncodedBytes) return OutOfMemory(span.size * width);
  std::vector<uint8_t> source(span.size * width + 16);
  host::Read(flat.data, {span.offset * width, span.size * width}, source.data());
  do {
    const uint8_t* from = &source[(rows.position() - span.offset) * width];
    uint8_t* to = out.Reserve(row_bytes);
    for (size_t at = 0; at < row_bytes; at += 16) std::memcpy(to + at, from + at, 16);
    out.Commit(row_bytes);
  } while (!out.failed() && rows.Advance());
  return out.Finish(&result->data);
}

}  // namespace tensorproto
