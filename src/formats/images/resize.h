#pragma once

#include "formats/images/picture.h"

namespace tensorproto {

// Fills `to`, which has its size and its room, with tf.image.resize's values, rounded.
void ResizeBilinear(const Picture& from, Picture* to);

}  // namespace tensorproto
