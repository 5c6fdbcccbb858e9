#include "formats/tfrecord/scan.h"

#include <algorithm>
#include <array>

#include "checksums/crc32c.h"
#include "core/wire/numbers.h"
#include "formats/tfrecord/framing.h"

namespace tensorproto {
namespace {

constexpr uint32_t kFramingBytes = kRecordHeaderBytes + kRecordCrcBytes;
constexpr uint32_t kWindowBytes = 1 << 17;
// A larger record is long enough for the checksum's vector loop by itself.
constexpr uint32_t kMaxSmallRecord = 1 << 15;

// Rewrites some bytes and the checksum after them so that, if they agree, they leave a state of
// zero as it is. Inverting the first four bytes stands in for the usual first state.
[[gnu::always_inline]] inline void MakeNeutral(uint8_t* bytes, uint32_t size) {
  Store(Crc32c::Canceller(Load<uint32_t>(bytes + size)), bytes + size);
  Store(~Load<uint32_t>(bytes), bytes);
}

// Small records are too short for the checksum's vector loop, which is several times faster than
// its tables. But neutral pieces stay neutral when joined, so one pass checks a whole window of
// records, as surely as a pass over each. This takes them all, or none if any is damaged.
[[gnu::noinline]] bool TakeWindow(Reader& reader, Scan* scan) {
  alignas(16) std::array<uint8_t, kWindowBytes + 2 * Crc32c::kMargin> buffer;
  uint8_t* window = buffer.data() + Crc32c::kMargin;
  const auto start = static_cast<uint32_t>(scan->size);
  const auto size = static_cast<uint32_t>(std::min<uint64_t>(kWindowBytes, reader.size() - start));
  host::Read(reader.array(), {start, size}, window);
  const size_t before = scan->payloads.size();
  uint32_t at = 0;
  while (size - at >= kFramingBytes) {
    const auto length = Load<uint64_t>(window + at);
    if (length > size - at - kFramingBytes) break;
    const ShortRange payload{start + at + kRecordHeaderBytes, static_cast<uint32_t>(length)};
    MakeNeutral(window + at, kRecordLengthBytes);
    MakeNeutral(window + at + kRecordHeaderBytes, payload.size);
    scan->payloads.push_back(payload);
    at += kFramingBytes + payload.size;
  }
  const bool is_sound = Crc32c::CancelOut(window, at);
  if (is_sound) {
    scan->size += at;
  } else {
    scan->payloads.resize(before);
  }
  return is_sound && at != 0;
}

void WriteHeader(uint64_t length, uint8_t* to) {
  Store(length, to);
  Store(Crc32c().Add(to, kRecordLengthBytes).masked(), to + kRecordLengthBytes);
}

void SealLarge(Handle file, Range payload) {
  std::array<uint8_t, kRecordHeaderBytes> bytes;
  WriteHeader(payload.size, bytes.data());
  host::Write(bytes.data(), file, {payload.offset - kRecordHeaderBytes, kRecordHeaderBytes});
  Reader reader(file, payload.end());
  Store(Crc32c().Add(reader, payload).masked(), bytes.data());
  host::Write(bytes.data(), file, {payload.end(), kRecordCrcBytes});
}

}  // namespace

Status ScanRecords(Reader& reader, Framing framing, Scan* scan) {
  // Once a window has failed, its records are checked one by one to find the damaged one. So is the
  // first, or a file of damaged records would cost a window for each.
  const bool has_checksums = framing == Framing::kTfRecord;
  bool by_windows = has_checksums;
  while (scan->size < reader.size()) {
    Record record;
    Status status = ReadRecordHeader(reader, framing, scan->size, &record);
    if (!status.ok()) return scan->size == 0 ? std::move(status) : Status();
    if (record.end == 0) break;
    const bool is_whole = record.end <= reader.size();
    if (is_whole && by_windows && scan->size != 0 && record.payload.size <= kMaxSmallRecord) {
      by_windows = TakeWindow(reader, scan);
      continue;
    }
    if (!is_whole || (has_checksums && !HasSoundPayload(reader, record.payload))) {
      scan->next_size = record.end - scan->size;
      return is_whole && scan->size == 0 ? DamagedPayload(0) : Status();
    }
    scan->payloads.push_back(
        {static_cast<uint32_t>(record.payload.offset), static_cast<uint32_t>(record.payload.size)});
    scan->size = record.end;
  }
  return {};
}

uint64_t FindRecordHeader(Reader& reader) {
  uint64_t at = 0;
  for (; at + kRecordHeaderBytes <= reader.size(); ++at) {
    const uint8_t* header = reader.Peek(at, kRecordHeaderBytes);
    if (Load<uint64_t>(header) <= INT32_MAX && Crc32c().Add(header, kRecordLengthBytes).masked() ==
                                                   Load<uint32_t>(header + kRecordLengthBytes)) {
      break;
    }
  }
  return at;
}

bool HasRecords(Reader& head) {
  if (head.size() < kFramingBytes) return false;
  if (FindRecordHeader(head) + kRecordHeaderBytes <= head.size()) return true;
  // A lone record whose length is damaged still ends with the checksum of its payload.
  const Range rest{kRecordHeaderBytes, head.size() - kFramingBytes};
  return StartsWithSoundPayload(head) || HasSoundPayload(head, rest);
}

void SealRecords(Handle file, std::span<const uint32_t> sizes) {
  std::array<uint8_t, kWindowBytes> window;
  for (uint64_t offset = 0; !sizes.empty();) {
    if (sizes[0] > Reader::kWindow) {
      SealLarge(file, {offset + kRecordHeaderBytes, sizes[0]});
      offset += uint64_t{kFramingBytes} + sizes[0];
      sizes = sizes.subspan(1);
      continue;
    }
    size_t count = 0;
    Range run{offset, 0};
    while (count < sizes.size() && sizes[count] <= Reader::kWindow &&
           run.size + kFramingBytes + sizes[count] <= kWindowBytes) {
      run.size += kFramingBytes + sizes[count++];
    }
    host::Read(file, run, window.data());
    uint8_t* at = window.data();
    for (const uint32_t size : sizes.first(count)) {
      WriteHeader(size, at);
      at += kRecordHeaderBytes;
      Store(Crc32c().Add(at, size).masked(), at + size);
      at += size + kRecordCrcBytes;
    }
    host::Write(window.data(), file, run);
    offset = run.end();
    sizes = sizes.subspan(count);
  }
}

}  // namespace tensorproto
