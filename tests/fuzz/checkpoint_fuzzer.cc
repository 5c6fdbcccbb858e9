// Reads the input as each part of a checkpoint. The parsers are called directly, so no checksum
// stands in front of them.
#include <cmath>
#include <string>
#include <vector>

#include "checksums/crc32c.h"
#include "formats/checkpoint/checkpoint.h"
#include "formats/checkpoint/names.h"
#include "formats/checkpoint/table.h"
#include "formats/checkpoint/v1.h"
#include "formats/checkpoint/v2.h"
#include "listed.h"
#include "native_host.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::fuzz {
namespace {

constexpr uint64_t kFileSize = 1 << 20;

void ReadFraming(std::string_view bytes) {
  Reader footer = ReaderOf(std::string(bytes.substr(0, 40)) + "\x57\xfb\x80\x8b\x24\x75\x47\xdb");
  if (Range index; ReadFooter(footer, kFileSize, &index).ok()) FUZZ_CHECK(index.end() <= kFileSize);

  const uint32_t crc = Crc32c().Add(bytes.data(), bytes.size()).masked();
  Reader stored = ReaderOf(std::string(bytes).append(reinterpret_cast<const char*>(&crc), 4));
  if (StoredBlock block; OpenBlock(stored, &block).ok()) FUZZ_CHECK(block.size + 1 == bytes.size());
}

// As a V1 checkpoint's values: the header lists the variables, and each of the rest is a slice.
void ReadValues(Reader& block) {
  Listing listing;
  for (BlockEntries entries(block); entries.Next();) {
    const MessageView value(block, entries.value());
    FUZZ_CHECK(value.range().end() <= block.size());
    if (CheckpointHeader header; entries.key().empty()) {
      if (ReadCheckpointHeader(value, &header).ok()) (void)ListSavedSlices(value, {}, listing);
      continue;
    }
    for (size_t i = 0; i < listing.rows().size() && i < 32; ++i) {
      const Row& row = listing.rows()[i];
      if (std::isnan(row.shape) || static_cast<Source>(row.source) == Source::kSlice) continue;
      const auto dtype = static_cast<int32_t>(row.dtype);
      const Shape shape = ShapeOf(listing, row);
      if (Handle proto; SavedSliceToProto(value, dtype, shape, &proto).ok()) {
        CheckProto(proto, dtype, shape);
      }
    }
  }
}

void ReadBlock(std::string_view bytes) {
  Reader block = ReaderOf(bytes);
  std::vector<BlockHandle> handles;
  (void)ReadIndexBlock(block, kFileSize, &handles);
  for (const BlockHandle& handle : handles) FUZZ_CHECK(handle.range.end() <= kFileSize);
  Listing keys;
  (void)ListBlockKeys(block, keys);
  for (const Row& row : keys.rows()) FUZZ_CHECK(RangeOf(row).end() <= bytes.size());
  for (const bool of_slices : {false, true}) {
    Listing listing;
    (void)ListBundleBlock(block, of_slices, listing);
  }
  ObjectGraph objects;
  (void)ReadObjectGraph(MessageView(block), &objects);
  for (const auto& [key, name] : objects.aliases) FUZZ_CHECK(!key.empty() && !name.empty());
  ReadValues(block);
}

// The first byte is the number of elements. The checksum is compared only after the parse.
void ReadElements(std::string_view bytes) {
  if (bytes.empty()) return;
  const Shape shape = {static_cast<uint8_t>(bytes[0])};
  Reader stored = ReaderOf(bytes.substr(1));
  for (const int32_t dtype : {tensorflow::DT_STRING, tensorflow::DT_VARIANT}) {
    Handle proto = kNoHandle;
    (void)BundleToProto(stored, *FindDType(dtype), shape, 0, &proto);
    if (proto != kNoHandle) CheckProto(proto, dtype, shape);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace fuzz = tensorproto::fuzz;
  fuzz::Reset();
  fuzz::ReadFraming(fuzz::View(data, size));
  fuzz::ReadBlock(fuzz::View(data, size));
  fuzz::ReadElements(fuzz::View(data, size));
  return 0;
}
