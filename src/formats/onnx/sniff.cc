#include "core/tensor/sniff.h"

#include "formats/onnx/model.h"

namespace tensorproto {
namespace {

bool HoldsValues(uint32_t number) {
  return number >= OnnxTensor::kFloatDataFieldNumber &&
         number <= OnnxTensor::kUint64DataFieldNumber && number != OnnxTensor::kNameFieldNumber;
}

}  // namespace

bool StartsOnnxModel(Reader& head, bool is_whole) {
  if (is_whole) return SniffMessage(head, {0, head.size()}) == Foreign::kOnnxModel;
  // A version, then the name of its producer where a tensor has its shape.
  Fields field(head, {0, head.size()});
  if (!field.Next() || !field.Is(onnx::ModelProto::kIrVersionFieldNumber, WireType::kVarint) ||
      !field.Next() || !field.Is(onnx::ModelProto::kProducerNameFieldNumber))
    return false;
  const std::string producer = head.ReadString(field.payload());
  return !producer.empty() && producer[0] >= 'A' && IsUtf8(producer);
}

bool StartsOnnxTensor(Reader& head, bool is_whole) {
  constexpr uint32_t kLastField = OnnxTensor::kMetadataPropsFieldNumber;
  uint64_t end = 0;
  bool has_values = false;
  Fields field(head, {0, head.size()});
  for (; field.Next(); end = field.payload().end()) {
    if (field.number() > kLastField || field.number() == OnnxTensor::kSegmentFieldNumber)
      return false;
    has_values = has_values || HoldsValues(field.number());
  }
  if (!field.Finish().ok()) {
    // The values may be what runs past the head.
    if (is_whole || !HoldsValues(*head.Peek(end, 1) >> 3)) return false;
    has_values = true;
  }
  if (SniffMessage(head, {0, end}) != Foreign::kOnnxTensor) return false;
  OnnxHeader header;
  const Status status = ReadOnnxHeader({head, {0, end}}, &header);
  if (!status.ok() && status.error().code != Code::kUnsupported) return false;
  return has_values || header.count == 0 || header.external;
}

}  // namespace tensorproto
