// ZIP archives, ZIP64 included, which hold .npz and .keras files. The caller fetches each part that
// these functions name, and inflates it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/wire/reader.h"

namespace tensorproto {

// @typescript
inline constexpr uint32_t kZipLocalHeaderBytes = 30;
// Where a local header has the checksum.
// @typescript
inline constexpr uint32_t kZipLocalCrcOffset = 14;
// The records that end an archive, with the longest comment.
// @typescript
inline constexpr uint32_t kZipTailBytes = 65633;

enum ZipSignature : uint32_t {
  kZipLocalHeader = 0x04034b50,
  kZipDirectoryEntry = 0x02014b50,
  kZipEnd = 0x06054b50,
  kZip64End = 0x06064b50,
  kZip64Locator = 0x07064b50,
};
inline constexpr uint16_t kZip64ExtraId = 1;

struct ZipMember {
  std::string name;
  uint16_t method = 0;  // 0 is stored and 8 is deflated.
  bool is_encrypted = false;
  bool has_descriptor = false;  // Its checksum and sizes follow its bytes.
  uint32_t crc = 0;
  uint64_t crc_offset = 0;  // Where in the file the directory states it.
  uint64_t size = 0;
  uint64_t stored_size = 0;
  uint64_t offset = 0;  // Of its local header.
  uint64_t limit = 0;   // Where the next member, or the directory, starts.
};

// `tail` holds the last bytes of the file.
Status FindZipDirectory(Reader& tail, uint64_t file_size, Range* directory);

// Gives the members in the order of their places, which do not overlap.
Status ReadZipDirectory(Reader& directory, uint64_t offset, std::vector<ZipMember>* members);

// `header` holds the start of a member that has `room` bytes. Gives the size of its local header.
Status MeasureZipHeader(Reader& header, uint64_t room, uint64_t stored_size, uint64_t* size);

// These always write the ZIP64 form.
std::string WriteZipHeader(const ZipMember& member);
std::string WriteZipDirectory(const std::vector<ZipMember>& members, uint64_t offset);

}  // namespace tensorproto
