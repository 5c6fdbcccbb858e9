// A picture is converted a block of pixels at a time. Converter::Tone states the rule, in doubles.
// The usual pictures take a faster way to the same values: bytes have only 256 values, whose tones
// go into a table, and values that stay as they are only change places.
#include "ops/pixels.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "core/wire/output.h"
#include "ops/gather.h"
#include "ops/kernels/shuffle.h"
#include "ops/kernels/tones.h"
#include "ops/numbers.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

constexpr size_t kBlockPixels = 4096;
constexpr size_t kWidest = sizeof(double);
// Compute takes this many pixels at once, which is also the number of entries in a table.
constexpr size_t kComputedPixels = kNumberBlock / kMaxChannels;
static_assert(kComputedPixels == 256);

Levels LevelsOf(const PixelFormat& format) {
  const DType& dtype = *format.dtype;
  const bool is_fraction = !dtype.is_integer() || dtype.kind == Kind::kBool;
  const double white = is_fraction ? 1 : dtype.array == ArrayType::kUint16 ? 65535 : 255;
  return format.levels.value_or(Levels{0, white});
}

// Pixels in the heap. The steps count elements.
struct Block {
  Block(uint8_t* bytes, const PixelFormat& format, size_t plane_pixels)
      : bytes(bytes),
        width(format.dtype->width()),
        pixel_step(format.is_planar ? 1 : format.channels),
        channel_step(format.is_planar ? plane_pixels : 1) {}

  size_t OffsetOf(size_t pixel, size_t channel) const {
    return (pixel * pixel_step + channel * channel_step) * width;
  }
  uint8_t* At(size_t pixel, size_t channel) const { return bytes + OffsetOf(pixel, channel); }

  uint8_t* bytes;
  size_t width;
  size_t pixel_step;
  size_t channel_step;
};

size_t PlanesOf(const PixelFormat& format) { return format.is_planar ? format.channels : 1; }

class Converter {
 public:
  explicit Converter(const PixelConversion& conversion);

  // Refuses a result whose dtype cannot hold black and white.
  Status CheckLevels() const;
  void Run(const Tensor& source, Output& out);

 private:
  // The channel of the source that a channel of the result comes from, if there is just one.
  static constexpr int kOpaque = -1;
  static constexpr int kLuma = -2;
  int SourceOf(size_t channel) const;

  double Tone(double value, size_t channel) const;
  bool KeepsValues() const;
  void Compute(const Block& in, size_t first, size_t count, const Block& out) const;
  void MakeTables();
  void Move(const Block& in, size_t count, const Block& out) const;
  void Convert(Block in, size_t count, const Block& out) const;

  const PixelRows& rows_;
  const PixelFormat& from_;
  const PixelFormat& to_;
  Levels from_levels_;
  Levels to_levels_;
  bool is_normalized_;
  Normalization normalization_;
  bool has_tables_ = false;
  using Buffer = std::array<uint8_t, kBlockPixels * kMaxChannels * kWidest + Shuffle::kSlack>;
  alignas(16) Buffer loaded_;
  alignas(16) Buffer converted_;
  alignas(16) std::array<uint8_t, kNumberBlock * kWidest> tables_;
};

Converter::Converter(const PixelConversion& conversion)
    : rows_(conversion.rows),
      from_(conversion.from),
      to_(conversion.to),
      from_levels_(LevelsOf(from_)),
      to_levels_(LevelsOf(to_)),
      is_normalized_(conversion.normalization.has_value()),
      normalization_(conversion.normalization.value_or(Normalization())) {}

int Converter::SourceOf(size_t channel) const {
  const bool is_alpha = to_.channels % 2 == 0 && channel == to_.channels - 1;
  if (is_alpha) return from_.channels % 2 == 0 ? static_cast<int>(from_.channels) - 1 : kOpaque;
  if (from_.channels < 3) return 0;
  return to_.channels < 3 ? kLuma : static_cast<int>(channel);
}

// A float divides, as other programs do, so that 51 of 255 is the nearest value to 0.2.
double Converter::Tone(double value, size_t channel) const {
  const double above_black = value - from_levels_.black;
  const double from_span = from_levels_.white - from_levels_.black;
  const double to_span = to_levels_.white - to_levels_.black;
  if (to_.dtype->is_integer())
    return std::floor(above_black * (to_span / from_span) + to_levels_.black + 0.5);
  const double level = above_black / from_span * to_span + to_levels_.black;
  return (level - normalization_.mean[channel]) / normalization_.deviation[channel];
}

bool Converter::KeepsValues() const {
  return from_.dtype == to_.dtype && !is_normalized_ && from_levels_.black == to_levels_.black &&
         from_levels_.white == to_levels_.white;
}

Status Converter::CheckLevels() const {
  const DType& dtype = *to_.dtype;
  if (KeepsValues()) return {};
  if (is_normalized_ && dtype.is_integer()) {
    return Fail(Code::kInvalidArgument, "expected a float dtype along with mean or std, found {}",
                {dtype.name});
  }
  for (size_t i = 0; i < 2 * to_.channels; ++i) {
    const double level = Tone(i % 2 == 0 ? from_levels_.black : from_levels_.white, i / 2);
    std::array<uint8_t, kWidest> element;
    double stored = 0;
    StoreDoubles(dtype, &level, 1, element.data());
    LoadDoubles(dtype, element.data(), 1, &stored);
    if (dtype.is_integer() ? stored == level : std::isfinite(stored)) continue;
    return Fail(Code::kInvalidValue,
                "expected black and white that {} can hold, found {}; give another range or dtype",
                {dtype.name, host::PrintNumber(level)});
  }
  return {};
}

void Converter::Compute(const Block& in, size_t first, size_t count, const Block& out) const {
  Doubles before;
  Doubles after;
  const size_t in_plane = count * in.pixel_step;
  const size_t out_plane = count * out.pixel_step;
  for (size_t plane = 0; plane < PlanesOf(from_); ++plane)
    LoadDoubles(*from_.dtype, in.At(first, plane), in_plane, &before[plane * in_plane]);
  const size_t step = from_.is_planar ? in_plane : 1;
  for (size_t channel = 0; channel < to_.channels; ++channel) {
    const int source = SourceOf(channel);
    double* to = &after[to_.is_planar ? channel * out_plane : channel];
    for (size_t i = 0; i < count; ++i) {
      const double* pixel = &before[i * in.pixel_step];
      double value = source >= 0 ? pixel[source * step] : from_levels_.white;
      // These are the weights of ITU-R BT.601.
      if (source == kLuma) value = 0.299 * pixel[0] + 0.587 * pixel[step] + 0.114 * pixel[2 * step];
      to[i * out.pixel_step] = Tone(value, channel);
    }
  }
  for (size_t plane = 0; plane < PlanesOf(to_); ++plane)
    StoreDoubles(*to_.dtype, &after[plane * out_plane], out_plane, out.At(first, plane));
}

void Converter::MakeTables() {
  for (size_t channel = 0; channel < to_.channels; ++channel) {
    std::array<double, kComputedPixels> tones;
    for (size_t byte = 0; byte < tones.size(); ++byte) {
      tones[byte] = Tone(
          SourceOf(channel) == kOpaque ? from_levels_.white : static_cast<double>(byte), channel);
    }
    StoreDoubles(*to_.dtype, tones.data(), tones.size(),
                 &tables_[channel * tones.size() * kWidest]);
  }
  has_tables_ = true;
}

// `in` holds the result's values already.
void Converter::Move(const Block& in, size_t count, const Block& out) const {
  std::array<uint8_t, kWidest> opaque;
  StoreDoubles(*to_.dtype, &to_levels_.white, 1, opaque.data());
  for (size_t plane = 0; plane < PlanesOf(to_); ++plane) {
    ItemPattern item;
    for (size_t channel = plane; channel < plane + out.pixel_step; ++channel) {
      const int source = SourceOf(channel);
      if (source == kOpaque) item.AddConstant(opaque.data(), out.width);
      if (source != kOpaque) item.Add(static_cast<int32_t>(in.OffsetOf(0, source)), out.width);
    }
    Shuffle(item, static_cast<int32_t>(in.OffsetOf(1, 0)), count).Copy(in.bytes, out.At(0, plane));
  }
}

void Converter::Convert(Block in, size_t count, const Block& out) const {
  const bool has_luma = SourceOf(0) == kLuma;
  if (!has_luma && KeepsValues() && out.OffsetOf(1, 0) <= ItemPattern::kMaxBytes) {
    Move(in, count, out);
  } else if (!has_luma && from_.dtype->array == ArrayType::kFloat32 &&
             to_.dtype->number == tensorflow::DT_UINT8 && !to_.levels) {
    const double gain = to_levels_.white / (from_levels_.white - from_levels_.black);
    for (size_t plane = 0; plane < PlanesOf(from_); ++plane) {
      FloatsToBytes(in.At(0, plane), count * in.pixel_step, from_levels_.black, gain,
                    in.bytes + plane * in.channel_step);
    }
    in.width = 1;
    Move(in, count, out);
  } else if (has_tables_) {
    for (size_t channel = 0; channel < to_.channels; ++channel) {
      LookUp({in.At(0, std::max(SourceOf(channel), 0)), in.OffsetOf(1, 0)}, count,
             &tables_[channel * kComputedPixels * kWidest], out.width,
             {out.At(0, channel), out.OffsetOf(1, 0)});
    }
  } else {
    for (size_t first = 0; first < count; first += kComputedPixels)
      Compute(in, first, std::min(kComputedPixels, count - first), out);
  }
}

void Converter::Run(const Tensor& source, Output& out) {
  const Block in(loaded_.data(), from_, kBlockPixels);
  const Block converted(converted_.data(), to_, kBlockPixels);
  const int64_t pixels = rows_.height * rows_.width;
  if (from_.dtype->number == tensorflow::DT_UINT8 && SourceOf(0) != kLuma && !KeepsValues() &&
      pixels > static_cast<int64_t>(kComputedPixels)) {
    MakeTables();
  }
  // Rows with no gap between them are one long row.
  const auto pixel_step = static_cast<int64_t>(in.pixel_step);
  const int64_t row_length = rows_.stride == rows_.width * pixel_step ? pixels : rows_.width;
  const int64_t top = rows_.stride < 0 ? -rows_.stride * (rows_.height - 1) : 0;
  for (int64_t done = 0; done < pixels && !out.failed();) {
    const int64_t column = done % row_length;
    const auto count = static_cast<size_t>(std::min<int64_t>(kBlockPixels, row_length - column));
    const int64_t first = top + done / row_length * rows_.stride + column * pixel_step;
    for (size_t plane = 0; plane < PlanesOf(from_); ++plane) {
      const uint64_t start = first + plane * std::abs(rows_.stride) * rows_.height;
      host::Read(source.data, {start * in.width, in.OffsetOf(count, 0)}, in.At(0, plane));
    }
    Convert(in, count, converted);
    for (size_t plane = 0; plane < PlanesOf(to_); ++plane) {
      out.Seek((plane * pixels + done) * converted.OffsetOf(1, 0));
      out.Append(converted.At(0, plane), converted.OffsetOf(count, 0));
    }
    done += static_cast<int64_t>(count);
  }
}

bool IsChannelCount(int64_t size) {
  return size >= 1 && size <= static_cast<int64_t>(kMaxChannels);
}

}  // namespace

Status MeasurePicture(const Tensor& picture, PixelRows* rows, PixelFormat* format) {
  std::span<const int64_t> sizes = picture.shape;
  const auto channels = [&] { return format->is_planar ? sizes.front() : sizes.back(); };
  while (sizes.size() > 2 && sizes.front() == 1 &&
         (sizes.size() > 3 || !IsChannelCount(channels())))
    sizes = sizes.subspan(1);
  const bool has_channels = sizes.size() == 3 && IsChannelCount(channels());
  if (has_channels || sizes.size() == 2) {
    format->channels = has_channels ? channels() : 1;
    if (has_channels && format->is_planar) sizes = sizes.subspan(1);
    *rows = {sizes[0], sizes[1],
             sizes[1] * static_cast<int64_t>(format->channels / PlanesOf(*format))};
    return {};
  }
  const bool fits_other =
      sizes.size() == 3 && (IsChannelCount(sizes[0]) || IsChannelCount(sizes[2]));
  const char* other_layout =
      format->is_planar ? "; it fits layout \"hwc\"" : "; it fits layout \"chw\"";
  return Fail(
      Code::kInvalidShape, "expected [height, width] or {}, found {} {}{}",
      {format->is_planar ? "[1 to 4 channels, height, width]" : "[height, width, 1 to 4 channels]",
       picture.dtype->name, ShapeText(picture.shape), fits_other ? other_layout : ""});
}

Status ConvertPixels(const Tensor& source, const PixelConversion& conversion, Tensor* result) {
  const auto [height, width, stride] = conversion.rows;
  const auto channels = static_cast<int64_t>(conversion.to.channels);
  result->dtype = conversion.to.dtype;
  TP_TRY(RequireReal(source, "a picture"));
  TP_TRY(RequireReal(*result, "a picture"));
  result->shape =
      conversion.to.is_planar ? Shape{channels, height, width} : Shape{height, width, channels};
  TP_TRY(CountElements(result->shape, &result->count));
  if (result->count != 0) {
    // The planes follow one another as rows do.
    const auto planes = static_cast<int64_t>(PlanesOf(conversion.from));
    const auto row = width * static_cast<int64_t>(conversion.from.channels) / planes;
    TP_TRY(CheckView({{planes * height, row}, {std::abs(stride), 1}}, source.count));
  }
  Converter converter(conversion);
  TP_TRY(converter.CheckLevels());
  Output out(result->dtype->array, result->byte_size());
  converter.Run(source, out);
  return out.Finish(&result->data);
}

}  // namespace tensorproto
