#include "formats/hdf5/chunks.h"

#include <algorithm>

#include "core/tensor/runs.h"
#include "formats/hdf5/arrays.h"
#include "formats/hdf5/btrees.h"
#include "listing/limits.h"

namespace tensorproto::hdf5 {
namespace {

constexpr const char* kWhat = "an index of chunks";
constexpr uint64_t kMaskBytes = 4;

// A place in the grid of chunks.
using Cell = std::vector<uint64_t>;

class ChunkLister {
 public:
  ChunkLister(File& file, const Dataset& dataset, const Shape& shape, std::vector<Chunk>* chunks)
      : file_(file),
        dataset_(dataset),
        chunking_(dataset.chunking),
        shape_(shape),
        chunks_(chunks) {}

  Status List() {
    switch (chunking_.index) {
      case ChunkIndex::kOldBTree:
        return ListOldBTree();
      case ChunkIndex::kSingle:
        return Add({dataset_.address, chunking_.single.size, chunking_.single.skipped},
                   Cell(shape_.size()));
      case ChunkIndex::kImplicit:
        return ListImplicit();
      case ChunkIndex::kFixedArray:
      case ChunkIndex::kExtensibleArray:
        return ListArray();
      case ChunkIndex::kBTree:
        return ListBTree();
    }
    return Damaged(kWhat);
  }

 private:
  Status Add(StoredChunk stored, const Cell& cell) {
    Shape origin;
    bool is_edge = false;
    for (size_t axis = 0; axis < cell.size(); ++axis) {
      const uint64_t start = Times(cell[axis], chunking_.shape[axis]);
      // A dataset that has shrunk may keep chunks that are outside it.
      if (start >= static_cast<uint64_t>(shape_[axis])) return {};
      origin.push_back(static_cast<int64_t>(start));
      is_edge |= origin[axis] + chunking_.shape[axis] > shape_[axis];
    }
    if (stored.size > UINT32_MAX) return Damaged(kWhat);
    if (is_edge && !chunking_.filters_edges) stored.skipped = UINT32_MAX;
    if (chunks_->size() == kMaxRows)
      return Fail(Code::kLimitExceeded, "it has more than the limit of {} chunks", {kMaxRows});
    chunks_->push_back({stored, std::move(origin)});
    return file_.Spend(cell.size());
  }

  // The number of chunks that an axis could grow to.
  uint64_t CellsAlong(size_t axis) const {
    const uint64_t limit = dataset_.space.limits[axis];
    return limit == 0 ? 1 : (limit - 1) / chunking_.shape[axis] + 1;
  }

  // Chunks are numbered in row-major order, but with an axis that has no limit outermost.
  Cell CellOf(uint64_t index) const {
    const std::vector<uint64_t>& limits = dataset_.space.limits;
    const size_t outermost =
        (std::ranges::find(limits, kNoAddress) - limits.begin()) % limits.size();
    Cell cell(shape_.size());
    for (size_t axis = cell.size(); axis-- > 0;) {
      if (axis == outermost) continue;
      cell[axis] = index % CellsAlong(axis);
      index /= CellsAlong(axis);
    }
    cell[outermost] = index;
    return cell;
  }

  // In the newer indexes only a filtered chunk has a size, which takes the bytes that are left.
  Status ReadStored(Cursor bytes, StoredChunk* stored) const {
    *stored = {bytes.Address(), chunking_.size};
    if (bytes.rest().size() > kMaskBytes) {
      stored->size = bytes.Number(bytes.rest().size() - kMaskBytes);
      stored->skipped = bytes.Number(kMaskBytes);
    }
    return bytes.Check(kWhat);
  }

  Status ListOldBTree() {
    std::vector<Leaf> leaves;
    TP_TRY(ReadOldBTree(file_, dataset_.address, 8 + 8 * (shape_.size() + 1), &leaves));
    for (Leaf& leaf : leaves) {
      const StoredChunk stored{leaf.address, leaf.key.Number(4),
                               static_cast<uint32_t>(leaf.key.Number(kMaskBytes))};
      Cell cell;
      for (const int64_t size : chunking_.shape) {
        const uint64_t start = leaf.key.Number(8);
        if (start % size != 0) return Damaged(kWhat);
        cell.push_back(start / size);
      }
      TP_TRY(Add(stored, cell));
    }
    return {};
  }

  Status ListImplicit() {
    uint64_t count = 1;
    for (size_t axis = 0; axis < shape_.size(); ++axis) count = Times(count, CellsAlong(axis));
    TP_TRY(file_.Spend(count));
    for (uint64_t i = 0; i < count; ++i)
      TP_TRY(Add({Plus(dataset_.address, i * chunking_.size), chunking_.size}, CellOf(i)));
    return {};
  }

  Status ListArray() {
    std::vector<ArrayElement> elements;
    const auto read =
        chunking_.index == ChunkIndex::kFixedArray ? ReadFixedArray : ReadExtensibleArray;
    TP_TRY(read(file_, dataset_.address, &elements));
    for (const ArrayElement& element : elements) {
      StoredChunk stored;
      TP_TRY(ReadStored(element.bytes, &stored));
      TP_TRY(Add(stored, CellOf(element.index)));
    }
    return {};
  }

  Status ListBTree() {
    std::vector<Cursor> records;
    TP_TRY(ReadBTree(file_, dataset_.address, &records));
    for (Cursor& record : records) {
      StoredChunk stored;
      TP_TRY(ReadStored(record.Part(record.rest().size() - 8 * shape_.size()), &stored));
      Cell cell(shape_.size());
      for (uint64_t& place : cell) place = record.Number(8);
      TP_TRY(Add(stored, cell));
    }
    return {};
  }

  File& file_;
  const Dataset& dataset_;
  const Chunking& chunking_;
  const Shape& shape_;
  std::vector<Chunk>* chunks_;
};

// The runs that `inner` takes from an array that has the elements of `box`.
Runs RunsWithin(const Slice& box, Slice inner) {
  Shape shape;
  for (size_t axis = 0; axis < box.size(); ++axis) {
    shape.push_back(box[axis].length);
    inner[axis].start -= box[axis].start;
  }
  return {shape, inner};
}

}  // namespace

Status ListChunks(File& file, const Dataset& dataset, std::vector<Chunk>* chunks) {
  if (dataset.layout != Layout::kChunked || !dataset.space.shape || !dataset.refusal.empty())
    return Damaged("a dataset's header");
  return ChunkLister(file, dataset, *dataset.space.shape, chunks).List();
}

void PlaceChunk(Handle chunk, const Slice& chunk_box, Handle part, const Slice& part_box,
                uint64_t element_size) {
  const std::optional<Slice> shared = Intersect(chunk_box, part_box);
  if (!shared) return;
  Runs sources = RunsWithin(chunk_box, *shared);
  Runs targets = RunsWithin(part_box, *shared);
  Range source;
  Range target;
  while ((source.size > 0 || sources.Next(&source)) && (target.size > 0 || targets.Next(&target))) {
    const uint64_t count = std::min(source.size, target.size);
    host::Copy(chunk, {source.offset * element_size, count * element_size}, part,
               target.offset * element_size);
    source = {source.offset + count, source.size - count};
    target = {target.offset + count, target.size - count};
  }
}

}  // namespace tensorproto::hdf5
