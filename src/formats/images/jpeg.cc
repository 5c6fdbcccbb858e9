// libjpeg reports a fault by a long jump, which runs no destructors. So all that must be freed
// belongs to the decoder, which outlives the jump.
#include "formats/images/jpeg.h"

// jpeglib.h needs FILE, and does not include it.
#include <cstdio>
// It comes second for that reason.
#include <jpeglib.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <span>
#include <utility>

namespace tensorproto {
namespace {

// Each scan goes over the whole picture and can be a few bytes long. Encoders write about ten.
constexpr int kMaxScans = 100;
constexpr size_t kInks = 4;

class JpegDecoder {
 public:
  explicit JpegDecoder(std::string_view bytes) : size_(bytes.size()) {
    jpeg_.client_data = this;
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = OnError;
    // TensorFlow too goes on after a warning, and many published data sets need that.
    errors_.emit_message = [](j_common_ptr, int) {};
    source_ = {.next_input_byte = reinterpret_cast<const uint8_t*>(bytes.data()),
               .bytes_in_buffer = bytes.size(),
               .init_source = [](j_decompress_ptr) {},
               .fill_input_buffer = OnEnd,
               .skip_input_data = OnSkip,
               .resync_to_restart = jpeg_resync_to_restart,
               .term_source = [](j_decompress_ptr) {}};
  }
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  Status Decode(const ImageOptions& options, Picture* picture) {
    if (setjmp(on_fault_) != 0) return std::move(fault_);
    return Read(options, picture);
  }

 private:
  static JpegDecoder& Of(auto* jpeg) { return *static_cast<JpegDecoder*>(jpeg->client_data); }

  static void OnError(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    Of(jpeg).fault_ = Fail(Code::kMalformed, "the JPEG cannot be read: {}", {message.data()});
    std::longjmp(Of(jpeg).on_fault_, 1);
  }

  static boolean OnEnd(j_decompress_ptr jpeg) {
    Of(jpeg).fault_ = FailAt(Code::kTruncated, Of(jpeg).size_, "the JPEG is cut short");
    std::longjmp(Of(jpeg).on_fault_, 1);
  }

  static void OnSkip(j_decompress_ptr jpeg, long size) {
    const size_t skipped = std::min<size_t>(std::max(size, 0L), jpeg->src->bytes_in_buffer);
    jpeg->src->next_input_byte += skipped;
    jpeg->src->bytes_in_buffer -= skipped;
  }

  static void OnProgress(j_common_ptr jpeg) {
    JpegDecoder& self = Of(jpeg);
    if (self.jpeg_.input_scan_number <= kMaxScans) return;
    self.fault_ = Fail(Code::kLimitExceeded, "the JPEG has more than {} scans", {kMaxScans});
    std::longjmp(self.on_fault_, 1);
  }

  // Every call from a function with a setjmp goes through JavaScript, so this one stays apart.
  [[gnu::noinline]] Status Read(const ImageOptions& options, Picture* picture) {
    jpeg_create_decompress(&jpeg_);
    jpeg_.src = &source_;
    jpeg_.progress = &progress_;
    jpeg_read_header(&jpeg_, TRUE);

    picture->height = jpeg_.image_height;
    picture->width = jpeg_.image_width;
    picture->channels =
        options.channels != 0 ? options.channels : std::min(jpeg_.num_components, 3);
    TP_TRY(AskForChannels(picture->channels));
    if (options.reads_only_header) return {};
    if (!CanHoldItsBlocks()) return picture->TooLargeFor(size_);
    TP_TRY(picture->Allocate(options.max_bytes));

    jpeg_.dct_method = JDCT_ISLOW;
    jpeg_start_decompress(&jpeg_);
    for (size_t y = 0; y < picture->height; ++y) ReadRow(picture->row(y));
    jpeg_finish_decompress(&jpeg_);
    // This is the factor of tf.io.decode_image.
    if (picture->depth == 2) picture->Widen(256);
    return {};
  }

  bool IsCmyk() const { return jpeg_.num_components == kInks; }

  Status AskForChannels(uint32_t channels) {
    if (channels != 3 && (channels != 1 || IsCmyk())) {
      return Fail(Code::kUnsupported, "{} channels, not {}",
                  {IsCmyk() ? "a CMYK JPEG gives 3" : "a JPEG gives 1 or 3", channels});
    }
    if (!IsCmyk()) jpeg_.out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    return {};
  }

  // A Huffman code spends at least one bit on each block. Arithmetic coding has no such floor.
  bool CanHoldItsBlocks() const {
    const auto fits = [this](const jpeg_component_info& component) {
      return uint64_t{component.width_in_blocks} * component.height_in_blocks / 8 <= size_;
    };
    return jpeg_.arith_code != 0 ||
           std::ranges::all_of(std::span(jpeg_.comp_info, jpeg_.num_components), fits);
  }

  void ReadRow(uint8_t* row) {
    if (!IsCmyk()) {
      jpeg_read_scanlines(&jpeg_, &row, 1);
      return;
    }
    inks_.resize(jpeg_.image_width * kInks);
    uint8_t* inks = inks_.data();
    jpeg_read_scanlines(&jpeg_, &inks, 1);
    // Adobe's files store how much light an ink leaves, and others how much it takes.
    const int flip = jpeg_.saw_Adobe_marker != 0 ? 0 : 0xFF;
    for (size_t x = 0; x < jpeg_.image_width; ++x, inks += kInks) {
      const int left_by_black = inks[3] ^ flip;
      for (size_t ink = 0; ink < 3; ++ink) *row++ = (inks[ink] ^ flip) * left_by_black / 255;
    }
  }

  size_t size_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_source_mgr source_{};
  jpeg_progress_mgr progress_{.progress_monitor = OnProgress};
  std::vector<uint8_t> inks_;
  std::jmp_buf on_fault_{};
  Status fault_;
};

}  // namespace

Status DecodeJpeg(std::string_view bytes, const ImageOptions& options, Picture* picture) {
  return JpegDecoder(bytes).Decode(options, picture);
}

}  // namespace tensorproto
