#include "formats/hdf5/btrees.h"

namespace tensorproto::hdf5 {
namespace {

constexpr uint64_t kMaxDepth = 32;
// A node's signature, version and type.
constexpr uint64_t kNodePrefixBytes = 6;

// Each level is below the one before, so there can be no cycle.
Status ReadOldNode(File& file, uint64_t address, uint64_t key_size, uint64_t level_above,
                   std::vector<Leaf>* leaves) {
  const uint64_t prefix_size = 8 + 2 * file.widths().address;
  Cursor node;
  TP_TRY(file.ReadSigned("TREE", address, prefix_size, &node));
  node.Skip(1);  // Its type.
  const uint64_t level = node.Number(1);
  const uint64_t count = node.Number(2);
  if (level >= level_above) return Damaged("a B-tree");
  TP_TRY(file.Read(address + prefix_size, count * (key_size + file.widths().address), &node));
  TP_TRY(file.Spend(count * sizeof(Leaf)));
  for (uint64_t i = 0; i < count; ++i) {
    const Leaf leaf{node.Part(key_size), node.Address()};
    if (level == 0) {
      leaves->push_back(leaf);
    } else {
      TP_TRY(UnlessMissed(ReadOldNode(file, leaf.address, key_size, level, leaves)));
    }
  }
  return {};
}

class BTree {
 public:
  BTree(File& file, std::vector<Cursor>* records) : file_(file), records_(records) {}

  Status Read(uint64_t address) {
    const Widths widths = file_.widths();
    Cursor header;
    TP_TRY(file_.ReadChecked("BTHD", address, 18 + widths.address + widths.length, &header));
    header.Skip(2);  // Its version and type.
    const uint64_t node_size = header.Number(4);
    record_size_ = header.Number(2);
    const uint64_t depth = header.Number(2);
    header.Skip(2);  // When to split and merge nodes.
    const uint64_t root = header.Address();
    if (depth > kMaxDepth || record_size_ == 0 || node_size < kNodePrefixBytes + kChecksumBytes)
      return Damaged("a B-tree");
    MeasurePointers(node_size - kNodePrefixBytes - kChecksumBytes, depth);
    return root == kNoAddress ? Status() : ReadNode(root, header.Number(2), depth);
  }

 private:
  // A pointer has its child's count of records and, above the lowest level, the count of all below
  // it. Each takes just the bytes that a full node would need.
  void MeasurePointers(uint64_t room, uint64_t depth) {
    uint64_t most_below = room / record_size_;
    count_width_ = WidthFor(most_below);
    pointer_sizes_.push_back(0);
    for (uint64_t level = 1; level <= depth; ++level) {
      const uint64_t pointer_size =
          file_.widths().address + count_width_ + (level > 1 ? WidthFor(most_below) : 0);
      pointer_sizes_.push_back(pointer_size);
      const uint64_t most = (room - pointer_size) / (record_size_ + pointer_size);
      most_below = Plus(Times(most + 1, most_below), most);
    }
  }

  Status ReadNode(uint64_t address, uint64_t count, uint64_t level) {
    const uint64_t pointer_size = pointer_sizes_[level];
    const uint64_t size = kNodePrefixBytes + count * record_size_ + (count + 1) * pointer_size;
    Cursor node;
    TP_TRY(file_.ReadChecked(level == 0 ? "BTLF" : "BTIN", address, size, &node));
    node.Skip(2);
    TP_TRY(file_.Spend(count * sizeof(Cursor)));
    for (uint64_t i = 0; i < count; ++i) records_->push_back(node.Part(record_size_));
    for (uint64_t i = 0; level > 0 && i <= count; ++i) {
      Cursor pointer = node.Part(pointer_size);
      const uint64_t child = pointer.Address();
      TP_TRY(UnlessMissed(ReadNode(child, pointer.Number(count_width_), level - 1)));
    }
    return {};
  }

  File& file_;
  std::vector<Cursor>* records_;
  uint64_t record_size_ = 0;
  size_t count_width_ = 0;
  std::vector<uint64_t> pointer_sizes_;  // By level.
};

}  // namespace

Status ReadOldBTree(File& file, uint64_t address, uint64_t key_size, std::vector<Leaf>* leaves) {
  return ReadOldNode(file, address, key_size, kMaxDepth, leaves);
}

Status ReadBTree(File& file, uint64_t address, std::vector<Cursor>* records) {
  return BTree(file, records).Read(address);
}

}  // namespace tensorproto::hdf5
