// libpng reports a fault by a long jump, which runs no destructors. So all that must be freed
// belongs to the decoder, which outlives the jump.
#include "formats/images/png.h"

#include <png.h>

#include <csetjmp>
#include <cstring>
#include <utility>

namespace tensorproto {
namespace {

// No deflated byte stands for more than this many.
constexpr uint64_t kMaxInflation = 1032;
// The shares of red and green in grey (ITU-R BT.601), in libpng's units of 1/100,000.
constexpr png_fixed_point kRedShare = 29900;
constexpr png_fixed_point kGreenShare = 58700;

class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes) : bytes_(bytes) {}
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Status Decode(const ImageOptions& options, Picture* picture) {
    if (setjmp(on_fault_) != 0) return std::move(fault_);
    return Read(options, picture);
  }

 private:
  static PngDecoder& Of(png_structp png) {
    return *static_cast<PngDecoder*>(png_get_error_ptr(png));
  }

  static void OnError(png_structp png, const char* message) {
    Of(png).fault_ = Fail(Code::kMalformed, "the PNG is damaged: {}", {message});
    std::longjmp(Of(png).on_fault_, 1);
  }

  static void OnRead(png_structp png, uint8_t* to, size_t size) {
    PngDecoder& self = Of(png);
    if (size > self.bytes_.size() - self.position_) {
      self.fault_ = FailAt(Code::kTruncated, self.bytes_.size(), "the PNG is cut short");
      std::longjmp(self.on_fault_, 1);
    }
    std::memcpy(to, self.bytes_.data() + self.position_, size);
    self.position_ += size;
  }

  // Every call from a function with a setjmp goes through JavaScript, so this one stays apart.
  [[gnu::noinline]] Status Read(const ImageOptions& options, Picture* picture) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError, nullptr);
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) return Fail(Code::kOutOfMemory, "there is no memory to read a PNG");
    png_set_read_fn(png_, this, OnRead);
    png_read_info(png_, info_);

    picture->height = png_get_image_height(png_, info_);
    picture->width = png_get_image_width(png_, info_);
    picture->channels = options.channels != 0 ? options.channels : OwnChannels();
    if (options.reads_only_header) {
      picture->depth = depth() > 8 ? 2 : 1;
      return {};
    }
    const uint64_t stored_size = uint64_t{picture->height} * png_get_rowbytes(png_, info_);
    if (stored_size > bytes_.size() * kMaxInflation) return picture->TooLargeFor(bytes_.size());
    TP_TRY(picture->Allocate(options.max_bytes));

    const bool is_widened = picture->depth == 2 && depth() <= 8;
    AskForDepth(picture->depth);
    AskForColour(picture->channels >= 3);
    AskForAlpha(picture->channels % 2 == 0);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (png_get_rowbytes(png_, info_) * (is_widened ? 2 : 1) != picture->row_size()) {
      return Fail(Code::kUnsupported, "this PNG cannot be given {}",
                  {Plural(picture->channels, "channel")});
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (size_t y = 0; y < picture->height; ++y) png_read_row(png_, picture->row(y), nullptr);
    }
    png_read_end(png_, nullptr);
    // TensorFlow repeats each byte, so that white stays white.
    if (is_widened) picture->Widen(257);
    return {};
  }

  bool Has(int mask) const { return (png_get_color_type(png_, info_) & mask) != 0; }
  bool HasTransparentColours() const { return png_get_valid(png_, info_, PNG_INFO_tRNS) != 0; }
  int depth() const { return png_get_bit_depth(png_, info_); }

  uint32_t OwnChannels() const {
    if (!Has(PNG_COLOR_MASK_PALETTE)) return png_get_channels(png_, info_);
    return HasTransparentColours() ? 4 : 3;
  }

  // Fewer than eight bits are scaled up. Sixteen lose their low byte if only one byte is wanted.
  void AskForDepth(uint32_t bytes) {
    if (depth() > 8) (bytes == 1 ? png_set_strip_16 : png_set_swap)(png_);
    if (Has(PNG_COLOR_MASK_PALETTE)) {
      png_set_palette_to_rgb(png_);
    } else if (depth() < 8) {
      png_set_expand_gray_1_2_4_to_8(png_);
    }
  }

  void AskForColour(bool wanted) {
    if (wanted == Has(PNG_COLOR_MASK_COLOR)) return;
    if (wanted) {
      png_set_gray_to_rgb(png_);
    } else {
      png_set_rgb_to_gray_fixed(png_, PNG_ERROR_ACTION_NONE, kRedShare, kGreenShare);
    }
  }

  void AskForAlpha(bool wanted) {
    const bool has_channel = Has(PNG_COLOR_MASK_ALPHA);
    if (!wanted) {
      if (has_channel || HasTransparentColours()) png_set_strip_alpha(png_);
    } else if (HasTransparentColours()) {
      png_set_tRNS_to_alpha(png_);
    } else if (!has_channel) {
      // TensorFlow fills in the largest value of the stored depth, which is 1 for a 1-bit picture.
      png_set_add_alpha(png_, (1 << depth()) - 1, PNG_FILLER_AFTER);
    }
  }

  std::string_view bytes_;
  size_t position_ = 0;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::jmp_buf on_fault_{};
  Status fault_;
};

}  // namespace

Status DecodePng(std::string_view bytes, const ImageOptions& options, Picture* picture) {
  return PngDecoder(bytes).Decode(options, picture);
}

}  // namespace tensorproto
