// The readers of ONNX models and tensors, and that what decodes is written and read back unchanged.
#include "formats/onnx/model.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

constexpr DecodeOptions kOptions{.max_bytes = 1 << 16};

bool Rewrite(MessageView message, const OnnxHeader& header, std::string* output) {
  Tensor tensor;
  Warnings warnings;
  if (!DecodeOnnx(message, header, kOptions, &tensor, warnings).ok()) return false;
  Handle bytes = kNoHandle;
  FUZZ_CHECK(EncodeOnnx(tensor, header.name, &bytes).ok());
  *output = BytesOf(bytes);
  return true;
}

void CheckTensor(MessageView message, const OnnxHeader& header) {
  std::string once;
  std::string twice;
  if (!Rewrite(message, header, &once)) return;
  Reader reader(Hold(once), once.size());
  OnnxHeader written;
  FUZZ_CHECK(ReadOnnxHeader(MessageView(reader), &written).ok());
  // Strings that only just fitted the limit may be refused for their new layout.
  FUZZ_CHECK(!Rewrite(MessageView(reader), written, &twice) || once == twice);
}

// The model as it is when it has been loaded in small pieces, without its raw values.
std::string LoadSparsely(std::string_view input, Reader& whole) {
  constexpr uint64_t kPiece = 24;
  std::string sparse(input.size(), '\0');
  OnnxWalk walk;
  for (uint64_t start = 0; start < input.size();) {
    const uint64_t size = std::min(kPiece, input.size() - start);
    sparse.replace(start, size, input.substr(start, size));
    start = PassOnnxValues(whole, start + size, walk);
  }
  return sparse;
}

void Run(std::string_view input) {
  Reader reader(Hold(input), input.size());
  const MessageView message(reader);
  for (const bool is_whole : {true, false}) {
    (void)StartsOnnxModel(reader, is_whole);
    (void)StartsOnnxTensor(reader, is_whole);
  }
  if (OnnxHeader header; ReadOnnxHeader(message, &header).ok()) CheckTensor(message, header);

  std::vector<OnnxRow> rows;
  const bool is_listed = ListOnnxModel(message, &rows).ok();
  Reader sparse(Hold(LoadSparsely(input, reader)), input.size());
  std::vector<OnnxRow> sparse_rows;
  FUZZ_CHECK(ListOnnxModel(MessageView(sparse), &sparse_rows).ok() == is_listed);
  FUZZ_CHECK(sparse_rows.size() == rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const OnnxHeader& header = rows[i].header;
    FUZZ_CHECK(header.name == sparse_rows[i].header.name);
    FUZZ_CHECK(header.shape == sparse_rows[i].header.shape);
    if (rows[i].fault.ok()) CheckTensor(message.At(rows[i].message), header);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
