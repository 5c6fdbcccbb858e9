#include "formats/jsonl/plain_line.h"

#include <bit>
#include <cstring>

#include "core/kernels/simd.h"
#include "core/wire/varint.h"
#include "formats/jsonl/number_runs.h"

namespace tensorproto::jsonl {
namespace {

// The functions that take `at` give where they have come to, or null to decline the line.

[[gnu::always_inline]] inline const char* PastSpace(const char* at) {
  return at + (*at == ' ' ? 1 : 0);
}

template <size_t kSize>
[[gnu::always_inline]] inline bool Take(const char*& at,
                                        const char (&word)[kSize]) {  // NOLINT(*-avoid-c-arrays)
  if (std::memcmp(at, word, kSize - 1) != 0) return false;
  at += kSize - 1;
  return true;
}

[[gnu::always_inline]] inline const char* ReadString(const char* at, std::string_view* text) {
  if (*at++ != '"') return nullptr;
  uint32_t high_bits = 0;
  for (const char* part = at;; part += sizeof(v128_t)) {
    const v128_t bytes = wasm_v128_load(part);
    const v128_t marks = wasm_v128_or(wasm_i8x16_eq(bytes, wasm_i8x16_splat('"')),
                                      wasm_i8x16_eq(bytes, wasm_i8x16_splat('\\')));
    const uint32_t stops =
        wasm_i8x16_bitmask(wasm_v128_or(marks, wasm_i8x16_eq(bytes, wasm_i8x16_splat('\n'))));
    // Bytes after the string may count here, which only costs a needless check.
    high_bits |= wasm_i8x16_bitmask(bytes);
    if (stops == 0) continue;
    const char* const end = part + std::countr_zero(stops);
    *text = {at, static_cast<size_t>(end - at)};
    return *end == '"' && (high_bits == 0 || IsUtf8(*text)) ? end + 1 : nullptr;
  }
}

// Calls `read(at)` at a lone value, or at each value of an array.
template <typename Read>
[[gnu::always_inline]] inline const char* EachValue(const char* at, const Read& read) {
  if (*at != '[') return read(at);
  if (at[1] == ']') return at + 2;
  do {
    at = read(PastSpace(at + 1));
  } while (at != nullptr && *at == ',');
  return at != nullptr && *at == ']' ? at + 1 : nullptr;
}

// Passes the start of a list that states its kind, if that is the feature's.
[[gnu::always_inline]] inline bool TakeKind(const char*& at, const LineFeature& feature) {
  const bool is_taken = feature.kind == ListKind::kInt64   ? Take(at, R"({"int64":)")
                        : feature.kind == ListKind::kFloat ? Take(at, R"({"float32":)")
                                                           : Take(at, R"({"string":)");
  at = PastSpace(at);
  // A line that states int64 for the first time settles a guess.
  return is_taken && *at == '[' &&
         !(feature.kind == ListKind::kInt64 && feature.ground == Ground::kGuessed);
}

// `pass.AddList(name, feature, at)` reads a feature's values, and `pass.AddNull(name)` takes a
// null.
template <typename Pass>
[[gnu::always_inline]] inline bool Walk(std::string_view line, LineFeatures& features, Pass& pass) {
  const char* at = line.data();
  if (*at != '{') return false;
  do {
    std::string_view name;
    at = ReadString(PastSpace(at + 1), &name);
    if (at == nullptr || *at != ':' || name.starts_with('@') || name.size() > example::kMaxKeyBytes)
      return false;
    at = PastSpace(at + 1);
    if (Take(at, "null")) {
      pass.AddNull(name);
      continue;
    }
    const LineFeature& feature = features.Find(MapField::kFeatures, name);
    const bool is_wrapped = *at == '{';
    if (feature.kind == ListKind::kNone || (is_wrapped && !TakeKind(at, feature))) return false;
    at = pass.AddList(name, feature, at);
    if (at == nullptr || (is_wrapped && !Take(at, "}"))) return false;
  } while (*at == ',');
  return Take(at, "}\n") || Take(at, "}\r\n");
}

struct Passer {
  static void AddNull(std::string_view /*name*/) {}

  [[gnu::always_inline]] static const char* AddList(std::string_view /*name*/,
                                                    const LineFeature& feature, const char* at) {
    if (feature.kind == ListKind::kBytes) {
      std::string_view text;
      return EachValue(at, [&text](const char* value) { return ReadString(value, &text); });
    }
    if (Take(at, "true") || Take(at, "false")) return at;
    const bool is_array = *at == '[';
    const uint8_t wanted =
        (feature.kind == ListKind::kFloat ? kOfNumber : kOfInteger) | (is_array ? kOfSeparator : 0);
    for (at += is_array ? 1 : 0; (kByteRoles[static_cast<uint8_t>(*at)] & wanted) != 0;) ++at;
    return !is_array ? at : *at == ']' ? at + 1 : nullptr;
  }
};

[[gnu::always_inline]] inline uint32_t FieldSize(uint32_t payload) {
  return payload + (payload < 0x80 ? 2 : 1 + VarintSize(payload));
}

[[gnu::always_inline]] inline uint8_t* PutField(uint32_t number, uint32_t size, uint8_t* to) {
  *to++ = DelimitedTag(number);
  return to + WriteVarint(size, to);
}

// It may read and write up to 16 bytes too many.
[[gnu::always_inline]] inline uint8_t* Put(const void* bytes, size_t size, uint8_t* to) {
  for (size_t at = 0; at < size; at += 16)
    std::memcpy(to + at, static_cast<const uint8_t*>(bytes) + at, 16);
  return to + size;
}

// A feature's values gather in `values`, as their size must be written before them.
class EntryWriter {
 public:
  EntryWriter(const char* line_end, uint8_t* values, uint8_t* entries)
      : line_end_(line_end), values_(values), next_(entries) {}

  uint8_t* end() const { return next_; }

  void AddNull(std::string_view name) { StartEntry(name, 0); }

  [[gnu::always_inline]] const char* AddList(std::string_view name, const LineFeature& feature,
                                             const char* at) {
    uint8_t* to = values_;
    uint32_t count = 0;
    const auto each = [&](const auto& add) __attribute__((always_inline)) {
      return EachValue(at, [&](const char* value) __attribute__((always_inline)) {
        ++count;
        return add(value);
      });
    };
    if (feature.kind == ListKind::kInt64) {
      at = each([&](const char* value)
                    __attribute__((always_inline)) { return AddIntegerOrBoolean(value, to); });
    } else if (feature.kind == ListKind::kFloat) {
      const bool may_round = feature.MayRound();
      at = each([&](const char* value) __attribute__((always_inline)) {
        return AddFloat(value, line_end_, may_round, to);
      });
    } else {
      at = each([&](const char* value)
                    __attribute__((always_inline)) { return AddString(value, to); });
    }
    if (at == nullptr || !feature.Takes(count)) return nullptr;
    const auto size = static_cast<uint32_t>(to - values_);
    const bool is_packed = feature.kind != ListKind::kBytes && size != 0;
    const uint32_t list_size = is_packed ? FieldSize(size) : size;
    StartEntry(name, FieldSize(list_size));
    next_ = PutField(FieldOf(feature.kind), list_size, next_);
    if (is_packed) next_ = PutField(example::kItemField, size, next_);
    next_ = Put(values_, size, next_);
    return at;
  }

 private:
  [[gnu::always_inline]] static const char* AddIntegerOrBoolean(const char* at, uint8_t*& to) {
    if (const char* end = AddInteger(at, to)) return end;
    const bool is_true = Take(at, "true");
    *to++ = is_true ? 1 : 0;
    return is_true || Take(at, "false") ? at : nullptr;
  }

  [[gnu::always_inline]] static const char* AddString(const char* at, uint8_t*& to) {
    std::string_view text;
    at = ReadString(at, &text);
    if (at != nullptr)
      to = Put(text.data(), text.size(), PutField(example::kItemField, text.size(), to));
    return at;
  }

  [[gnu::always_inline]] void StartEntry(std::string_view name, uint32_t feature_size) {
    next_ = PutField(example::kEntryField, FieldSize(name.size()) + FieldSize(feature_size), next_);
    next_ = Put(name.data(), name.size(), PutField(kMapKey, name.size(), next_));
    next_ = PutField(kMapValue, feature_size, next_);
  }

  const char* line_end_;
  uint8_t* values_;
  uint8_t* next_;
};

}  // namespace

[[gnu::noinline]] bool PassPlainLine(std::string_view line, LineFeatures& features) {
  Passer passer;
  return Walk(line, features, passer);
}

[[gnu::noinline]] std::string_view PlainLineConverter::Convert(std::string_view line,
                                                               LineFeatures& features) {
  // The entries leave room before them for the tag and the length of their map.
  uint8_t* const entries = record_.data() + 1 + kMaxVarintBytes;
  EntryWriter writer(line.data() + line.size(), values_.data(), entries);
  if (!Walk(line, features, writer)) return {};
  const auto size = static_cast<uint32_t>(writer.end() - entries);
  uint8_t* const start = writer.end() - FieldSize(size);
  PutField(FieldOf(MapField::kFeatures), size, start);
  return {reinterpret_cast<const char*>(start), FieldSize(size)};
}

}  // namespace tensorproto::jsonl
