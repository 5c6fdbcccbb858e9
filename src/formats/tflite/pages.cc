#include "formats/tflite/pages.h"

#include <algorithm>
#include <set>

#include "core/wire/numbers.h"
#include "tflite/model_generated.h"

namespace tensorproto::lite {
namespace {

using flatbuffers::soffset_t;
using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;

// The verifier refuses more tables than this.
constexpr uint32_t kMaxBuffers = 1'000'000;
// An instance whose heap has grown past this is dropped, so any memory beyond is still zero.
constexpr size_t kMaxUsedHeap = size_t{32} << 20;

// Follows offsets as FlatBuffers does. What is not there, or not loaded yet, reads as zero.
class Scout {
 public:
  explicit Scout(const PagedFile& file) : file_(file) {}

  template <typename Number>
  Number Read(uint64_t offset) {
    if (offset >= file_.bytes.size() || file_.bytes.size() - offset < sizeof(Number)) return 0;
    const bool has_start = Has(offset);
    return Has(offset + sizeof(Number) - 1) && has_start ? ReadFixed<Number>(file_.bytes, offset)
                                                         : 0;
  }

  // Where the offset at `place` leads, or kNowhere.
  uint64_t Follow(uint64_t place) {
    const auto distance = Read<uoffset_t>(place);
    return distance == 0 ? kNowhere : place + distance;
  }

  // Where a table has a field, or kNowhere.
  uint64_t Field(uint64_t table, voffset_t slot) {
    const auto distance = Read<soffset_t>(table);
    if (distance == 0) return kNowhere;
    const uint64_t vtable = table - distance;
    const voffset_t offset = slot < Read<voffset_t>(vtable) ? Read<voffset_t>(vtable + slot) : 0;
    return offset == 0 ? kNowhere : table + offset;
  }

  const std::set<uint64_t>& missing() const { return missing_; }

 private:
  static constexpr uint64_t kNowhere = uint64_t{1} << 62;

  bool Has(uint64_t offset) {
    const uint64_t page = offset / file_.page_size;
    if (file_.is_loaded[page] == 0) missing_.insert(page);
    return file_.is_loaded[page] != 0;
  }

  const PagedFile& file_;
  std::set<uint64_t> missing_;
};

// Gives the bytes of the buffers inside the FlatBuffer, and lowers `size` to those outside it.
std::vector<Range> FindValues(Scout& scout, uint64_t* size) {
  std::vector<Range> values;
  const uint64_t buffers = scout.Follow(scout.Field(scout.Follow(0), Model::VT_BUFFERS));
  const uint64_t count =
      std::min<uint64_t>({scout.Read<uoffset_t>(buffers), kMaxBuffers, *size / sizeof(uoffset_t)});
  for (uint64_t i = 1; i <= count; ++i) {
    const uint64_t buffer = scout.Follow(buffers + i * sizeof(uoffset_t));
    const uint64_t data = scout.Follow(scout.Field(buffer, Buffer::VT_DATA));
    values.push_back({data + sizeof(uoffset_t), scout.Read<uoffset_t>(data)});
    const auto outside = scout.Read<uint64_t>(scout.Field(buffer, Buffer::VT_OFFSET));
    if (outside > 1) *size = std::min(*size, outside);
  }
  return values;
}

}  // namespace

Wants FindWantedPages(const PagedFile& file) {
  Scout scout(file);
  Wants wants{.size = file.bytes.size()};
  std::vector<Range> values = FindValues(scout, &wants.size);
  wants.pages.assign(scout.missing().begin(), scout.missing().end());
  if (!wants.pages.empty()) return wants;

  std::ranges::sort(values, {}, &Range::offset);
  auto next = values.begin();
  uint64_t values_end = 0;
  for (uint64_t page = 0; page * file.page_size < wants.size; ++page) {
    for (; next != values.end() && next->offset <= page * file.page_size; ++next)
      values_end = std::max(values_end, next->end());
    const bool is_all_values = (page + 1) * file.page_size <= values_end;
    if (!is_all_values && file.is_loaded[page] == 0) wants.pages.push_back(page);
  }
  return wants;
}

Image::Image(const PagedFile& file, uint64_t size)
    : size_(size), bytes_(static_cast<uint8_t*>(::operator new(size))) {
  // A crafted file could lay a table over its weights, and so show what an earlier call left here.
  std::fill_n(bytes_.get(), std::min(size_, kMaxUsedHeap), 0);
  for (uint64_t at = 0; at < size; at += file.page_size) {
    if (file.is_loaded[at / file.page_size] == 0) continue;
    file.bytes.Read({at, std::min(file.page_size, size - at)}, bytes_.get() + at);
  }
}

}  // namespace tensorproto::lite
