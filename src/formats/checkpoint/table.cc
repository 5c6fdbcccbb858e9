#include "formats/checkpoint/table.h"

#include "checksums/crc32c.h"
#include "core/base/limits.h"
#include "core/wire/message_view.h"
#include "core/wire/numbers.h"
#include "listing/limits.h"

namespace tensorproto {
namespace {

constexpr uint64_t kMagic = 0xdb4775248b80fb57;
constexpr uint64_t kFooterBytes = 48;
constexpr uint64_t kTrailerBytes = 5;
constexpr uint64_t kRestartBytes = 4;
// Snappy's best is a copy of 64 bytes from 3.
constexpr uint64_t kMaxSnappyRatio = 22;

Status Damaged(const char* expected) {
  return Fail(Code::kMalformed,
              "expected {} in the checkpoint's table; the file is damaged: copy it again",
              {expected});
}

Status TakeHandle(Reader& reader, Range& rest, uint64_t file_size, Range* block) {
  if (!TakeVarint(reader, rest, &block->offset) || !TakeVarint(reader, rest, &block->size) ||
      block->offset > file_size || block->size > file_size ||
      block->end() + kTrailerBytes > file_size) {
    return Damaged("a block that lies within the file");
  }
  if (block->size > kMaxEncodedBytes) {
    return Fail(Code::kLimitExceeded, "expected a table block below 2 GiB, found {} bytes",
                {block->size});
  }
  block->size += kTrailerBytes;
  return {};
}

}  // namespace

bool EndsTable(Reader& tail) {
  return tail.size() >= kFooterBytes &&
         ReadFixed<uint64_t>(tail, tail.size() - sizeof kMagic) == kMagic;
}

Status ReadFooter(Reader& footer, uint64_t file_size, Range* index) {
  Range rest{0, footer.size()};
  if (!EndsTable(footer)) {
    return Fail(Code::kTruncated,
                "expected a checkpoint's table to end with its magic number, found other bytes; "
                "the file is cut short or is something else: copy it again");
  }
  Range meta_index;
  TP_TRY(TakeHandle(footer, rest, file_size, &meta_index));
  return TakeHandle(footer, rest, file_size, index);
}

Status OpenBlock(Reader& stored, StoredBlock* block) {
  if (stored.size() < kTrailerBytes) return Damaged("a block's trailer");
  block->size = block->plain_size = stored.size() - kTrailerBytes;
  if (Crc32c().Add(stored, {0, block->size + 1}).masked() !=
      ReadFixed<uint32_t>(stored, block->size + 1)) {
    return Fail(Code::kChecksumMismatch,
                "a block of the checkpoint's table fails its checksum; the file is damaged: copy "
                "it again");
  }
  const uint8_t type = *stored.Peek(block->size, 1);
  if (type > 1) {
    return Fail(Code::kUnsupported, "expected a plain or Snappy block, found compression type {}",
                {type});
  }
  block->is_snappy = type == 1;
  Range rest{0, block->size};
  if (block->is_snappy && (!TakeVarint(stored, rest, &block->plain_size) ||
                           block->plain_size > block->size * kMaxSnappyRatio)) {
    return Damaged("a Snappy block that can give the length it claims");
  }
  return {};
}

BlockEntries::BlockEntries(Reader& block) : block_(block) {
  // The restart points and their count serve only for seeking.
  const uint64_t size = block.size();
  const uint64_t restarts =
      size < kRestartBytes ? 0 : ReadFixed<uint32_t>(block, size - kRestartBytes);
  const uint64_t tail = (restarts + 1) * kRestartBytes;
  if (tail > size) {
    status_ = Damaged("restart points that fit their block");
  } else {
    rest_ = {0, size - tail};
  }
}

bool BlockEntries::Next() {
  if (rest_.size == 0 || !status_.ok()) return false;
  uint64_t shared = 0;
  uint64_t fresh = 0;
  uint64_t size = 0;
  if (!TakeVarint(block_, rest_, &shared) || !TakeVarint(block_, rest_, &fresh) ||
      !TakeVarint(block_, rest_, &size) || shared > key_.size() || fresh > rest_.size ||
      size > rest_.size - fresh) {
    status_ = Damaged("an entry that fits its block");
    return false;
  }
  if (shared + fresh > kMaxNameBytes) {
    status_ = Fail(Code::kLimitExceeded, "a name has {} bytes; the limit is {}",
                   {shared + fresh, kMaxNameBytes});
    return false;
  }
  key_.resize(shared);
  key_ += block_.ReadString({rest_.offset, fresh});
  value_ = {rest_.offset + fresh, size};
  rest_ = {value_.end(), rest_.end() - value_.end()};
  return true;
}

Status ReadIndexBlock(Reader& block, uint64_t file_size, std::vector<BlockHandle>* handles) {
  BlockEntries entries(block);
  uint64_t key_bytes = 0;
  for (uint64_t end = 0; entries.Next();) {
    Range rest = entries.value();
    Range range;
    TP_TRY(TakeHandle(block, rest, file_size, &range));
    // Otherwise a small file could name one block a million times.
    if (range.offset < end) return Damaged("blocks that follow one another");
    end = range.end();
    key_bytes += entries.key().size();
    if (key_bytes > kMaxTextBytes || handles->size() == kMaxRows) {
      return Fail(Code::kLimitExceeded, "the table is past the limit of {} blocks or {} key bytes",
                  {kMaxRows, kMaxTextBytes});
    }
    handles->push_back({entries.key(), range});
  }
  return entries.Finish();
}

std::string HexKey(std::string_view key) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const char byte : key) {
    hex += kDigits[static_cast<uint8_t>(byte) >> 4];
    hex += kDigits[byte & 15];
  }
  return hex;
}

Status ListBlockKeys(Reader& block, Listing& listing) {
  BlockEntries entries(block);
  while (entries.Next()) {
    Row row = Row().With(Source::kRecord, entries.value());
    row.name = listing.Intern(HexKey(entries.key()));
    TP_TRY(listing.AddBare(row));
  }
  return entries.Finish();
}

}  // namespace tensorproto
