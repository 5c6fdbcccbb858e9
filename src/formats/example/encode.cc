#include "formats/example/encode.h"

#include <algorithm>
#include <memory>

#include "core/kernels/integers.h"
#include "core/kernels/varint_encode.h"
#include "core/tensor/encode.h"
#include "core/wire/output.h"
#include "formats/example/column.h"

namespace tensorproto::example {
namespace {

// The size of a length-delimited field with a one-byte tag.
[[gnu::always_inline]] inline uint64_t FieldSize(uint64_t payload) {
  return payload + (payload < 0x80 ? 2 : 1 + VarintSize(payload));
}

[[gnu::always_inline]] inline uint8_t* PutField(uint32_t number, uint64_t size, uint8_t* to) {
  *to++ = DelimitedTag(number);
  return to + WriteVarint(size, to);
}

// Whether `places` never go back, and lie from 0 to `limit`.
bool AreInOrder(const std::vector<int32_t>& places, uint64_t limit) {
  return !places.empty() && places.front() >= 0 && std::ranges::is_sorted(places) &&
         static_cast<uint64_t>(places.back()) <= limit;
}

// Writes the Features of one Values. A row's "content" is its packed numbers, or all the fields of
// its strings. `data` reads the values' array.
class FeatureWriter {
 public:
  explicit FeatureWriter(const Values& values)
      : values_(values),
        kind_(values.dtype == nullptr ? ListKind::kNone : ListKindOf(*values.dtype)),
        width_(values.dtype == nullptr ? 0 : values.dtype->width()) {}

  const Values& values() const { return values_; }

  [[gnu::always_inline]] Presence PresenceOf(size_t row) const {
    return row < values_.presences.size() ? values_.presences[row] : Presence::kList;
  }

  Status Check(size_t rows) const {
    if (values_.dtype == nullptr) return {};
    if (kind_ == ListKind::kNone) {
      return Fail(Code::kDTypeMismatch,
                  "expected integers, float32 or strings, found {}; cast it, or give it an "
                  "encoding in `features`",
                  {values_.dtype->name});
    }
    const bool is_text = kind_ == ListKind::kBytes;
    if (is_text && !AreInOrder(values_.offsets, values_.data_bytes)) {
      return Fail(Code::kInvalidValue, "expected offsets in order and within the {}",
                  {Plural(values_.data_bytes, "byte")});
    }
    const uint64_t count = is_text ? values_.offsets.size() - 1 : values_.data_bytes / width_;
    const auto& splits = values_.row_splits;
    if (splits.empty() ? SaturatingProduct(rows, values_.stride) == count
                       : splits.size() == rows + 1 && AreInOrder(splits, count)) {
      return {};
    }
    return Fail(Code::kSizeMismatch, "expected {} for {}, found {}",
                {splits.empty() ? Plural(SaturatingProduct(rows, values_.stride), "value")
                                : "row splits in order and within the values",
                 Plural(rows, "row"), Plural(count, "value")});
  }

  [[gnu::always_inline]] Status Measure(Reader& data, size_t row, uint64_t* content) const {
    const auto [first, count] = ElementsOf(row);
    const ListKind kind = KindOf(row);
    *content = kind == ListKind::kFloat ? count * sizeof(float) : 0;
    if (kind == ListKind::kBytes) {
      for (size_t i = first; i < first + count; ++i) *content += FieldSize(StringAt(i).size);
    } else if (kind == ListKind::kInt64) {
      if (!IsOneLong(count))
        return MeasureIntegers(data, {first * width_, count * width_}, content);
      *content = VarintSize(LongAt(data, first));
    }
    return {};
  }

  [[gnu::always_inline]] uint64_t FeatureSize(size_t row, uint64_t content) const {
    return KindOf(row) == ListKind::kNone ? 0 : FieldSize(ListSize(content));
  }

  // Writes the Feature as the field `number`.
  [[gnu::always_inline]] void Write(uint32_t number, Reader& data, size_t row, uint64_t content,
                                    Output& out) const {
    const auto [first, count] = ElementsOf(row);
    uint8_t* const start = out.Reserve(4 * (1 + kMaxVarintBytes));
    uint8_t* to = PutField(number, FeatureSize(row, content), start);
    if (KindOf(row) == ListKind::kNone) {
      out.Commit(to - start);
      return;
    }
    to = PutField(FieldOf(kind_), ListSize(content), to);
    if (kind_ != ListKind::kBytes && content != 0) to = PutField(kItemField, content, to);
    if (kind_ == ListKind::kInt64 && IsOneLong(count)) {
      out.Commit(to - start + WriteVarint(LongAt(data, first), to));
      return;
    }
    out.Commit(to - start);
    if (kind_ == ListKind::kInt64) {
      WriteIntegers(data, {first * width_, count * width_}, out);
    } else if (kind_ == ListKind::kFloat) {
      out.Append(data, {first * width_, content});
    } else {
      for (size_t i = first; i < first + count; ++i) {
        out.BeginField(kItemField, StringAt(i).size);
        if (!values_.text.empty()) {
          out.Append(values_.text);
        } else if (values_.strings.empty()) {
          out.Append(data, StringAt(i));
        } else {
          out.AppendArray(values_.strings[i], StringAt(i).size);
        }
      }
    }
  }

 private:
  // A multiple of every width, whose varints fit the output's window.
  static constexpr size_t kRunBytes = 2048;

  [[gnu::always_inline]] ListKind KindOf(size_t row) const {
    return PresenceOf(row) == Presence::kList ? kind_ : ListKind::kNone;
  }

  Range ElementsOf(size_t row) const {
    const auto& splits = values_.row_splits;
    if (splits.empty()) return {row * values_.stride, values_.stride};
    return {static_cast<uint64_t>(splits[row]),
            static_cast<uint64_t>(splits[row + 1] - splits[row])};
  }

  Range StringAt(size_t index) const {
    const auto start = static_cast<uint64_t>(values_.offsets[index]);
    return {start, values_.offsets[index + 1] - start};
  }

  uint64_t ListSize(uint64_t content) const {
    return kind_ == ListKind::kBytes || content == 0 ? content : FieldSize(content);
  }

  bool IsOneLong(uint64_t count) const {
    return count == 1 && values_.dtype->array == ArrayType::kInt64;
  }

  static uint64_t LongAt(Reader& data, uint64_t index) {
    uint64_t value = 0;
    std::memcpy(&value, data.Peek(index * sizeof value, sizeof value), sizeof value);
    return value;
  }

  [[gnu::noinline]] Status MeasureIntegers(Reader& data, Range range, uint64_t* content) const {
    const ArrayType type = values_.dtype->array;
    for (uint64_t at = range.offset; at < range.end(); at += kRunBytes) {
      const size_t size = std::min<uint64_t>(kRunBytes, range.end() - at);
      const uint8_t* bytes = data.Peek(at, size);
      for (size_t top = width_ - 1; type == ArrayType::kUint64 && top < size; top += width_) {
        if (bytes[top] < 0x80) continue;
        return Fail(Code::kInvalidValue,
                    "expected values that int64 can hold, found one of 2^63 or more");
      }
      *content += VarintsSize(type, bytes, size / width_);
    }
    return {};
  }

  [[gnu::noinline]] void WriteIntegers(Reader& data, Range range, Output& out) const {
    for (uint64_t at = range.offset; at < range.end(); at += kRunBytes) {
      const size_t size = std::min<uint64_t>(kRunBytes, range.end() - at);
      uint8_t* to = out.Reserve(size / width_ * kMaxVarintBytes);
      out.Commit(EncodeVarints(values_.dtype->array, data.Peek(at, size), size / width_, to));
    }
  }

  const Values& values_;
  ListKind kind_;
  size_t width_;
};

template <typename Named>
std::vector<const Named*> ByName(std::span<const Named> items) {
  std::vector<const Named*> list;
  list.reserve(items.size());
  for (const Named& item : items) list.push_back(&item);
  // A heap sort is a fraction of the code of std::sort.
  std::ranges::make_heap(list, {}, &Named::name);
  std::ranges::sort_heap(list, {}, &Named::name);
  return list;
}

// Writes the Features message of each row.
class FeaturesWriter {
 public:
  Status Plan(std::span<const Values> columns, size_t rows) {
    parts_.reserve(columns.size());
    for (const Values* values : ByName(columns)) {
      const std::string& name = values->name;
      TP_TRY(CheckKey(name));
      Part& part = parts_.emplace_back(FeatureWriter(*values));
      TP_TRY(InFeature(name, part.writer.Check(rows)));
      part.data = std::make_unique<Reader>(values->data, values->data_bytes);
      part.key_size = FieldSize(name.size());
      part.key.resize(part.key_size + 32);
      std::ranges::copy(name, PutField(kMapKey, name.size(), part.key.data()));
    }
    contents_.resize(rows * parts_.size());
    sizes_.resize(rows);
    for (size_t row = 0; row < rows; ++row) TP_TRY(PlanRow(row));
    return {};
  }

  // As a field of the Example.
  uint64_t SizeOf(size_t row) const { return FieldSize(sizes_[row]); }

  [[gnu::noinline]] void Write(size_t row, Output& out) {
    out.BeginField(FieldOf(MapField::kFeatures), sizes_[row]);
    const uint32_t* contents = contents_.data() + row * parts_.size();
    for (Part& part : parts_) {
      const uint32_t content = *contents++;
      if (part.writer.PresenceOf(row) == Presence::kNoFeature) continue;
      uint8_t* start = out.Reserve(1 + kMaxVarintBytes);
      out.Commit(PutField(kEntryField, EntrySize(part, row, content), start) - start);
      out.AppendPeeked(part.key.data(), part.key_size);
      part.writer.Write(kMapValue, *part.data, row, content, out);
    }
  }

 private:
  struct Part {
    FeatureWriter writer;
    std::unique_ptr<Reader> data;
    std::vector<uint8_t> key;  // The whole field, and room to read past it.
    size_t key_size = 0;
  };

  [[gnu::always_inline]] static uint64_t EntrySize(const Part& part, size_t row, uint64_t content) {
    return part.key_size + FieldSize(part.writer.FeatureSize(row, content));
  }

  [[gnu::noinline]] Status PlanRow(size_t row) {
    uint32_t* contents = contents_.data() + row * parts_.size();
    uint64_t size = 0;
    for (Part& part : parts_) {
      uint64_t content = 0;
      if (Status status = part.writer.Measure(*part.data, row, &content); !status.ok()) {
        return InFeature(part.writer.values().name, std::move(status));
      }
      *contents++ = static_cast<uint32_t>(content);
      if (part.writer.PresenceOf(row) == Presence::kNoFeature) continue;
      size += FieldSize(EntrySize(part, row, content));
    }
    sizes_[row] = static_cast<uint32_t>(size);
    return CheckEncodedSize(size);
  }

  std::vector<Part> parts_;
  std::vector<uint32_t> contents_;
  std::vector<uint32_t> sizes_;
};

// Writes the entry of one feature list.
class SequenceWriter {
 public:
  explicit SequenceWriter(const Sequence& sequence) : sequence_(sequence) {}

  Status Plan() {
    for (const Values& step : sequence_.steps) {
      const FeatureWriter writer(step);
      Reader data(step.data, step.data_bytes);
      TP_TRY(writer.Check(step.rows));
      for (size_t row = 0; row < step.rows; ++row) {
        TP_TRY(writer.Measure(data, row, &contents_.emplace_back()));
        steps_size_ += FieldSize(writer.FeatureSize(row, contents_.back()));
      }
    }
    return {};
  }

  uint64_t size() const { return FieldSize(sequence_.name.size()) + FieldSize(steps_size_); }

  void Write(Output& out) const {
    out.BeginField(kEntryField, size());
    out.BeginField(kMapKey, sequence_.name.size());
    out.Append(sequence_.name);
    out.BeginField(kMapValue, steps_size_);
    const uint64_t* content = contents_.data();
    for (const Values& step : sequence_.steps) {
      Reader data(step.data, step.data_bytes);
      const FeatureWriter writer(step);
      for (size_t row = 0; row < step.rows; ++row)
        writer.Write(kStepField, data, row, *content++, out);
    }
  }

 private:
  const Sequence& sequence_;
  std::vector<uint64_t> contents_;
  uint64_t steps_size_ = 0;
};

}  // namespace

Status EncodeExamples(std::span<const Values> columns, size_t rows, Handle* bytes,
                      std::vector<uint32_t>* ends) {
  // Every row takes two bytes for itself and six for each feature, at the least.
  TP_TRY(CheckEncodedSize(SaturatingProduct(rows, 2 + 6 * columns.size())));
  FeaturesWriter features;
  TP_TRY(features.Plan(columns, rows));
  uint64_t size = 0;
  ends->reserve(rows);
  for (size_t row = 0; row < rows; ++row) {
    size += features.SizeOf(row);
    ends->push_back(static_cast<uint32_t>(size));
  }
  TP_TRY(CheckEncodedSize(size));
  Output out(ArrayType::kUint8, size);
  for (size_t row = 0; row < rows; ++row) features.Write(row, out);
  return out.Finish(bytes);
}

Status EncodeSequenceExample(std::span<const Values> context, std::span<const Sequence> sequences,
                             Handle* bytes) {
  FeaturesWriter features;
  TP_TRY(features.Plan(context, 1));
  std::vector<SequenceWriter> lists;
  uint64_t lists_size = 0;
  for (const Sequence* sequence : ByName(sequences)) {
    const std::string& name = sequence->name;
    TP_TRY(CheckKey(name));
    TP_TRY(InFeature(name, lists.emplace_back(*sequence).Plan()));
    lists_size += FieldSize(lists.back().size());
  }
  const uint64_t size =
      (context.empty() ? 0 : features.SizeOf(0)) + (lists.empty() ? 0 : FieldSize(lists_size));
  TP_TRY(CheckEncodedSize(size));
  Output out(ArrayType::kUint8, size);
  if (!context.empty()) features.Write(0, out);
  if (!lists.empty()) out.BeginField(FieldOf(MapField::kFeatureLists), lists_size);
  for (const SequenceWriter& list : lists) list.Write(out);
  return out.Finish(bytes);
}

}  // namespace tensorproto::example
