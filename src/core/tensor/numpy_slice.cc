#include "core/tensor/numpy_slice.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/base/limits.h"

namespace tensorproto {
namespace {

// What lies between two commas.
struct Item {
  enum class Form : uint8_t { kIndex, kRange, kEllipsis, kNewAxis };

  Form form = Form::kRange;
  std::optional<int64_t> start;  // Also the index.
  std::optional<int64_t> stop;
  int64_t step = 1;

  bool takes_axis() const { return form == Form::kIndex || form == Form::kRange; }
};

// Takes the text before the next `separator`, and that separator, off the front of `text`.
std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return TrimSpace(piece);
}

bool ParseBound(std::string_view text, std::optional<int64_t>* bound) {
  return text.empty() || text == "None" || ParseInteger(text, &bound->emplace());
}

bool ParseItem(std::string_view text, Item* item) {
  if (text == "..." || text == "None") {
    item->form = text == "..." ? Item::Form::kEllipsis : Item::Form::kNewAxis;
    return true;
  }
  if (text.find(':') == std::string_view::npos) {
    item->form = Item::Form::kIndex;
    return ParseInteger(text, &item->start.emplace());
  }
  std::optional<int64_t> step;
  const bool is_range = ParseBound(TakeUntil(text, ':'), &item->start) &&
                        ParseBound(TakeUntil(text, ':'), &item->stop) &&
                        ParseBound(TrimSpace(text), &step);
  item->step = step.value_or(1);
  return is_range && item->step != 0;
}

Status ParseItems(std::string_view text, std::vector<Item>* items) {
  text = TrimSpace(text);
  if (!text.ends_with(']')) {
    return Fail(Code::kInvalidSlice, "expected a slice that ends with ], found {}", {Quote(text)});
  }
  std::string_view rest = TrimSpace(text.substr(1, text.size() - 2));
  while (!rest.empty() && items->size() <= 2 * kMaxRank) {
    const std::string_view piece = TakeUntil(rest, ',');
    if (!ParseItem(piece, &items->emplace_back())) {
      return Fail(
          Code::kInvalidSlice,
          "expected an index, start:stop, start:stop:step, ... or None in a slice, found {}",
          {Quote(piece)});
    }
  }
  return {};
}

// NumPy clamps the ends of a range, so one that lies outside the axis is empty. A range that goes
// backwards may end just before the first index.
Extent ResolveRange(const Item& range, int64_t size) {
  const int64_t lowest = range.step < 0 ? -1 : 0;
  const auto place = [&](std::optional<int64_t> bound, bool is_low_end) {
    if (!bound) return is_low_end ? lowest : size + lowest;
    return std::clamp(*bound < 0 ? *bound + size : *bound, lowest, size + lowest);
  };
  const int64_t start = place(range.start, range.step > 0);
  const int64_t distance = place(range.stop, range.step < 0) - start;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): The parser refuses a step of 0.
  const int64_t steps = (distance + range.step - 1 - 2 * lowest) / range.step;
  const int64_t length = std::max<int64_t>(0, steps);
  return length == size && start == 0 ? Extent() : Extent{start, length};
}

Status RefuseSteps() {
  return Fail(Code::kInvalidSlice,
              "expected a step of 1; only slice() of a whole tensor takes other steps");
}

}  // namespace

bool IsNumpySlice(std::string_view text) { return TrimSpace(text).starts_with('['); }

Status ResolveNumpySlice(std::string_view text, const Shape& shape, ResolvedSlice* resolved) {
  Slice* box = &resolved->box;
  Shape* result = &resolved->shape;
  std::vector<Item> items;
  TP_TRY(ParseItems(text, &items));
  size_t named = 0;
  size_t ellipses = 0;
  for (const Item& item : items) {
    named += item.takes_axis() ? 1 : 0;
    ellipses += item.form == Item::Form::kEllipsis ? 1 : 0;
  }
  if (named > shape.size() || ellipses > 1) {
    return Fail(Code::kInvalidSlice,
                "expected at most {} indices or ranges and one ... for shape {}, found {}",
                {shape.size(), ShapeText(shape), Quote(text)});
  }
  if (ellipses == 0) items.emplace_back().form = Item::Form::kEllipsis;

  *box = Slice(shape.size());
  result->clear();
  size_t axis = 0;
  for (const Item& item : items) {
    if (item.form == Item::Form::kNewAxis) {
      result->push_back(1);
    } else if (item.form == Item::Form::kEllipsis) {
      for (size_t left = shape.size() - named; left > 0; --left) result->push_back(shape[axis++]);
    } else if (item.form == Item::Form::kRange) {
      const Extent extent = (*box)[axis] = ResolveRange(item, shape[axis]);
      result->push_back(extent.is_whole() ? shape[axis] : extent.length);
      if (item.step != 1) {
        if (resolved->steps.empty()) resolved->steps = Shape(shape.size(), 1);
        resolved->steps[axis] = item.step;
      }
      ++axis;
    } else {
      int64_t index = item.start.value_or(0);
      TP_TRY(ResolveIndex(shape, axis, &index));
      (*box)[axis] = {index, 1};
      ++axis;
    }
  }
  uint64_t count = 0;
  return CountElements(*result, &count);
}

Status RequireNoSteps(const ResolvedSlice& resolved) {
  return resolved.steps.empty() ? Status() : RefuseSteps();
}

Status ResolveIndex(const Shape& shape, size_t axis, int64_t* index) {
  if (*index < -shape[axis] || *index >= shape[axis]) {
    return Fail(Code::kInvalidSlice, "index {} is outside axis {} of shape {}",
                {*index, axis, ShapeText(shape)});
  }
  if (*index < 0) *index += shape[axis];
  return {};
}

Status ParseNumpySlice(std::string_view text, Slice* box) {
  std::vector<Item> items;
  TP_TRY(ParseItems(text, &items));
  box->clear();
  for (const Item& item : items) {
    if (item.step != 1) return RefuseSteps();
    const int64_t start = item.start.value_or(0);
    const bool is_open = item.form == Item::Form::kRange && !item.stop;
    if (!item.takes_axis() || start < 0 || item.stop.value_or(0) < 0 || (is_open && start != 0)) {
      return Fail(Code::kInvalidSlice, "the meaning of {} depends on a shape: use resolveSlice",
                  {Quote(text)});
    }
    box->push_back(
        is_open ? Extent()
                : Extent{start, std::max<int64_t>(0, item.stop.value_or(start + 1) - start)});
  }
  return CheckSlice(*box);
}

}  // namespace tensorproto
