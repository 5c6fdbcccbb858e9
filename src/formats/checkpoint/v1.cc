#include "formats/checkpoint/v1.h"

#include "core/tensor/decode.h"
#include "core/wire/message.h"
#include "formats/checkpoint/checkpoint.h"
#include "listing/proto_builder.h"
#include "tensorflow/checkpoint.pb.h"

namespace tensorproto {

using tensorflow::SavedSlice;
using tensorflow::SavedSliceMeta;
using tensorflow::SavedTensorSliceMeta;
using tensorflow::SavedTensorSlices;

Status ListSavedSlices(MessageView header, Row place, Listing& listing) {
  const Row row = place.With(Source::kVariable, {});
  return header.Each(SavedTensorSlices::kMetaFieldNumber, [&](MessageView meta) {
    return meta.Each(SavedTensorSliceMeta::kTensorFieldNumber, [&](MessageView stored) -> Status {
      SavedSliceMeta tensor;
      TP_TRY(ParseMessage(stored.reader(), stored.range(), "SavedSliceMeta", &tensor));
      std::string name;
      // This way its length is checked.
      TP_TRY(stored.Text(SavedSliceMeta::kNameFieldNumber, &name));
      return ListVariable(name, tensor.type(), ShapeFromProto(tensor.shape()), tensor.slice(), row,
                          listing);
    });
  });
}

Status SavedSliceToProto(MessageView value, int32_t dtype, const Shape& shape, Handle* proto) {
  Range data;
  TP_TRY(value.Each(SavedTensorSlices::kDataFieldNumber, [&](MessageView slice) {
    return slice.Bytes(SavedSlice::kDataFieldNumber, &data);
  }));
  uint64_t size = 0;
  // The stored tensor has only its values.
  const auto write = [&](ProtoBuilder& out) {
    out.Header(dtype, shape);
    Fields field = value.At(data).fields();
    while (field.Next()) {
      if (field.number() < kTensorContent) continue;
      out.Append(Range{field.start(), field.payload().end() - field.start()});
    }
    size = out.size();
    return field.Finish();
  };
  TP_TRY(BuildProto(value.reader(), write, proto));

  // Unlike a TensorProto, a slice may not leave off values that repeat.
  Reader built(*proto, size);
  Header header;
  uint64_t stored = 0;
  Warnings unused;
  TP_TRY(AuditTensor(built, {0, size}, &header, &stored, unused));
  if (stored == header.count) return {};
  return Fail(Code::kSizeMismatch, "expected {} in a slice of shape {}, found {}",
              {Plural(header.count, "value"), ShapeText(shape), stored});
}

}  // namespace tensorproto
