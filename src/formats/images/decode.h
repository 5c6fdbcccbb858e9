// Decodes pictures to the pixels that TensorFlow gives.
#pragma once

#include <string_view>

#include "formats/images/picture.h"

namespace tensorproto {

// Takes a PNG or a JPEG, whichever `bytes` is, and resizes it if the options say so.
Status DecodeImage(std::string_view bytes, const ImageOptions& options, Picture* picture);

}  // namespace tensorproto
