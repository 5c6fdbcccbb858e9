// ONNX's TensorProto, which shares only its name with TensorFlow's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/tensor/decode.h"
#include "core/wire/message_view.h"
#include "listing/packed.h"
#include "onnx/onnx.pb.h"

namespace tensorproto {

using OnnxTensor = onnx::TensorProto;

// Values that lie in another file, in the layout of raw_data.
struct OnnxExternal {
  std::string location;
  int64_t offset = 0;
  std::optional<int64_t> length;
};

struct OnnxHeader {
  std::string name;
  const DType* dtype = nullptr;
  Shape shape;
  uint64_t count = 0;
  // The values are in the first of these three that is set.
  std::optional<OnnxExternal> external;
  std::optional<Range> raw;
  uint32_t typed_field = 0;

  uint64_t raw_size() const { return PackedSize(*dtype, count); }
};

// Reads no values. After a failure the header has what could be read, such as the name and shape of
// a tensor whose dtype TensorFlow lacks.
Status ReadOnnxHeader(MessageView tensor, OnnxHeader* header);

// The same for an attribute that holds numbers or strings, as a Constant's `value_ints` does.
Status ReadOnnxAttribute(MessageView attribute, OnnxHeader* header);

// Decodes the values of the message that the header was read from.
Status DecodeOnnx(MessageView message, const OnnxHeader& header, const DecodeOptions& options,
                  Tensor* tensor, Warnings& warnings);

// Copies a message whose values lie in a typed field, with new ones in their place. `raw` has them
// in the layout of raw_data.
Status ReplaceOnnxValues(MessageView message, const OnnxHeader& header, bool is_attribute,
                         Handle raw, Handle* replaced);

// Writes what onnx.numpy_helper.from_array would.
Status EncodeOnnx(const Tensor& tensor, const std::string& name, Handle* bytes);

// Zero if ONNX lacks the dtype.
int32_t OnnxTypeOf(const DType& dtype);
// Null if TensorFlow lacks the type.
const DType* DTypeOfOnnx(int64_t type);

// A field with its tag.
inline Range WholeField(const Fields& field) {
  return {field.start(), field.payload().end() - field.start()};
}

}  // namespace tensorproto
