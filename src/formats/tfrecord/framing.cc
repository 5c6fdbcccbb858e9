#include "formats/tfrecord/framing.h"

#include "checksums/crc32c.h"
#include "core/base/limits.h"
#include "core/wire/fields.h"
#include "core/wire/numbers.h"

namespace tensorproto {

Status ReadRecordHeader(Reader& reader, Framing framing, uint64_t offset, Record* record) {
  const uint64_t left = reader.size() - offset;
  uint64_t size = 0;
  *record = {};
  if (framing == Framing::kDelimited) {
    Status status = ReadDelimited(reader, {offset, left}, &record->payload);
    if (!status.ok() && status.error().code != Code::kTruncated) return status;
    if (record->payload.offset == 0) return {};
    size = record->payload.size;
    record->end = record->payload.end();
  } else {
    if (left < kRecordHeaderBytes) return {};
    size = ReadFixed<uint64_t>(reader, offset);
    if (Crc32c().Add(&size, kRecordLengthBytes).masked() !=
        ReadFixed<uint32_t>(reader, offset + kRecordLengthBytes)) {
      return FailAt(Code::kChecksumMismatch, offset,
                    "its length fails its checksum; the file is damaged: copy or write it again");
    }
    record->payload = {offset + kRecordHeaderBytes, size};
    record->end = record->payload.end() + kRecordCrcBytes;
  }
  if (size <= kMaxEncodedBytes) return {};
  return FailAt(Code::kLimitExceeded, offset,
                "expected a record below the limit of 2 GiB, found one of {} MiB", {size >> 20});
}

bool HasSoundPayload(Reader& reader, Range payload) {
  return Crc32c().Add(reader, payload).masked() == ReadFixed<uint32_t>(reader, payload.end());
}

Status DamagedPayload(uint64_t offset) {
  return FailAt(Code::kChecksumMismatch, offset,
                "its data fails its checksum; the file is damaged: copy or write it again");
}

bool StartsWithSoundPayload(Reader& reader) {
  if (reader.size() <= kRecordHeaderBytes + kRecordCrcBytes) return false;
  const auto size = ReadFixed<uint64_t>(reader, 0);
  return size <= reader.size() - kRecordHeaderBytes - kRecordCrcBytes &&
         HasSoundPayload(reader, {kRecordHeaderBytes, size});
}

}  // namespace tensorproto
