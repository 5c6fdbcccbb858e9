// Finds the intact records in a piece of a TFRecord file, and adds the checksums to new ones.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/wire/reader.h"
#include "formats/tfrecord/framing.h"
#include "listing/window.h"

namespace tensorproto {

struct Scan {
  std::vector<ShortRange> payloads;
  uint64_t size = 0;
  // The size of the next record, with its framing, if its header is all there and intact.
  std::optional<uint64_t> next_size;
};

// Takes the intact records off the front of some bytes. It fails if the first is damaged, and
// otherwise stops before a damaged one, so that the records before a fault are not lost.
Status ScanRecords(Reader& reader, Framing framing, Scan* scan);

// The first offset at which there is an intact header, or too little is left for one.
uint64_t FindRecordHeader(Reader& reader);

// Whether the start of a file has a sign of records, though the first of them may be damaged.
bool HasRecords(Reader& head);

// `file` holds payloads of these sizes, with room around each. This writes their framing there.
void SealRecords(Handle file, std::span<const uint32_t> sizes);

}  // namespace tensorproto
