// The commonest of strings that come in many parts, in one pass and a fixed amount of memory, by
// the method of Misra and Gries. The counts are exact until there are more distinct strings than
// kCapacity. After that a count may be short by up to a thousandth of all the strings.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/wire/reader.h"

namespace tensorproto::example {

class StringTally {
 public:
  static constexpr size_t kCapacity = 2048;
  // Longer strings, such as pictures, are not counted.
  static constexpr size_t kMaxBytes = 1024;

  struct Counted {
    std::string_view text;
    uint64_t count;
  };

  // `saved` is empty, or what Save gave. The host keeps that from one call to the next.
  explicit StringTally(std::string_view saved);
  std::string Save() const;

  void Add(Reader& bytes, std::span<const int32_t> offsets);

  // The most frequent come first, and equals in the order of their bytes.
  std::vector<Counted> Commonest(size_t most) const;

 private:
  struct Entry {
    uint64_t hash;
    uint64_t count;
    uint64_t credit;  // The count, less what each purge has taken.
    uint32_t offset;
    uint32_t size;
  };

  static constexpr size_t kSlots = 4 * kCapacity;

  std::string_view TextOf(const Entry& entry) const {
    return {texts_.data() + entry.offset, entry.size};
  }
  void Count(const uint8_t* bytes, uint32_t size);
  void Insert(Entry entry, std::string_view text);
  void Purge();

  std::vector<Entry> entries_;
  std::string texts_;
  // One more than an entry's index, or 0.
  std::vector<uint16_t> slots_ = std::vector<uint16_t>(kSlots);
};

}  // namespace tensorproto::example
