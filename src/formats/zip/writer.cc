#include "formats/zip/zip.h"

namespace tensorproto {
namespace {

constexpr uint16_t kZip64Version = 45;
constexpr uint16_t kUtf8Flag = 1 << 11;
// The first of January 1980, as NumPy writes, so that equal tensors give equal files.
constexpr uint16_t kDate = 0x21;

template <typename... Numbers>
std::string Pack(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

// The fields that a local header and a directory's entry share. The sizes are in `extra`.
std::string SharedFields(const ZipMember& member, const std::string& extra) {
  constexpr uint16_t kTime = 0;
  return Pack(kZip64Version, kUtf8Flag, member.method, kTime, kDate, member.crc, UINT32_MAX,
              UINT32_MAX, static_cast<uint16_t>(member.name.size()),
              static_cast<uint16_t>(extra.size()));
}

std::string Extra(const std::string& numbers) {
  return Pack(kZip64ExtraId, static_cast<uint16_t>(numbers.size())) + numbers;
}

}  // namespace

std::string WriteZipHeader(const ZipMember& member) {
  const std::string extra = Extra(Pack(member.size, member.stored_size));
  return Pack(kZipLocalHeader) + SharedFields(member, extra) + member.name + extra;
}

std::string WriteZipDirectory(const std::vector<ZipMember>& members, uint64_t offset) {
  constexpr uint32_t kDisk = 0;
  constexpr uint32_t kDisks = 1;
  constexpr uint64_t kRestOfEnd64 = 44;
  constexpr uint16_t kCommentSize = 0;
  const std::string no_comment_or_attributes(10, '\0');
  std::string bytes;
  for (const ZipMember& member : members) {
    const std::string extra = Extra(Pack(member.size, member.stored_size, member.offset));
    bytes += Pack(kZipDirectoryEntry, kZip64Version);
    bytes += SharedFields(member, extra);
    bytes += no_comment_or_attributes;
    bytes += Pack(UINT32_MAX);
    bytes += member.name;
    bytes += extra;
  }
  const uint64_t count = members.size();
  const uint64_t size = bytes.size();
  bytes += Pack(kZip64End, kRestOfEnd64, kZip64Version, kZip64Version, kDisk, kDisk, count, count,
                size, offset);
  bytes += Pack(kZip64Locator, kDisk, offset + size, kDisks);
  // Both counts, the size and the offset are all ones: they are in the record above.
  return bytes + Pack(kZipEnd, kDisk, UINT32_MAX, UINT32_MAX, UINT32_MAX, kCommentSize);
}

}  // namespace tensorproto
