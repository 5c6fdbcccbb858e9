// Decodes the input as a picture with each number of channels, and resizes it.
#include <zlib.h>

#include <algorithm>
#include <string>

#include "formats/images/decode.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

constexpr uint64_t kMaxBytes = 1 << 16;

// A changed PNG would otherwise fail its checksum before it reached any of our code.
void RepairChecksums(std::string& png) {
  auto* bytes = reinterpret_cast<uint8_t*>(png.data());
  for (size_t at = 8; at + 12 <= png.size();) {
    size_t size = 0;
    for (size_t i = 0; i < 4; ++i) size = size << 8 | bytes[at + i];
    if (size > png.size() - at - 12) return;
    const uint32_t crc = crc32(0, bytes + at + 4, size + 4);
    at += size + 12;
    for (size_t i = 0; i < 4; ++i) bytes[at - 1 - i] = crc >> (8 * i);
  }
}

// Resizing mixes neighbours, so it gives no value beyond those that there were.
void CheckResizing(PictureFormat format, std::string_view bytes, ImageOptions options,
                   const Picture& picture) {
  options.height = 1 + bytes.size() % 13;
  options.width = 1 + bytes.size() % 29;
  Picture resized;
  FUZZ_CHECK(DecodeImage(format, bytes, options, &resized).ok());
  FUZZ_CHECK(resized.pixels.size() == options.height * options.width * picture.channels);
  FUZZ_CHECK(std::ranges::min(resized.pixels) >= std::ranges::min(picture.pixels));
  FUZZ_CHECK(std::ranges::max(resized.pixels) <= std::ranges::max(picture.pixels));
}

void Check(std::string bytes) {
  const PictureFormat format =
      bytes.starts_with('\xFF') ? PictureFormat::kJpeg : PictureFormat::kPng;
  if (format == PictureFormat::kPng) RepairChecksums(bytes);
  for (uint32_t channels = 0; channels <= 4; ++channels) {
    const ImageOptions options{
        .channels = channels,
        .depth = channels == 0 ? 1 : 1 + static_cast<uint32_t>(bytes.size() % 2),
        .max_bytes = kMaxBytes};
    Picture picture;
    const Status status = DecodeImage(format, bytes, options, &picture);
    FUZZ_CHECK(picture.pixels.size() <= kMaxBytes);
    if (!status.ok()) {
      FUZZ_CHECK(IsUtf8(status.error().message));
      // No choice of channels mends a damaged file.
      if (status.error().code != Code::kUnsupported) return;
      continue;
    }
    FUZZ_CHECK(channels == 0 || picture.channels == channels);
    FUZZ_CHECK(picture.pixels.size() == picture.height * picture.row_size());
    if (channels == 0) CheckResizing(format, bytes, options, picture);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Check(std::string(tensorproto::fuzz::View(data, size)));
  return 0;
}
