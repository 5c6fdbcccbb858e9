#include "formats/example/parse.h"

#include <algorithm>
#include <utility>

#include "formats/example/parse_lists.h"
#include "listing/names.h"

namespace tensorproto::example {
namespace {

class BatchParser {
 public:
  BatchParser(ExampleReader& records, const Schema& schema) : records_(records), schema_(schema) {}

  Status Start() {
    columns_.reserve(schema_.features.size());
    for (const FeatureSpec& spec : schema_.features) {
      TP_TRY(CheckKey(spec.name));
      uint64_t elements = 0;
      TP_TRY(InFeature(spec.name, CountElements(spec.shape, &elements)));
      if (spec.form == Form::kFixed) {
        const uint64_t row_bytes = SaturatingProduct(elements, spec.dtype->width());
        TP_TRY(InFeature(spec.name, fixed_budget_.Spend(records_.count(), row_bytes)));
      }
      names_.Add(spec.name);
      columns_.emplace_back(spec, records_.count());
    }
    found_.resize(columns_.size());
    return {};
  }

  // Adds as many as `most` records from `*row` on, and moves it past them. A failure is the first
  // in the order of the records only if `most` is 1.
  Status AddRows(size_t most, size_t* row) {
    RecordWindow& window = records_.window();
    size_t count = 0;
    if (window.Load(*row) != nullptr) {
      most = std::min({most, window.end() - *row, kMaxCells / (columns_.size() + 1) + 1});
      cells_.assign(most * columns_.size(), {});
      while (count < most && Locate(*row + count, cells_.data() + count * columns_.size())) ++count;
    }
    if (count == 0) TP_TRY(AddAnyRow(*row));
    for (size_t index = 0; count != 0 && index < columns_.size(); ++index) {
      TP_TRY(InFeature(names_[index], AddToColumn(index, *row, count)));
    }
    *row += std::max<size_t>(count, 1);
    return {};
  }

  Status Finish(std::vector<ColumnArrays>* arrays) {
    for (Column& column : columns_) {
      TP_TRY(InFeature(column.spec().name, column.Finish(budget_, &arrays->emplace_back())));
    }
    return {};
  }

 private:
  static constexpr size_t kMaxCells = 4096;

  // A name's last value wins, except that TensorFlow passes over an empty one for a dense feature.
  bool Replaces(ShortRange feature, int32_t index) const {
    return feature.size != 0 || columns_[index].spec().form == Form::kRagged;
  }

  [[gnu::noinline]] bool AreAllowedLists(const uint8_t* bytes, ShortRange rest) const {
    if (schema_.is_closed && schema_.last != MapField::kFeatureLists) return false;
    ShortRange map;
    return TakeField(bytes, rest, DelimitedTag(FieldOf(MapField::kFeatureLists)), &map) &&
           rest.size == 0;
  }

  // Notes where in the window a record has each column's Feature, if its layout is the usual one.
  [[gnu::noinline]] bool Locate(size_t row, ShortRange* cells) {
    const uint8_t* bytes = records_.window().bytes();
    const auto start = static_cast<uint32_t>(records_.window().Load(row) - bytes);
    ShortRange rest{start, records_.SizeOf(row)};
    ShortRange map;
    if (!TakeField(bytes, rest, DelimitedTag(FieldOf(MapField::kFeatures)), &map)) return false;
    if (rest.size != 0 && !AreAllowedLists(bytes, rest)) return false;
    const Names::Finder finder(names_);
    while (map.size != 0) {
      ShortRange key;
      ShortRange feature;
      if (!TakeEntry(bytes, map, &key, &feature)) return false;
      const int32_t index =
          finder.Find({reinterpret_cast<const char*>(bytes + key.offset), key.size});
      if (index == Names::kAbsent) {
        if (feature.size != 0 && schema_.is_closed) return false;
      } else if (Replaces(feature, index)) {
        cells[index].offset = feature.offset;
        cells[index].size = feature.size;
      }
    }
    return true;
  }

  Status AddToColumn(size_t index, size_t first_row, size_t count) {
    const uint8_t* bytes = records_.window().bytes();
    const size_t stride = columns_.size();
    for (size_t done = 0; done < count; ++done) {
      done +=
          columns_[index].AddShortRows(bytes, &cells_[done * stride + index], stride, count - done);
      if (done == count) break;
      const ShortRange cell = cells_[done * stride + index];
      records_.Select(first_row + done);
      const auto start = static_cast<uint32_t>(records_.bytes() - bytes);
      TP_TRY(AddFeature(columns_[index], {{cell.offset - start, cell.size}}));
    }
    return {};
  }

  [[gnu::noinline]] Status AddAnyRow(size_t row) {
    records_.Select(row);
    TP_TRY(records_.ReadMap(MapField::kFeatures));
    if (schema_.is_closed) TP_TRY(records_.CheckNothingElse(schema_.last));
    for (const Entry& entry : records_.entries()) {
      const int32_t index = names_.Find(records_.Key(entry));
      if (index == Names::kAbsent) {
        if (!schema_.is_closed) continue;
        Status status = CheckHoldsNothing(records_, entry.value);
        if (!status.ok()) return InFeature(records_.Key(entry), std::move(status));
      } else if (Replaces(entry.value.range, index)) {
        found_[index] = entry.value;
      }
    }
    for (size_t index = 0; index < columns_.size(); ++index) {
      const Stored feature = std::exchange(found_[index], {});
      TP_TRY(InFeature(names_[index], AddFeature(columns_[index], feature)));
    }
    return {};
  }

  [[gnu::noinline]] Status AddFeature(Column& column, Stored feature) {
    if (feature.range.size == 0) return column.AddMissing();
    TP_TRY(records_.ReadList(feature));
    return column.Add(records_, budget_);
  }

  ExampleReader& records_;
  const Schema& schema_;
  Names names_;
  std::vector<Column> columns_;
  // For a block of records, and for one that is unusual.
  std::vector<ShortRange> cells_;
  std::vector<Stored> found_;
  // Defaults, padding and compact tensors can each make a batch far larger than its records.
  Budget fixed_budget_{kDefaultMaxBytes};
  Budget budget_{kDefaultMaxBytes};
};

Status ParseInBlocks(ExampleReader& records, const Schema& schema, size_t block,
                     std::vector<ColumnArrays>* arrays, size_t* row) {
  BatchParser features(records, schema);
  ListsParser lists(records, schema);
  *row = records.count();
  TP_TRY(features.Start());
  TP_TRY(lists.Start());
  const bool has_lists = schema.last == MapField::kFeatureLists;
  for (*row = 0; *row < records.count();) {
    size_t end = *row;
    TP_TRY(features.AddRows(block, &end));
    // The same records are still in the window.
    for (; has_lists && *row < end; ++*row) TP_TRY(lists.AddRow(*row));
    *row = end;
  }
  TP_TRY(features.Finish(arrays));
  return lists.Finish(arrays);
}

}  // namespace

Status ParseBatch(ExampleReader& records, const Schema& schema, std::vector<ColumnArrays>* arrays,
                  size_t* row) {
  Status status = ParseInBlocks(records, schema, records.count(), arrays, row);
  if (status.ok() || *row == records.count()) return status;
  return ParseInBlocks(records, schema, 1, arrays, row);
}

}  // namespace tensorproto::example
