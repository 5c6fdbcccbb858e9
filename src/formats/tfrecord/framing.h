// Files that are one message after another: TFRecord, and length-delimited streams.
#pragma once

#include "core/base/status.h"
#include "core/wire/reader.h"

namespace tensorproto {

enum class Framing : uint8_t { kTfRecord, kDelimited };

// A TFRecord is a length, its checksum, a payload and its checksum.
inline constexpr uint32_t kRecordLengthBytes = 8;
inline constexpr uint32_t kRecordCrcBytes = 4;
inline constexpr uint32_t kRecordHeaderBytes = kRecordLengthBytes + kRecordCrcBytes;

struct Record {
  Range payload;
  uint64_t end = 0;  // 0 if the header is not all there.
};

// Reads the header of the record at `offset`, whose payload may go on past the bytes.
Status ReadRecordHeader(Reader& reader, Framing framing, uint64_t offset, Record* record);

bool HasSoundPayload(Reader& reader, Range payload);
// The failure for a record at `offset` that has none.
Status DamagedPayload(uint64_t offset);

// Whether the bytes start with a record whose payload, at least, has the right checksum.
bool StartsWithSoundPayload(Reader& reader);

}  // namespace tensorproto
