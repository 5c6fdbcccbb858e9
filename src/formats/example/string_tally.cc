#include "formats/example/string_tally.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "listing/window.h"

namespace tensorproto::example {
namespace {

// It reads up to eight bytes past the end.
uint64_t HashOf(const uint8_t* bytes, uint32_t size) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  const auto mix = [](uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * kOdd;
    return hash ^ hash >> 32;
  };
  uint64_t hash = size;
  for (; size >= sizeof hash; size -= sizeof hash, bytes += sizeof hash) {
    hash = mix(hash, Load<uint64_t>(bytes));
  }
  return mix(mix(hash, Load<uint64_t>(bytes) & ~(UINT64_MAX << 8 * size)), 0);
}

}  // namespace

StringTally::StringTally(std::string_view saved) {
  while (!saved.empty()) {
    Entry entry;
    std::memcpy(&entry, saved.data(), sizeof entry);
    Insert(entry, saved.substr(sizeof entry, entry.size));
    saved.remove_prefix(sizeof entry + entry.size);
  }
}

std::string StringTally::Save() const {
  std::string saved;
  for (const Entry& entry : entries_) {
    saved.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(TextOf(entry));
  }
  return saved;
}

void StringTally::Add(Reader& bytes, std::span<const int32_t> offsets) {
  for (size_t i = 0; i + 1 < offsets.size(); ++i) {
    const auto size = static_cast<uint32_t>(offsets[i + 1] - offsets[i]);
    if (size <= kMaxBytes) Count(bytes.Peek(offsets[i], size), size);
  }
}

void StringTally::Count(const uint8_t* bytes, uint32_t size) {
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  const uint64_t hash = HashOf(bytes, size);
  for (size_t slot = hash % kSlots; slots_[slot] != 0; slot = (slot + 1) % kSlots) {
    Entry& entry = entries_[slots_[slot] - 1];
    if (entry.hash != hash || TextOf(entry) != text) continue;
    ++entry.count;
    ++entry.credit;
    return;
  }
  if (entries_.size() == kCapacity) Purge();
  Insert({hash, 1, 1, 0, size}, text);
}

void StringTally::Insert(Entry entry, std::string_view text) {
  size_t slot = entry.hash % kSlots;
  while (slots_[slot] != 0) slot = (slot + 1) % kSlots;
  entry.offset = static_cast<uint32_t>(texts_.size());
  texts_.append(text.data(), text.size());
  entries_.push_back(entry);
  slots_[slot] = static_cast<uint16_t>(entries_.size());
}

// Takes the median credit from every entry, and drops those that have none left.
[[gnu::noinline]] void StringTally::Purge() {
  std::vector<uint64_t> credits;
  credits.reserve(entries_.size());
  for (const Entry& entry : entries_) credits.push_back(entry.credit);
  const auto median = credits.begin() + kCapacity / 2;
  std::ranges::nth_element(credits, median);
  const std::string texts = std::exchange(texts_, {});
  const std::vector<Entry> entries = std::exchange(entries_, {});
  entries_.reserve(kCapacity);
  std::ranges::fill(slots_, 0);
  for (Entry entry : entries) {
    if (entry.credit <= *median) continue;
    entry.credit -= *median;
    Insert(entry, std::string_view(texts).substr(entry.offset, entry.size));
  }
}

std::vector<StringTally::Counted> StringTally::Commonest(size_t most) const {
  std::vector<Counted> list;
  list.reserve(entries_.size());
  for (const Entry& entry : entries_) list.push_back({TextOf(entry), entry.count});
  most = std::min(most, list.size());
  const auto comes_first = [](const Counted& a, const Counted& b) {
    return a.count != b.count ? a.count > b.count : a.text < b.text;
  };
  std::ranges::partial_sort(list, list.begin() + static_cast<ptrdiff_t>(most), comes_first);
  list.resize(most);
  return list;
}

}  // namespace tensorproto::example
