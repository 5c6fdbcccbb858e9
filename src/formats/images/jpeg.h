#pragma once

#include <string_view>

#include "formats/images/picture.h"

namespace tensorproto {

// Gives what tf.io.decode_jpeg gives with dct_method="INTEGER_ACCURATE".
Status DecodeJpeg(std::string_view bytes, const ImageOptions& options, Picture* picture);

}  // namespace tensorproto
