// The readers of serving messages, and that whatever decodes is written and read back unchanged.
#include "formats/serving/predict.h"
#include "native_host.h"
#include "signatures/metadata.h"

namespace tensorproto::fuzz {
namespace {

constexpr uint64_t kMaxBytes = 1 << 16;

// Decodes a message and encodes it again.
bool Rewrite(std::string_view input, Direction direction, std::string* output) {
  Reader reader(Hold(input), input.size());
  PredictOutline outline;
  if (!OutlinePredict(reader, {0, input.size()}, direction, &outline).ok()) return false;
  PredictMessage message{outline.spec, {}, outline.output_filter};
  Budget budget(kMaxBytes);
  if (!DecodeTensors(reader, outline.tensors, "tensor", {}, budget, &message.tensors).ok())
    return false;
  // The bindings, not the decoder, pad these to their full count.
  std::erase_if(message.tensors, [](const NamedTensor& named) {
    return named.tensor.dtype->kind >= Kind::kResource;
  });
  Handle bytes = kNoHandle;
  FUZZ_CHECK(EncodePredict(message, direction, Storage::kCompact, &bytes).ok());
  *output = BytesOf(bytes);
  return true;
}

void Run(std::string_view input) {
  for (const Direction direction : {Direction::kRequest, Direction::kResponse}) {
    std::string once;
    std::string twice;
    if (!Rewrite(input, direction, &once)) continue;
    FUZZ_CHECK(Rewrite(once, direction, &twice) && once == twice);
  }
  Reader reader(Hold(input), input.size());
  MetadataOutline outline;
  if (!OutlineMetadata(reader, {0, input.size()}, &outline).ok()) return;
  for (const SignatureOutline& signature : outline.signatures) {
    for (const NamedRange& info : signature.inputs.list())
      FUZZ_CHECK(info.value.end() <= input.size());
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
