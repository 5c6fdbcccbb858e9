// Files that are one message after another: TFRecord, and length-delimited streams.
#pragma once

#include <span>

#include "files/listing.h"
#include "files/message_kind.h"

namespace tensorproto {

enum class Framing : uint8_t { kTfRecord, kDelimited };

// The whole records at the start of some bytes.
struct Batch {
  uint64_t size = 0;
  uint64_t count = 0;
  // The size of the record after them, with its framing; 0 if its header is not all there.
  uint64_t next_size = 0;
};

// Fails only if the very first header is bad, so that the records before a fault are not lost.
Status MeasureBatch(Reader& reader, Framing framing, Batch* batch);

// These take bytes that end with a whole record.
MessageKind GuessRecords(Reader& reader);
// A record that fails its checksum or does not parse gives one broken row. With `may_differ`, one
// that is plainly of another kind is listed as that.
Status ListRecords(Reader& reader, Framing framing, MessageKind kind, bool may_differ,
                   uint64_t first_record, Listing& listing);

// Whether the bytes start with a record whose payload, at least, has the right checksum.
bool StartsWithSoundPayload(Reader& reader);

struct Payload {
  Handle array;
  uint64_t size;
};
Status WriteRecords(std::span<const Payload> payloads, Handle* file);

}  // namespace tensorproto
