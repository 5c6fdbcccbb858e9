#include "formats/images/decode.h"

#include <utility>

#include "formats/images/jpeg.h"
#include "formats/images/png.h"
#include "formats/images/resize.h"

namespace tensorproto {

Status DecodeImage(PictureFormat format, std::string_view bytes, const ImageOptions& options,
                   Picture* picture) {
  picture->depth = options.depth;
  TP_TRY((format == PictureFormat::kPng ? DecodePng : DecodeJpeg)(bytes, options, picture));
  const bool has_size = picture->height == options.height && picture->width == options.width;
  if (options.height == 0 || has_size) return {};
  Picture resized{.height = options.height,
                  .width = options.width,
                  .channels = picture->channels,
                  .depth = options.depth};
  TP_TRY(resized.Allocate(options.max_bytes));
  ResizeBilinear(*picture, &resized);
  *picture = std::move(resized);
  return {};
}

}  // namespace tensorproto
