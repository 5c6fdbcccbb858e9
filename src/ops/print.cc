#include "ops/print.h"

#include <algorithm>
#include <array>

#include "core/tensor/strings.h"
#include "ops/number_text.h"

namespace tensorproto {
namespace {

constexpr size_t kStringBytes = 64;
constexpr size_t kVariantTensors = 3;

std::string Title(const Tensor& tensor) {
  return Format("{} {}", {tensor.dtype->name, ShapeText(tensor.shape)});
}

std::string VariantText(const Variant& variant) {
  std::string text = "<variant " + Quote(variant.type_name);
  for (size_t i = 0; i < variant.tensors.size() && i <= kVariantTensors; ++i) {
    text += Format(i < kVariantTensors ? "{} {}" : ", ...",
                   {i == 0 ? ":" : ",", Title(variant.tensors[i])});
  }
  return text + ">";
}

class Printer {
 public:
  Printer(const Tensor& tensor, const PrintOptions& options)
      : tensor_(tensor), line_width_(options.line_width), shown_(tensor.shape) {
    if (tensor.count <= options.threshold) return;
    // Edges alone can still be too many at a high rank, so outer axes then show one item.
    uint64_t room = std::max<uint64_t>(options.threshold, 10'000);
    for (size_t axis = shown_.size(); axis-- > 0;) {
      const uint64_t edges = std::min<uint64_t>(shown_[axis], 2 * options.edge_items);
      shown_[axis] = static_cast<int64_t>(edges <= room || axis + 1 == shown_.size() ? edges : 1);
      room /= shown_[axis];
    }
  }

  // The first run only finds the widest element.
  std::string Print() {
    Block(0, 0);
    text_.clear();
    line_start_ = 0;
    Block(0, 0);
    return text_;
  }

 private:
  void Block(size_t axis, uint64_t position) {
    if (axis == shown_.size()) {
      const std::string element = PrintElement(tensor_, position);
      if (tensor_.dtype->is_numeric()) width_ = std::max(width_, element.size());
      text_.append(width_ - std::min(width_, element.size()), ' ');
      text_ += element;
      return;
    }
    const int64_t size = tensor_.shape[axis];
    const int64_t leading = (shown_[axis] + 1) / 2;
    text_ += '[';
    for (int64_t i = 0; i < size; ++i) {
      if (i != 0) Separate(axis);
      if (i == leading && shown_[axis] < size) {
        text_ += "...";
        i += size - shown_[axis] - 1;
      } else {
        Block(axis + 1, position * size + i);
      }
    }
    text_ += ']';
  }

  void Separate(size_t axis) {
    text_ += ',';
    const size_t inner_axes = shown_.size() - axis - 1;
    if (inner_axes == 0 && text_.size() - line_start_ + width_ + 1 + shown_.size() <= line_width_) {
      text_ += ' ';
      return;
    }
    text_ += inner_axes > 1 ? "\n\n" : "\n";
    line_start_ = text_.size();
    text_.append(axis + 1, ' ');
  }

  const Tensor& tensor_;
  size_t line_width_;
  Shape shown_;  // How many items of each axis are printed.
  size_t width_ = 0;
  std::string text_;
  size_t line_start_ = 0;
};

}  // namespace

std::string PrintElement(const Tensor& tensor, uint64_t position) {
  // A few bytes more than are shown, to finish a character and to tell that the string goes on.
  std::array<uint8_t, kStringBytes + 8> bytes;
  switch (tensor.dtype->kind) {
    case Kind::kString: {
      const size_t size = std::min<size_t>(StringSize(tensor.data, position), bytes.size());
      if (size != 0) host::Read(host::StringAt(tensor.data, position), {0, size}, bytes.data());
      return Quote({reinterpret_cast<const char*>(bytes.data()), size}, kStringBytes);
    }
    case Kind::kVariant:
      return VariantText(tensor.variant(position));
    case Kind::kResource:
      return Format("<resource {}>", {Quote(tensor.resource(position).name)});
    default:
      host::Read(tensor.data, {position * tensor.dtype->width(), tensor.dtype->width()},
                 bytes.data());
      return ElementText(*tensor.dtype, bytes.data());
  }
}

std::string PrintTensor(const Tensor& tensor, const PrintOptions& options) {
  return Format("{}\n{}",
                {Title(tensor), tensor.count == 0 ? "[]" : Printer(tensor, options).Print()});
}

}  // namespace tensorproto
