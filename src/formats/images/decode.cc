#include "formats/images/decode.h"

#include <utility>

#include "formats/images/jpeg.h"
#include "formats/images/png.h"
#include "formats/images/resize.h"

namespace tensorproto {
namespace {

// Names the other formats that TensorFlow decodes, or gives null.
const char* OtherFormatOf(std::string_view bytes) {
  if (bytes.starts_with("GIF8")) return "GIF";
  if (bytes.starts_with("BM")) return "BMP";
  if (bytes.starts_with("RIFF") && bytes.size() > 8 && bytes.substr(8).starts_with("WEBP")) {
    return "WebP";
  }
  return nullptr;
}

Status DecodeAsStored(std::string_view bytes, const ImageOptions& options, Picture* picture) {
  if (bytes.starts_with("\x89PNG")) return DecodePng(bytes, options, picture);
  if (bytes.starts_with("\xFF\xD8\xFF")) return DecodeJpeg(bytes, options, picture);
  if (const char* format = OtherFormatOf(bytes)) {
    return Fail(Code::kUnsupported, "expected a PNG or a JPEG, found a {} picture", {format});
  }
  if (bytes.empty()) return Fail(Code::kWrongFormat, "expected a PNG or a JPEG, found no bytes");
  return Fail(Code::kWrongFormat, "expected a PNG or a JPEG, found {} starting with {}",
              {Plural(bytes.size(), "byte"), Quote(bytes, 8)});
}

}  // namespace

Status DecodeImage(std::string_view bytes, const ImageOptions& options, Picture* picture) {
  TP_TRY(DecodeAsStored(bytes, options, picture));
  const bool has_size = picture->height == options.height && picture->width == options.width;
  if (options.height == 0 || has_size) return {};
  Picture resized{.height = options.height, .width = options.width, .channels = picture->channels};
  TP_TRY(resized.Allocate(options.max_bytes));
  ResizeBilinear(*picture, &resized);
  *picture = std::move(resized);
  return {};
}

}  // namespace tensorproto
