#include "formats/tfrecord/framing.h"

#include <utility>

#include "base/limits.h"
#include "formats/common/crc32c.h"
#include "tensor/encode.h"
#include "wire/numbers.h"
#include "wire/output.h"

namespace tensorproto {
namespace {

constexpr uint64_t kLengthBytes = 8;
constexpr uint64_t kCrcBytes = 4;
constexpr uint64_t kHeaderBytes = kLengthBytes + kCrcBytes;
// Few enough that the host can drop their entries before its collector has to move them.
constexpr uint64_t kMaxBatchRecords = 512;

}  // namespace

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
    if (left < kHeaderBytes) return {};
    size = ReadFixed<uint64_t>(reader, offset);
    if (Crc32c().Add(&size, kLengthBytes).masked() !=
        ReadFixed<uint32_t>(reader, offset + kLengthBytes)) {
      return FailAt(Code::kChecksumMismatch, offset,
                    "its length fails its checksum, so no later record can be found; the file is "
                    "damaged: copy or write it again");
    }
    record->payload = {offset + kHeaderBytes, size};
    record->end = record->payload.end() + kCrcBytes;
  }
  if (size <= kMaxEncodedBytes) return {};
  return FailAt(Code::kLimitExceeded, offset,
                "expected a record below the limit of 2 GiB, found one of {} MiB", {size >> 20});
}

bool HasSoundPayload(Reader& reader, Range payload) {
  return Crc32c().Add(reader, payload).masked() == ReadFixed<uint32_t>(reader, payload.end());
}

Status MeasureBatch(Reader& reader, Framing framing, Batch* batch) {
  while (batch->size < reader.size()) {
    Record record;
    Status status = ReadRecordHeader(reader, framing, batch->size, &record);
    if (!status.ok()) return batch->count == 0 ? std::move(status) : Status();
    if (record.end == 0) break;
    if (record.end > reader.size() || batch->count == kMaxBatchRecords) {
      batch->next_size = record.end - batch->size;
      break;
    }
    batch->size = record.end;
    ++batch->count;
  }
  return {};
}

bool StartsWithSoundPayload(Reader& reader) {
  if (reader.size() <= kHeaderBytes + kCrcBytes) return false;
  const auto size = ReadFixed<uint64_t>(reader, 0);
  return size <= reader.size() - kHeaderBytes - kCrcBytes &&
         HasSoundPayload(reader, {kHeaderBytes, size});
}

Status WriteRecords(std::span<const Payload> payloads, Handle* file) {
  uint64_t total = 0;
  for (const Payload& payload : payloads) {
    TP_TRY(CheckEncodedSize(payload.size));
    total += kHeaderBytes + payload.size + kCrcBytes;
  }
  Output out(ArrayType::kUint8, total);
  const auto append = [&out](auto number) {
    out.Append(reinterpret_cast<const uint8_t*>(&number), sizeof number);
  };
  for (const auto [array, size] : payloads) {
    Reader reader(array, size);
    append(size);
    append(Crc32c().Add(&size, kLengthBytes).masked());
    if (size != 0) out.Append(reader, {0, size});
    append(Crc32c().Add(reader, {0, size}).masked());
  }
  return out.Finish(file);
}

}  // namespace tensorproto
