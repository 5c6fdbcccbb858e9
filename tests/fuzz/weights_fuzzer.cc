// The parsers behind .npz, .keras and TensorFlow.js: ZIP's directory, and strings after lengths.
#include "core/tensor/decode.h"
#include "formats/tfjs/weights.h"
#include "formats/zip/zip.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

void CheckZip(std::string_view input) {
  const std::string_view end = input.substr(input.size() - std::min<size_t>(input.size(), 200));
  Reader tail(Hold(end), end.size());
  Range place;
  if (!FindZipDirectory(tail, input.size(), &place).ok()) return;
  FUZZ_CHECK(place.offset <= input.size() && place.end() <= input.size());
  Reader directory(Hold(input.substr(place.offset, place.size)), place.size);
  std::vector<ZipMember> members;
  if (!ReadZipDirectory(directory, place.offset, &members).ok()) return;
  uint64_t used = 0;
  for (const ZipMember& member : members) {
    FUZZ_CHECK(member.offset >= used && member.offset + kZipLocalHeaderBytes <= place.offset);
    Reader header(Hold(input.substr(member.offset, kZipLocalHeaderBytes)), kZipLocalHeaderBytes);
    uint64_t size = 0;
    if (!MeasureZipHeader(header, member.limit - member.offset, member.stored_size, &size).ok())
      continue;
    used = member.offset + size + member.stored_size;
    FUZZ_CHECK(used <= place.offset);
  }
}

void CheckStrings(std::string_view input) {
  Reader stored(Hold(input), input.size());
  uint64_t left = input.size();
  PassTfjsStrings(stored, &left);
  Handle proto = kNoHandle;
  if (!TfjsStringsToProto(stored, {static_cast<int64_t>(input.size() - left)}, &proto).ok()) return;
  Reader reader(proto, BytesOf(proto).size());
  Tensor tensor;
  Warnings warnings;
  FUZZ_CHECK(DecodeTensor(reader, {0, reader.size()}, {}, &tensor, warnings).ok());
  Handle written = kNoHandle;
  FUZZ_CHECK(WriteTfjsStrings(tensor, &written).ok() && BytesOf(written) == input);
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::CheckZip(tensorproto::fuzz::View(data, size));
  tensorproto::fuzz::CheckStrings(tensorproto::fuzz::View(data, size));
  return 0;
}
