// What js/images/ calls.
// @import { Tensor } from "js/base/types.ts"
#include <emscripten/bind.h>

#include <array>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/convert.h"
#include "bindings/bridge/host.h"
#include "formats/images/decode.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

Js<"Tensor"> Decode(uint32_t format, Handle bytes, double size, uint32_t depth, uint32_t channels,
                    uint32_t height, uint32_t width, double max_bytes) {
  const std::vector<char> file = ReadItems<char>(bytes, Size(size));
  const ImageOptions options{.channels = channels,
                             .height = height,
                             .width = width,
                             .depth = depth,
                             .max_bytes = Size(max_bytes)};
  Picture picture;
  if (!Succeeded(DecodeImage(static_cast<PictureFormat>(format), {file.data(), file.size()},
                             options, &picture)))
    return {};
  const std::array shape{static_cast<double>(picture.height), static_cast<double>(picture.width),
                         static_cast<double>(picture.channels)};
  const bool is_wide = depth == 2;
  return ValueOf(host::MakeTensor(
      is_wide ? tensorflow::DT_UINT16 : tensorflow::DT_UINT8, shape.data(), shape.size(),
      AdoptItems(is_wide ? ArrayType::kUint16 : ArrayType::kUint8, picture.pixels),
      picture.pixels.size() / depth));
}

// Gives a Uint32Array of the depth, the height, the width and the channels.
Handle Measure(uint32_t format, Handle bytes, double size) {
  const std::vector<char> file = ReadItems<char>(bytes, Size(size));
  Picture picture;
  Succeeded(DecodeImage(static_cast<PictureFormat>(format), {file.data(), file.size()},
                        {.reads_only_header = true}, &picture));
  return AdoptItems(ArrayType::kUint32,
                    std::vector{picture.depth, picture.height, picture.width, picture.channels});
}

// @typescript
EMSCRIPTEN_BINDINGS(images) {
  emscripten::function("decode", &Decode);
  emscripten::function("measure", &Measure);
}

}  // namespace
}  // namespace tensorproto
