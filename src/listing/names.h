// Numbers names, such as features or tags. A lookup is most of the work for a small record, so
// names are hashed and compared a vector at a time.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernels/simd.h"

namespace tensorproto {

class Names {
  struct Slot;

 public:
  static constexpr int32_t kAbsent = -1;
  // This many bytes from the start of a name must be readable to find it, however short it is.
  static constexpr size_t kVector = 16;

  // What a loop of lookups keeps in registers. It is valid until the next Add.
  class Finder {
   public:
    explicit Finder(const Names& names)
        : names_(names), slots_(names.slots_.data()), mask_(names.mask_) {}

    [[gnu::always_inline]] int32_t Find(std::string_view name) const {
      if (name.size() > kVector) return names_.Search(name);
      const v128_t head = HeadOf(name);
      const Slot& slot = slots_[HashOf(head) & mask_];
      const bool is_same = !wasm_v128_any_true(wasm_v128_xor(head, wasm_v128_load(&slot.head)));
      if ((is_same && slot.size == name.size()) || slot.index == kAbsent) return slot.index;
      return names_.Search(name);
    }

   private:
    const Names& names_;
    const Slot* slots_;
    size_t mask_;
  };

  [[gnu::always_inline]] int32_t Find(std::string_view name) const {
    return Finder(*this).Find(name);
  }

  // Gives `name` the next number. It must be absent.
  int32_t Add(std::string_view name);

  size_t size() const { return names_.size(); }
  std::string_view operator[](size_t index) const {
    return {names_[index].data(), names_[index].size() - kVector};
  }

 private:
  struct Slot {
    std::array<uint8_t, kVector> head{};
    uint32_t size = 0;
    int32_t index = kAbsent;
  };

  // The first bytes of a name, followed by zeros.
  [[gnu::always_inline]] static v128_t HeadOf(std::string_view name) {
    const v128_t places = wasm_i8x16_make(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const auto size = static_cast<int8_t>(name.size() < kVector ? name.size() : kVector);
    return wasm_v128_and(wasm_v128_load(name.data()),
                         wasm_i8x16_lt(places, wasm_i8x16_splat(size)));
  }

  [[gnu::always_inline]] static uint32_t HashOf(v128_t bytes) {
    constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
    const uint64_t mixed =
        wasm_u64x2_extract_lane(bytes, 0) * kOdd ^ wasm_u64x2_extract_lane(bytes, 1);
    return static_cast<uint32_t>((mixed ^ mixed >> 32) * kOdd >> 40);
  }

  // The slot that has the name, or the empty one where it belongs.
  size_t SlotOf(std::string_view name) const;
  int32_t Search(std::string_view name) const;
  void Place(int32_t index);

  std::vector<std::string> names_;  // Each with a spare vector after it.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  size_t mask_ = 15;
};

}  // namespace tensorproto
