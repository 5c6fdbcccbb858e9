#include "listing/names.h"

#include <algorithm>

namespace tensorproto {

[[gnu::always_inline]] inline size_t Names::SlotOf(std::string_view name) const {
  // After the first, the vectors of a name are those that end within it.
  const auto vector_at = [size = name.size()](const char* bytes, size_t at) {
    return wasm_v128_load(bytes + std::min(at, size - kVector));
  };
  const v128_t head = HeadOf(name);
  uint32_t hash = HashOf(head);
  for (size_t at = kVector; at < name.size(); at += kVector) {
    hash = hash * 31 + HashOf(vector_at(name.data(), at));
  }
  for (;; ++hash) {
    const Slot& slot = slots_[hash & mask_];
    if (slot.index == kAbsent) return hash & mask_;
    if (slot.size != name.size()) continue;
    v128_t changes = wasm_v128_xor(head, wasm_v128_load(&slot.head));
    const char* known = names_[slot.index].data();
    for (size_t at = kVector; at < name.size(); at += kVector) {
      changes =
          wasm_v128_or(changes, wasm_v128_xor(vector_at(name.data(), at), vector_at(known, at)));
    }
    if (!wasm_v128_any_true(changes)) return hash & mask_;
  }
}

[[gnu::noinline]] int32_t Names::Search(std::string_view name) const {
  return slots_[SlotOf(name)].index;
}

[[gnu::noinline]] void Names::Place(int32_t index) {
  const std::string_view name = (*this)[index];
  Slot& slot = slots_[SlotOf(name)];
  wasm_v128_store(&slot.head, HeadOf(name));
  slot.size = static_cast<uint32_t>(name.size());
  slot.index = index;
}

int32_t Names::Add(std::string_view name) {
  // With few slots in use, a name is nearly always in the first one tried.
  constexpr size_t kSlotsForEach = 8;
  const auto index = static_cast<int32_t>(names_.size());
  names_.emplace_back(name).append(kVector, '\0');
  if (names_.size() * kSlotsForEach > slots_.size()) {
    slots_.assign(4 * slots_.size(), {});
    mask_ = slots_.size() - 1;
    for (int32_t other = 0; other < index; ++other) Place(other);
  }
  Place(index);
  return index;
}

}  // namespace tensorproto
