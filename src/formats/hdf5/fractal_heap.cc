// The heap's blocks form a table. Its first two rows have blocks of the starting size, and each
// further row doubles that. A block past the largest direct size is a table of the same kind.
#include "formats/hdf5/fractal_heap.h"

#include <algorithm>
#include <bit>

#include "formats/hdf5/btrees.h"

namespace tensorproto::hdf5 {
namespace {

constexpr const char* kWhat = "a heap of links or attributes";
constexpr uint64_t kMaxBlockSize = uint64_t{1} << 32;

enum class IdKind : uint8_t { kManaged, kHuge, kTiny };

}  // namespace

Status FractalHeap::Open(uint64_t address) {
  const Widths widths = file_.widths();
  Cursor header;
  TP_TRY(file_.ReadChecked("FRHP", address, 22 + 12 * widths.length + 3 * widths.address, &header));
  header.Skip(1);  // Its version.
  id_size_ = header.Number(2);
  const bool is_filtered = header.Number(2) != 0;
  has_block_checksums_ = (header.Number(1) & 2) != 0;
  const uint64_t max_managed_size = header.Number(4);
  header.Length();  // The number for the next huge object.
  huge_tree_ = header.Address();
  header.Skip(9 * widths.length + widths.address);  // Free space and statistics.
  columns_ = header.Number(2);
  first_block_size_ = header.Length();
  max_direct_size_ = header.Length();
  offset_width_ = (header.Number(2) + 7) / 8;
  header.Skip(2);  // The rows that the root starts with.
  root_ = header.Address();
  root_rows_ = header.Number(2);
  length_width_ = std::min((Log2(max_direct_size_) + 7) / 8, WidthFor(max_managed_size));
  const bool is_table = std::has_single_bit(columns_) && std::has_single_bit(first_block_size_) &&
                        first_block_size_ <= max_direct_size_ && max_direct_size_ <= kMaxBlockSize;
  return is_table && !is_filtered && offset_width_ <= 8 ? Status() : Damaged(kWhat);
}

Status FractalHeap::Read(Cursor id, Cursor* object) {
  id = id.Part(id_size_);
  const uint64_t first = id.Number(1);
  TP_TRY(id.Check(kWhat));
  switch (static_cast<IdKind>(first >> 4)) {
    case IdKind::kManaged: {
      const uint64_t offset = id.Number(offset_width_);
      const uint64_t size = id.Number(length_width_);
      TP_TRY(file_.Spend(size));
      return ReadManaged(offset, size, object);
    }
    case IdKind::kHuge:
      return ReadHuge(id, object);
    case IdKind::kTiny:
      *object = id.Part((first & 0x0f) + 1);
      return id.Check(kWhat);
  }
  return Damaged(kWhat);
}

Status FractalHeap::ReadManaged(uint64_t offset, uint64_t size, Cursor* object) {
  const uint64_t first_row_size = columns_ * first_block_size_;
  uint64_t address = root_;
  uint64_t block_size = first_block_size_;
  for (uint64_t rows = root_rows_; rows > 0;) {
    Cursor entries;
    TP_TRY(ReadIndirectBlock(address, rows, &entries));
    const uint64_t row = offset < first_row_size ? 0 : Log2(offset / first_row_size) + 1;
    if (row >= rows) return Damaged(kWhat);
    block_size = row == 0 ? first_block_size_ : first_block_size_ << (row - 1);
    if (row > 0) offset -= columns_ * block_size;
    entries.Skip((row * columns_ + offset / block_size) * file_.widths().address);
    address = entries.Address();
    TP_TRY(entries.Check(kWhat));
    offset %= block_size;
    rows = block_size <= max_direct_size_ ? 0 : Log2(block_size / first_row_size) + 1;
  }
  Cursor block;
  TP_TRY(ReadDirectBlock(address, block_size, &block));
  block.Skip(offset);
  *object = block.Part(size);
  return block.Check(kWhat);
}

Status FractalHeap::ReadIndirectBlock(uint64_t address, uint64_t rows, Cursor* entries) {
  if (!blocks_.contains(address)) {
    const uint64_t size = rows * columns_ * file_.widths().address;
    TP_TRY(file_.ReadChecked("FHIB", address, prefix_size() + size, entries));
    entries->Skip(entries->rest().size() - size);
    blocks_[address] = *entries;
  }
  *entries = blocks_[address];
  return {};
}

Status FractalHeap::ReadDirectBlock(uint64_t address, uint64_t size, Cursor* block) {
  if (!blocks_.contains(address)) {
    TP_TRY(file_.Read(address, size, block));
    if (!block->rest().starts_with("FHDB") || size < prefix_size() + kChecksumBytes)
      return Damaged(kWhat);
    if (has_block_checksums_) {
      // The checksum is of the whole block, with zeros in its own place.
      std::string cleared(block->rest());
      cleared.replace(prefix_size(), kChecksumBytes, kChecksumBytes, '\0');
      Cursor stated = *block;
      stated.Skip(prefix_size());
      TP_TRY(file_.Verify(cleared, stated.Number(kChecksumBytes)));
    }
    blocks_[address] = *block;
  }
  *block = blocks_[address];
  return {};
}

Status FractalHeap::ReadHuge(Cursor id, Cursor* object) {
  const Widths widths = file_.widths();
  if (id.rest().size() >= widths.address + widths.length) {
    const uint64_t address = id.Address();
    return file_.Read(address, id.Length(), object);
  }
  if (huge_objects_.empty()) {
    std::vector<Cursor> records;
    TP_TRY(ReadBTree(file_, huge_tree_, &records));
    for (Cursor& record : records) {
      const Range place{record.Address(), record.Length()};
      huge_objects_[record.Length()] = place;
    }
  }
  const auto found = huge_objects_.find(id.Number(std::min<size_t>(id.rest().size(), 8)));
  if (found == huge_objects_.end()) return Damaged(kWhat);
  return file_.Read(found->second.offset, found->second.size, object);
}

}  // namespace tensorproto::hdf5
