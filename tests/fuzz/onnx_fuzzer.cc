// The readers of ONNX models and tensors, and that what decodes is written and read back unchanged.
#include <algorithm>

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

// New values in a typed field must be what is read from it afterwards.
void CheckReplacing(MessageView message, const OnnxRow& row) {
  const OnnxHeader& header = row.header;
  if (header.raw || header.external || header.raw_size() > kOptions.max_bytes / 2) return;
  const std::string raw(header.raw_size(), '\1');
  Handle bytes = kNoHandle;
  if (!ReplaceOnnxValues(message, header, row.is_attribute, Hold(raw), &bytes).ok()) return;
  Reader reader(bytes, BytesOf(bytes).size());
  OnnxHeader replaced;
  const auto read_header = row.is_attribute ? ReadOnnxAttribute : ReadOnnxHeader;
  FUZZ_CHECK(read_header(MessageView(reader), &replaced).ok());
  Tensor tensor;
  Warnings warnings;
  FUZZ_CHECK(DecodeOnnx(MessageView(reader), replaced, kOptions, &tensor, warnings).ok());
  FUZZ_CHECK(header.dtype->bits == 4 || BytesOf(tensor.data) == raw);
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

  OnnxModel model;
  const bool is_listed = ListOnnxModel(message, &model).ok();
  Reader sparse(Hold(LoadSparsely(input, reader)), input.size());
  OnnxModel sparse_model;
  FUZZ_CHECK(ListOnnxModel(MessageView(sparse), &sparse_model).ok() == is_listed);
  const std::vector<OnnxRow>& rows = model.rows;
  const std::vector<OnnxRow>& sparse_rows = sparse_model.rows;
  FUZZ_CHECK(std::ranges::equal(model.rest.unlisted(), sparse_model.rest.unlisted(), {},
                                &Unlisted::digest, &Unlisted::digest));
  FUZZ_CHECK(sparse_rows.size() == rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const OnnxHeader& header = rows[i].header;
    FUZZ_CHECK(header.name == sparse_rows[i].header.name);
    FUZZ_CHECK(header.shape == sparse_rows[i].header.shape);
    if (!rows[i].fault.ok()) continue;
    CheckTensor(message.At(rows[i].message), header);
    CheckReplacing(message.At(rows[i].message), rows[i]);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
