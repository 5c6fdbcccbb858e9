#include "formats/hdf5/arrays.h"

#include <algorithm>
#include <bit>

namespace tensorproto::hdf5 {
namespace {

constexpr const char* kWhat = "an index of chunks";
constexpr uint64_t kSignatureBytes = 4;
constexpr uint64_t kMaxIndexBits = 48;

// A stretch of an array's elements.
struct Stretch {
  uint64_t first;
  uint64_t count;
};

// Which pages were written, with the first in the highest bit.
struct Bitmap {
  std::string_view bytes;
  uint64_t first = 0;

  bool Has(uint64_t page) const {
    const uint64_t bit = first + page;
    return bit / 8 < bytes.size() && (bytes[bit / 8] & 0x80 >> bit % 8) != 0;
  }
};

class Array {
 public:
  Array(File& file, std::vector<ArrayElement>* elements) : file_(file), elements_(elements) {}

  Status ReadFixed(uint64_t address) {
    const Widths widths = file_.widths();
    Cursor header;
    TP_TRY(file_.ReadChecked("FAHD", address, 8 + widths.length + widths.address, &header));
    header.Skip(2);  // Its version and client.
    const uint64_t element_size = header.Number(1);
    TP_TRY(SetSizes(element_size, header.Number(1)));
    const Stretch all{0, header.Length()};
    const uint64_t block_address = header.Address();
    if (block_address == kNoAddress) return {};
    if (Log2(all.count) > kMaxIndexBits) return Damaged(kWhat);

    const uint64_t pages = PagesOf(all.count);
    const uint64_t size = pages > 0 ? (pages + 7) / 8 : all.count * element_size_;
    Cursor block;
    TP_TRY(ReadBlock("FADB", block_address, size, &block));
    if (pages == 0) return Add(block, all);
    return ReadPages(block_address + prefix_size() + size + kChecksumBytes, all, {block.rest()});
  }

  Status ReadExtensible(uint64_t address) {
    const Widths widths = file_.widths();
    Cursor header;
    TP_TRY(file_.ReadChecked("EAHD", address, 12 + 6 * widths.length + widths.address, &header));
    header.Skip(2);
    const uint64_t element_size = header.Number(1);
    const uint64_t index_bits = header.Number(1);
    const uint64_t inline_count = header.Number(1);
    const uint64_t least_count = header.Number(1);
    const uint64_t least_blocks = header.Number(1);
    TP_TRY(SetSizes(element_size, header.Number(1)));
    header.Skip(6 * widths.length);  // Statistics.
    const uint64_t index_address = header.Address();
    if (index_address == kNoAddress) return {};
    // The data blocks come in groups. The index has those of the first groups, and for each later
    // group a super block.
    const uint64_t inline_groups = 2 * Log2(least_blocks);
    if (!std::has_single_bit(least_count) || !std::has_single_bit(least_blocks) ||
        index_bits > kMaxIndexBits || index_bits < Log2(least_count) + inline_groups) {
      return Damaged(kWhat);
    }
    const uint64_t groups = 1 + index_bits - Log2(least_count);
    offset_width_ = (index_bits + 7) / 8;

    const uint64_t addresses = 2 * (least_blocks - 1) + groups - inline_groups;
    Cursor index;
    TP_TRY(ReadBlock("EAIB", index_address,
                     inline_count * element_size_ + addresses * widths.address, &index));
    TP_TRY(Add(index.Part(inline_count * element_size_), {0, inline_count}));
    uint64_t first = inline_count;
    for (uint64_t group = 0; group < groups; ++group) {
      // The number of blocks and their size take turns at doubling.
      const uint64_t blocks = uint64_t{1} << (group / 2);
      const Stretch block{first, least_count << ((group + 1) / 2)};
      TP_TRY(UnlessMissed(group < inline_groups
                              ? ReadDataBlocks(index.Part(blocks * widths.address), block, {})
                              : ReadSuperBlock(index.Address(), blocks, block)));
      first += blocks * block.count;
    }
    return {};
  }

 private:
  Status SetSizes(uint64_t element_size, uint64_t page_bits) {
    if (element_size < file_.widths().address || page_bits > kMaxIndexBits) return Damaged(kWhat);
    element_size_ = element_size;
    page_bits_ = page_bits;
    return {};
  }

  // A block starts with its signature, version and client, and the address of its header.
  uint64_t prefix_size() const { return kSignatureBytes + 2 + file_.widths().address; }

  uint64_t page_count() const { return uint64_t{1} << page_bits_; }

  // None for a block that has its elements in itself.
  uint64_t PagesOf(uint64_t count) const {
    return count > page_count() ? (count + page_count() - 1) >> page_bits_ : 0;
  }

  Status ReadBlock(std::string_view signature, uint64_t address, uint64_t size, Cursor* block) {
    TP_TRY(file_.ReadChecked(signature, address, prefix_size() + size, block));
    block->Skip(prefix_size() - kSignatureBytes);
    return {};
  }

  Status Add(Cursor bytes, Stretch stretch) {
    for (uint64_t i = 0; i < stretch.count; ++i) {
      const Cursor element = bytes.Part(element_size_);
      if (Cursor(element).Address() == kNoAddress) continue;
      TP_TRY(file_.Spend(sizeof(ArrayElement)));
      elements_->push_back({stretch.first + i, element});
    }
    return {};
  }

  Status ReadPage(uint64_t address, Stretch stretch) {
    Cursor page;
    TP_TRY(file_.ReadChecked("", address, stretch.count * element_size_, &page));
    return Add(page, stretch);
  }

  Status ReadPages(uint64_t address, Stretch stretch, Bitmap written) {
    const uint64_t page_size = page_count() * element_size_ + kChecksumBytes;
    TP_TRY(file_.Spend(PagesOf(stretch.count)));
    for (uint64_t page = 0; page < PagesOf(stretch.count); ++page) {
      if (!written.Has(page)) continue;
      const uint64_t before = page * page_count();
      const Stretch own{stretch.first + before, std::min(page_count(), stretch.count - before)};
      TP_TRY(UnlessMissed(ReadPage(address + page * page_size, own)));
    }
    return {};
  }

  Status ReadDataBlock(uint64_t address, Stretch stretch, Bitmap written) {
    if (PagesOf(stretch.count) > 0) {
      const uint64_t first_page = Plus(address, prefix_size() + offset_width_ + kChecksumBytes);
      return ReadPages(first_page, stretch, written);
    }
    Cursor block;
    TP_TRY(ReadBlock("EADB", address, offset_width_ + stretch.count * element_size_, &block));
    block.Skip(offset_width_);
    return Add(block, stretch);
  }

  // `stretch` is that of the first.
  Status ReadDataBlocks(Cursor addresses, Stretch stretch, Bitmap written) {
    while (!addresses.rest().empty()) {
      const uint64_t address = addresses.Address();
      if (address != kNoAddress) TP_TRY(UnlessMissed(ReadDataBlock(address, stretch, written)));
      stretch.first += stretch.count;
      written.first += PagesOf(stretch.count);
    }
    return {};
  }

  Status ReadSuperBlock(uint64_t address, uint64_t blocks, Stretch first) {
    if (address == kNoAddress) return {};
    const uint64_t bitmap_size = blocks * ((PagesOf(first.count) + 7) / 8);
    const uint64_t size = offset_width_ + bitmap_size + blocks * file_.widths().address;
    Cursor block;
    TP_TRY(ReadBlock("EASB", address, size, &block));
    block.Skip(offset_width_);
    const Bitmap written{block.Bytes(bitmap_size)};
    return ReadDataBlocks(block, first, written);
  }

  File& file_;
  std::vector<ArrayElement>* elements_;
  uint64_t element_size_ = 0;
  uint64_t page_bits_ = 0;  // A page has two to this power elements.
  uint64_t offset_width_ = 0;
};

}  // namespace

Status ReadFixedArray(File& file, uint64_t address, std::vector<ArrayElement>* elements) {
  return Array(file, elements).ReadFixed(address);
}

Status ReadExtensibleArray(File& file, uint64_t address, std::vector<ArrayElement>* elements) {
  return Array(file, elements).ReadExtensible(address);
}

}  // namespace tensorproto::hdf5
