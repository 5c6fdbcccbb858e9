#include "formats/checkpoint/places.h"

#include "tensorflow/checkpoint.pb.h"

namespace tensorproto {

namespace tf = tensorflow;

Status FindBundleChecksum(MessageView entry, Range* checksum) {
  *checksum = {};
  Fields field = entry.fields();
  while (field.Next()) {
    if (field.Is(tf::BundleEntryProto::kCrc32CFieldNumber, WireType::kFixed32))
      *checksum = field.payload();
  }
  TP_TRY(field.Finish());
  if (checksum->size != 0) return {};
  return Fail(Code::kUnsupported, "its entry in the index has no room for a checksum");
}

Status FindSavedValues(MessageView value, const DType& dtype, Range* values) {
  Range tensor;
  TP_TRY(value.Each(tf::SavedTensorSlices::kDataFieldNumber, [&](MessageView slice) {
    return slice.Bytes(tf::SavedSlice::kDataFieldNumber, &tensor);
  }));
  int runs = 0;
  TP_TRY(value.At(tensor).Each(dtype.field, [&](MessageView run) {
    ++runs;
    *values = run.range();
    return Status();
  }));
  if (runs == 1 && (dtype.kind == Kind::kFloat || dtype.kind == Kind::kComplex)) return {};
  return Fail(Code::kUnsupported, "a V1 checkpoint keeps {} in a form whose size would change",
              {dtype.name});
}

}  // namespace tensorproto
