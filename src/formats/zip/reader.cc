#include <algorithm>

#include "core/base/limits.h"
#include "core/wire/numbers.h"
#include "formats/zip/zip.h"
#include "listing/limits.h"

namespace tensorproto {
namespace {

constexpr uint64_t kEndBytes = 22;
constexpr uint64_t kLocatorBytes = 20;
constexpr uint64_t kEnd64Bytes = 56;
constexpr uint64_t kEntryBytes = 46;

Status Damaged(const char* what) {
  return Fail(Code::kMalformed, "the ZIP archive is damaged: {}", {what});
}

// A number that is all ones stands for the next one in the ZIP64 extra field.
Status ReadExtra(Reader& directory, Range extra, ZipMember& member) {
  for (uint64_t at = extra.offset, end = 0; at + 4 <= extra.end(); at = end) {
    end = at + 4 + ReadFixed<uint16_t>(directory, at + 2);
    if (ReadFixed<uint16_t>(directory, at) != kZip64ExtraId) continue;
    at += 4;
    for (uint64_t* number : {&member.size, &member.stored_size, &member.offset}) {
      if (*number != UINT32_MAX) continue;
      if (at + 8 > std::min(end, extra.end())) return Damaged("a ZIP64 field is too short");
      *number = ReadFixed<uint64_t>(directory, at);
      if (*number > kMaxSafeInteger) return Damaged("a member is impossibly large");
      at += 8;
    }
  }
  return {};
}

// Moves `at` past the entry.
Status ReadEntry(Reader& directory, uint64_t& at, ZipMember& member) {
  if (at + kEntryBytes > directory.size() ||
      ReadFixed<uint32_t>(directory, at) != kZipDirectoryEntry) {
    return Damaged("its directory holds something other than entries");
  }
  member.is_encrypted = (ReadFixed<uint16_t>(directory, at + 8) & 1) != 0;
  member.has_descriptor = (ReadFixed<uint16_t>(directory, at + 8) & 8) != 0;
  member.method = ReadFixed<uint16_t>(directory, at + 10);
  member.crc_offset = at + 16;
  member.crc = ReadFixed<uint32_t>(directory, member.crc_offset);
  member.stored_size = ReadFixed<uint32_t>(directory, at + 20);
  member.size = ReadFixed<uint32_t>(directory, at + 24);
  member.offset = ReadFixed<uint32_t>(directory, at + 42);
  const Range name{at + kEntryBytes, ReadFixed<uint16_t>(directory, at + 28)};
  const Range extra{name.end(), ReadFixed<uint16_t>(directory, at + 30)};
  const uint16_t comment_size = ReadFixed<uint16_t>(directory, at + 32);
  at = extra.end() + comment_size;
  if (at > directory.size()) return Damaged("an entry runs past the end of its directory");
  member.name = directory.ReadString(name);
  return ReadExtra(directory, extra, member);
}

// Returns the size of the tail if there is no such record.
uint64_t FindEnd(Reader& tail) {
  const std::string bytes = tail.ReadString({0, tail.size()});
  if (bytes.size() < kEndBytes) return tail.size();
  return std::min<uint64_t>(bytes.rfind("PK\5\6", bytes.size() - kEndBytes), tail.size());
}

}  // namespace

Status FindZipDirectory(Reader& tail, uint64_t file_size, Range* directory) {
  const uint64_t base = file_size - tail.size();
  uint64_t end = FindEnd(tail);
  if (end == tail.size()) {
    return Fail(Code::kTruncated,
                "the ZIP archive is cut short: it has no directory at its end; copy it again");
  }
  *directory = {ReadFixed<uint32_t>(tail, end + 16), ReadFixed<uint32_t>(tail, end + 12)};
  if (end >= kLocatorBytes && ReadFixed<uint32_t>(tail, end - kLocatorBytes) == kZip64Locator) {
    const uint64_t end64 = ReadFixed<uint64_t>(tail, end - kLocatorBytes + 8) - base;
    if (end64 > end || end64 + kEnd64Bytes > end || ReadFixed<uint32_t>(tail, end64) != kZip64End)
      return Damaged("its ZIP64 record is not in its place");
    end = end64;
    *directory = {ReadFixed<uint64_t>(tail, end + 48), ReadFixed<uint64_t>(tail, end + 40)};
  }
  if (directory->size > base + end || directory->offset != base + end - directory->size)
    return Damaged("its directory is not in its place");
  if (directory->size <= kMaxTextBytes) return {};
  return Fail(Code::kLimitExceeded, "the ZIP archive's directory has {} bytes; the limit is {}",
              {directory->size, kMaxTextBytes});
}

Status ReadZipDirectory(Reader& directory, uint64_t offset, std::vector<ZipMember>* members) {
  for (uint64_t at = 0; at < directory.size();) {
    if (members->size() == kMaxRows)
      return Fail(Code::kLimitExceeded, "the ZIP archive has more than {} members", {kMaxRows});
    TP_TRY(ReadEntry(directory, at, members->emplace_back()));
  }
  std::ranges::sort(*members, {}, &ZipMember::offset);
  for (size_t i = 0; i < members->size(); ++i) {
    ZipMember& member = (*members)[i];
    member.crc_offset += offset;
    member.limit = i + 1 < members->size() ? (*members)[i + 1].offset : offset;
    if (member.offset + kZipLocalHeaderBytes + member.stored_size > member.limit)
      return Damaged("its members overlap");
    if (member.method == 0 && !member.is_encrypted && member.size != member.stored_size)
      return Damaged("a stored member has two sizes");
  }
  return {};
}

Status MeasureZipHeader(Reader& header, uint64_t room, uint64_t stored_size, uint64_t* size) {
  if (header.size() < kZipLocalHeaderBytes || ReadFixed<uint32_t>(header, 0) != kZipLocalHeader)
    return Damaged("a member is not in its place");
  *size = kZipLocalHeaderBytes + ReadFixed<uint16_t>(header, 26) + ReadFixed<uint16_t>(header, 28);
  return *size + stored_size <= room ? Status() : Damaged("its members overlap");
}

}  // namespace tensorproto
