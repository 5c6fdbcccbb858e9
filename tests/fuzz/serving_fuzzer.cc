// The readers of serving messages, and that whatever decodes is written and read back unchanged.
#include "core/tensor/decode.h"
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
  std::vector<NamedTensor> tensors;
  Budget budget(kMaxBytes);
  for (const auto& [name, range] : outline.tensors.list()) {
    Tensor tensor;
    Warnings warnings;
    if (!DecodeTensor(reader, range, {}, budget, &tensor, warnings).ok()) return false;
    // The bindings, not the decoder, pad variants and resources to their full count.
    if (tensor.dtype->kind < Kind::kResource) tensors.push_back({name, std::move(tensor)});
  }
  const PredictMessage message{outline.spec, tensors, outline.output_filter};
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
