// Reads the input as an HDF5 file, with its chunks and strings, and as Keras's pickled variables.
#include <cstring>
#include <set>

#include "formats/hdf5/chunks.h"
#include "formats/hdf5/filters.h"
#include "formats/hdf5/objects.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

using hdf5::Chunk;
using hdf5::Dataset;
using hdf5::File;
using hdf5::StoredObject;

constexpr uint64_t kPageSize = 16384;
constexpr uint64_t kMaxBytes = 4096;
constexpr size_t kMaxChunks = 4;

// Like the host, it has a page only in the run after the one that missed it.
class LazySource : public hdf5::Source {
 public:
  explicit LazySource(std::string_view bytes) : bytes_(bytes) {}

  bool Read(Range range, uint8_t* to) override {
    FUZZ_CHECK(range.offset <= bytes_.size() && range.size <= bytes_.size() - range.offset);
    bool is_loaded = true;
    for (uint64_t page = range.offset / kPageSize; page * kPageSize < range.end(); ++page) {
      if (is_whole_ || loaded_.contains(page)) continue;
      missed_.insert(page);
      is_loaded = false;
    }
    std::memcpy(to, bytes_.data() + range.offset, range.size);
    return is_loaded;
  }

  bool LoadMissed() {
    const bool has_missed = !missed_.empty();
    loaded_.merge(missed_);
    return has_missed;
  }

  void LoadAll() { is_whole_ = true; }

 private:
  std::string_view bytes_;
  bool is_whole_ = false;
  std::set<uint64_t> loaded_;
  std::set<uint64_t> missed_;
};

// Zero stands for a failure.
size_t CountObjectsByPages(std::string_view bytes) {
  LazySource source(bytes);
  while (true) {
    File file(&source, bytes.size(), false);
    std::vector<StoredObject> objects;
    const bool is_listed = file.Open().ok() && ListObjects(file, &objects).ok();
    if (!source.LoadMissed()) return is_listed ? objects.size() : 0;
  }
}

Slice BoxOf(const Shape& origin, const Shape& shape) {
  Slice box;
  for (size_t axis = 0; axis < shape.size(); ++axis) box.push_back({origin[axis], shape[axis]});
  return box;
}

void CheckChunks(File& file, std::string_view bytes, const Dataset& dataset, const Shape& shape) {
  std::vector<Chunk> chunks;
  if (!ListChunks(file, dataset, &chunks).ok()) return;
  const uint64_t size = hdf5::Times(dataset.space.count, dataset.type.size);
  if (dataset.chunking.size > kMaxBytes || size > kMaxBytes) return;
  const Handle whole = Hold(std::string(size, '\0'));
  const Handle values = Hold(std::string(dataset.chunking.size, 'x'));
  chunks.resize(std::min(chunks.size(), kMaxChunks));
  for (const Chunk& chunk : chunks) {
    hdf5::PlaceChunk(values, BoxOf(chunk.origin, dataset.chunking.shape), whole,
                     BoxOf(Shape(shape.size()), shape), dataset.type.size);
    const uint64_t offset = std::min<uint64_t>(file.OffsetOf(chunk.stored.address), bytes.size());
    const std::string_view stored = bytes.substr(offset, std::min(chunk.stored.size, kMaxBytes));
    for (const hdf5::Filter filter : dataset.chunking.filters) {
      Reader reader(Hold(stored), stored.size());
      Handle result = kNoHandle;
      if (filter == hdf5::Filter::kDeflate) continue;
      if (UndoFilter(filter, reader, dataset.type.size, kMaxBytes, &result).ok())
        FUZZ_CHECK(BytesOf(result).size() <= kMaxBytes);
    }
  }
  FUZZ_CHECK(chunks.empty() || BytesOf(whole).find('x') != std::string::npos);
}

void CheckStrings(File& file, std::string_view bytes, const Dataset& dataset) {
  const uint64_t offset = std::min<uint64_t>(file.OffsetOf(dataset.address), bytes.size());
  const std::string_view stored = bytes.substr(offset, std::min(dataset.size, kMaxBytes));
  std::vector<std::string_view> strings;
  if (hdf5::ItemReader(file).Read(dataset.type, stored, &strings).ok())
    FUZZ_CHECK(strings.size() == stored.size() / dataset.type.size);
}

void CheckHdf5(std::string_view bytes) {
  LazySource source(bytes);
  source.LoadAll();
  File file(&source, bytes.size(), false);
  std::vector<StoredObject> objects;
  if (!file.Open().ok() || !ListObjects(file, &objects).ok()) return;
  FUZZ_CHECK(CountObjectsByPages(bytes) == objects.size());
  for (const StoredObject& object : objects) {
    const Dataset& dataset = object.dataset;
    if (!dataset.space.shape) continue;
    if (dataset.type.is_string()) CheckStrings(file, bytes, dataset);
    CheckChunks(file, bytes, dataset, *dataset.space.shape);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::CheckHdf5(tensorproto::fuzz::View(data, size));
  return 0;
}
