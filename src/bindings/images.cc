// What js/images/ calls.
#include <emscripten/bind.h>

#include <array>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/convert.h"
#include "bindings/bridge/host.h"
#include "formats/images/decode.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

Handle Decode(Handle bytes, double size, uint32_t channels, uint32_t height, uint32_t width,
              double max_bytes) {
  const std::vector<char> file = ReadItems<char>(bytes, Size(size));
  const ImageOptions options{
      .channels = channels, .height = height, .width = width, .max_bytes = Size(max_bytes)};
  Picture picture;
  if (!Succeeded(DecodeImage({file.data(), file.size()}, options, &picture))) return kNoHandle;
  const std::array shape{static_cast<double>(picture.height), static_cast<double>(picture.width),
                         static_cast<double>(picture.channels)};
  return host::MakeTensor(tensorflow::DT_UINT8, shape.data(), shape.size(),
                          AdoptItems(ArrayType::kUint8, picture.pixels), picture.pixels.size());
}

// @typescript
EMSCRIPTEN_BINDINGS(images) {
  // The tensor is made without emscripten::val, which costs microseconds.
  emscripten::function("decode", &Decode);
}

}  // namespace
}  // namespace tensorproto
