// LevelDB's sorted table, in which checkpoints keep their entries. The caller fetches each block
// that these functions name, and undoes its Snappy compression.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/wire/reader.h"
#include "listing/listing.h"

namespace tensorproto {

bool EndsTable(Reader& tail);

// `footer` holds the last 48 bytes of the file. Like every block's range here, `index` includes the
// block's trailer.
Status ReadFooter(Reader& footer, uint64_t file_size, Range* index);

struct StoredBlock {
  uint64_t size = 0;  // Without the trailer.
  bool is_snappy = false;
  uint64_t plain_size = 0;
};
// Checks the checksum in the trailer.
Status OpenBlock(Reader& stored, StoredBlock* block);

// The entries of a plain block, in order.
class BlockEntries {
 public:
  explicit BlockEntries(Reader& block);

  // Returns false at the end, or at a fault that Finish then reports.
  bool Next();
  Status Finish() { return std::move(status_); }

  const std::string& key() const { return key_; }
  Range value() const { return value_; }

 private:
  Reader& block_;
  Range rest_;
  std::string key_;
  Range value_;
  Status status_;
};

struct BlockHandle {
  std::string last_key;  // No key in the block is greater, and none in the next is this small.
  Range range;
};
Status ReadIndexBlock(Reader& block, uint64_t file_size, std::vector<BlockHandle>* handles);

// Keys cross to JavaScript in hexadecimal, which keeps their order.
std::string HexKey(std::string_view key);
// Adds a row for each value, under its key in hexadecimal.
Status ListBlockKeys(Reader& block, Listing& listing);

}  // namespace tensorproto
