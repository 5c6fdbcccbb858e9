// Reads the input as a TFRecord file and as a length-delimited stream. As few inputs get past the
// checksums, the stream's messages are also written as records and read back.
#include <vector>

#include "checksums/crc32c.h"
#include "formats/tfrecord/list.h"
#include "formats/tfrecord/scan.h"
#include "listed.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

// Returns the number of sound records at the front.
uint64_t Read(std::string_view bytes, Framing framing) {
  Reader reader = ReaderOf(bytes);
  (void)StartsRecord(reader);
  (void)HasRecords(reader);
  Scan scan;
  if (!ScanRecords(reader, framing, &scan).ok()) return 0;
  FUZZ_CHECK(scan.size <= bytes.size());
  const bool is_stream = framing == Framing::kDelimited;
  const MessageKind kind = is_stream ? MessageKind::kTensor : GuessRecords(reader, scan.payloads);
  Listing listing;
  FUZZ_CHECK(ListRecords(reader, scan.payloads, kind, !is_stream, 0, listing).ok());
  ReadRows(bytes, listing);
  return scan.payloads.size();
}

// The vector kernel against the tables alone.
void CheckCrc(std::string_view bytes) {
  Reader reader = ReaderOf(bytes);
  FUZZ_CHECK(Crc32c().Add(reader, {0, bytes.size()}).masked() ==
             Crc32c().Add(bytes.data(), bytes.size()).masked());
}

void WriteAndRead(std::string_view bytes) {
  constexpr size_t kMaxRecords = 256;
  Reader reader = ReaderOf(bytes);
  std::vector<uint32_t> sizes;
  std::string laid_out;
  for (Range last; last.end() < bytes.size() && sizes.size() < kMaxRecords;) {
    if (!ReadDelimited(reader, {last.end(), bytes.size() - last.end()}, &last).ok()) break;
    sizes.push_back(last.size);
    laid_out.append(kRecordHeaderBytes, '\0').append(bytes.substr(last.offset, last.size));
    laid_out.append(kRecordCrcBytes, '\0');
  }
  const Handle file = Hold(laid_out);
  SealRecords(file, sizes);
  FUZZ_CHECK(Read(BytesOf(file), Framing::kTfRecord) == sizes.size());
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace fuzz = tensorproto::fuzz;
  fuzz::Reset();
  const std::string_view bytes = fuzz::View(data, size);
  fuzz::Read(bytes, tensorproto::Framing::kTfRecord);
  fuzz::Read(bytes, tensorproto::Framing::kDelimited);
  fuzz::WriteAndRead(bytes);
  fuzz::CheckCrc(bytes);
  return 0;
}
