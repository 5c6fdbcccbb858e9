// Lists the tensors in a batch of records.
#pragma once

#include <span>

#include "formats/protobuf/messages.h"
#include "formats/tfrecord/framing.h"
#include "listing/listing.h"
#include "listing/window.h"

namespace tensorproto {

// Whether the first record's length, or else its payload, has the right checksum.
bool StartsRecord(Reader& head);

// These take the payloads that the scanner has found intact.
MessageKind GuessRecords(Reader& reader, std::span<const ShortRange> records);
// A record that does not parse gives one broken row. With `may_differ`, one that is plainly of
// another kind is listed as that.
Status ListRecords(Reader& reader, std::span<const ShortRange> records, MessageKind kind,
                   bool may_differ, uint64_t first_record, Listing& listing);

}  // namespace tensorproto
