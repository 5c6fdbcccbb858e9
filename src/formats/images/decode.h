// Decodes pictures to the pixels that TensorFlow gives.
#pragma once

#include <string_view>

#include "formats/images/picture.h"

namespace tensorproto {

// @typescript PICTURE_FORMATS
enum class PictureFormat : uint8_t { kPng, kJpeg };

// Decodes a picture, and resizes it if the options say so.
Status DecodeImage(PictureFormat format, std::string_view bytes, const ImageOptions& options,
                   Picture* picture);

}  // namespace tensorproto
