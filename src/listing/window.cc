#include "listing/window.h"

#include <algorithm>

namespace tensorproto {

// Records that follow one another closely come in one copy. Shuffled ones take a copy each.
[[gnu::noinline]] void RecordWindow::LoadFrom(size_t index) {
  constexpr uint32_t kMaxGap = 512;
  ShortRange run{records_[index].offset, 0};
  uint32_t used = 0;
  const auto copy_run = [&] {
    host::Read(array_, {run.offset, run.size}, bytes_.data() + used);
    used += run.size;
  };
  size_t count = 0;
  for (const ShortRange next :
       records_.subspan(index, std::min(kMaxCount, records_.size() - index))) {
    if (next.size > kMaxRecord || used + run.size + kMaxGap + next.size > kCapacity) break;
    if (next.offset < run.end() || next.offset - run.end() > kMaxGap) {
      copy_run();
      run.offset = next.offset;
    }
    starts_[count++] = used + (next.offset - run.offset);
    run.size = next.end() - run.offset;
  }
  copy_run();
  first_ = index;
  count_ = count;
}

}  // namespace tensorproto
