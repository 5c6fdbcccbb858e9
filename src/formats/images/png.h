#pragma once

#include <string_view>

#include "formats/images/picture.h"

namespace tensorproto {

// Gives what tf.io.decode_png gives for uint8.
Status DecodePng(std::string_view bytes, const ImageOptions& options, Picture* picture);

}  // namespace tensorproto
