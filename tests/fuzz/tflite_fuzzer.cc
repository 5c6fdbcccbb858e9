// Loads a TFLite model by pages, lists it, and reads each constant as JavaScript would.
#include "formats/tflite/list.h"
#include "formats/tflite/pages.h"
#include "listed.h"
#include "listing/packed.h"
#include "native_host.h"
#include "quantization/blocks.h"

namespace tensorproto::fuzz {
namespace {

constexpr uint64_t kPageSize = 64;
constexpr uint64_t kMaxBytes = 1 << 16;

void ReadConstant(std::string_view input, const lite::Constant& constant) {
  FUZZ_CHECK(constant.bytes.end() <= input.size());
  const DType& dtype = *constant.dtype;
  Reader stored = ReaderOf(input.substr(constant.bytes.offset, constant.bytes.size));
  Tensor tensor{.dtype = &dtype, .shape = constant.shape, .data = stored.array()};
  FUZZ_CHECK(CountElements(constant.shape, &tensor.count).ok());
  if (dtype.kind == Kind::kString) {
    Handle proto = kNoHandle;
    if (lite::StringsToProto(stored, constant.shape, &proto).ok())
      CheckProto(proto, dtype.number, constant.shape);
    return;
  }
  if (tensor.byte_size() > kMaxBytes) return;
  if (constant.sparse) {
    if (!lite::Densify(stored, constant.shape, dtype.width(), *constant.sparse, &tensor.data).ok())
      return;
    FUZZ_CHECK(BytesOf(tensor.data).size() == tensor.byte_size());
  } else if (dtype.is_sub_byte()) {
    FUZZ_CHECK(Unpack(stored, {0, stored.size()}, dtype, tensor.count, &tensor.data).ok());
  }
  if (!constant.blocks || tensor.count == 0) return;
  uint64_t count = 0;
  FUZZ_CHECK(CountElements(GridOf(constant.shape, constant.blocks->shape), &count).ok());
  const BlockScales scales{constant.shape, constant.blocks->shape, std::vector<float>(count), {0}};
  Tensor floats;
  FUZZ_CHECK(Dequantize(tensor, Shape(constant.shape.size()), scales, &floats).ok());
  FUZZ_CHECK(BytesOf(floats.data).size() == tensor.count * sizeof(float));
}

void Run(std::string_view input) {
  Reader reader = ReaderOf(input);
  lite::PagedFile file{reader, kPageSize,
                       std::vector<uint8_t>((input.size() + kPageSize - 1) / kPageSize)};
  lite::Wants wants = lite::FindWantedPages(file);
  for (; !wants.pages.empty(); wants = lite::FindWantedPages(file)) {
    for (const uint64_t page : wants.pages) {
      // Each round must bring the end nearer.
      FUZZ_CHECK(page < file.is_loaded.size() && file.is_loaded[page] == 0);
      file.is_loaded[page] = 1;
    }
  }
  const lite::Image image(file, wants.size);
  lite::Contents contents;
  if (!lite::ListModel(image.bytes(), input.size(), &contents).ok()) return;
  for (const NamedRange& metadata : contents.metadata)
    FUZZ_CHECK(metadata.value.end() <= input.size());
  for (const lite::Constant& constant : contents.constants) {
    if (constant.fault.ok() && !constant.file) ReadConstant(input, constant);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
