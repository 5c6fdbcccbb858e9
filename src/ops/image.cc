#include "ops/image.h"

#include "core/wire/output.h"
#include "ops/numbers.h"

namespace tensorproto {
namespace {

// Whole pixels of any depth, and at most kNumberBlock values after conversion.
constexpr size_t kPixels = kNumberBlock / 4;

double WhiteOf(const DType& dtype) {
  if (!dtype.is_integer() || dtype.kind == Kind::kBool) return 1;
  return dtype.array == ArrayType::kUint16 ? 65535 : 255;
}

Status ImageShape(const Tensor& image, Shape* shape) {
  *shape = image.shape;
  if (shape->size() == 4 && shape->front() == 1) shape->erase(shape->begin());
  if (shape->size() == 2) shape->push_back(1);
  if (shape->size() == 3 && shape->back() >= 1 && shape->back() <= 4 &&
      image.dtype->kind != Kind::kComplex) {
    return {};
  }
  return Fail(Code::kInvalidShape,
              "expected real [height, width] or [height, width, 1 to 4 channels], found {} {}",
              {image.dtype->name, ShapeText(image.shape)});
}

}  // namespace

Status ConvertImage(const Tensor& image, std::optional<Levels> levels, int64_t channels,
                    const DType& dtype, Tensor* result) {
  TP_TRY(RequireNumeric(image, "an image"));
  result->dtype = &dtype;
  TP_TRY(ImageShape(image, &result->shape));
  const auto depth = static_cast<size_t>(result->shape.back());
  result->shape.back() = channels;
  result->count = image.count / depth * channels;

  const auto [black, white] = levels.value_or(Levels{0, WhiteOf(*image.dtype)});
  const double opaque = WhiteOf(dtype);
  const double gain = opaque / (white - black);
  const double rounding = dtype.is_integer() ? 0.5 : 0;
  Output out(dtype.array, result->byte_size());
  Doubles from;
  Doubles to;
  for (Windows in(image, image.count, kPixels * depth); !out.failed() && in.Next();) {
    LoadDoubles(*image.dtype, in.bytes(), in.count(), from.data());
    for (size_t i = 0; i < in.count(); ++i) from[i] = (from[i] - black) * gain;
    size_t count = 0;
    for (const double* pixel = from.data(); pixel < &from[in.count()]; pixel += depth) {
      if (channels >= 3) {
        for (size_t colour = 0; colour < 3; ++colour)
          to[count++] = pixel[depth >= 3 ? colour : 0] + rounding;
      } else {
        // The weights of ITU-R BT.601.
        to[count++] =
            (depth >= 3 ? 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2] : pixel[0]) +
            rounding;
      }
      if (channels % 2 == 0) to[count++] = depth % 2 == 0 ? pixel[depth - 1] + rounding : opaque;
    }
    StoreDoubles(dtype, to.data(), count, out.Reserve(count * dtype.width()));
    out.Commit(count * dtype.width());
  }
  return out.Finish(&result->data);
}

}  // namespace tensorproto
