// The TensorInfo reader against protobuf's own entry point, and the check of a tensor against it.
#include "core/info/check.h"
#include "core/tensor/message_parts.h"
#include "core/wire/message.h"
#include "native_host.h"
#include "tensorflow/tensor_info.pb.h"

namespace tensorproto::fuzz {
namespace {

bool Parse(std::string_view bytes, tensorflow::TensorInfo* info) {
  Reader reader(Hold(bytes), bytes.size());
  return ParseMessage(reader, {0, bytes.size()}, "TensorInfo", info).ok();
}

void Run(std::string_view input) {
  tensorflow::TensorInfo info;
  tensorflow::TensorInfo expected;
  google::protobuf::SetLogHandler(nullptr);
  const bool parses = Parse(input, &info);
  FUZZ_CHECK(parses == expected.ParseFromArray(input.data(), static_cast<int>(input.size())));
  if (!parses) return;
  FUZZ_CHECK(SerializeMessage(info) == SerializeMessage(expected));

  Expectation expectation{.dtype = info.dtype()};
  if (!ReadPartialShape(info.tensor_shape(), &expectation.shape).ok()) return;
  Shape fitting = expectation.shape.value_or(Shape());
  for (int64_t& size : fitting) size = size == kUnknownSize ? 3 : size;
  const bool takes_float = info.dtype() == tensorflow::DT_INVALID ||
                           info.dtype() == tensorflow::DT_FLOAT ||
                           info.dtype() == tensorflow::DT_FLOAT_REF;
  FUZZ_CHECK(CheckTensor(*FindDType(tensorflow::DT_FLOAT), fitting, expectation).empty() ==
             takes_float);
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
