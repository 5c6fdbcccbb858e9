#include "formats/example/gather.h"

#include <memory>
#include <numeric>
#include <ranges>
#include <utility>

#include "listing/names.h"

namespace tensorproto::example {
namespace {

// The column of one name, and its Features in the window that wait to be added to it.
struct Gathering {
  FeatureSpec spec;
  std::unique_ptr<Column> column;
  std::vector<int32_t> records;
  std::vector<ShortRange> waiting;
  size_t last_row = SIZE_MAX;
  // Most features are in every record, so the last of `records` are kept as a run of numbers.
  size_t run_start = SIZE_MAX;
  size_t run_end = SIZE_MAX;

  [[gnu::always_inline]] void Wait(size_t row, ShortRange feature) {
    waiting.push_back(feature);
    run_end = row + 1;
  }

  // Undoes Wait, if that was last called for `row`.
  void TakeBack(size_t row) {
    if (run_end != row + 1) return;
    waiting.pop_back();
    run_end = row;
  }

  void EndRun() {
    const auto known = static_cast<ptrdiff_t>(records.size());
    records.resize(known + (run_end - run_start));
    std::iota(records.begin() + known, records.end(), static_cast<int32_t>(run_start));
    run_start = run_end = SIZE_MAX;
  }
};

class Gatherer {
 public:
  Gatherer(ExampleReader& records, size_t* row) : records_(records), row_(row) {}

  // As in ParseBatch, the records of a window are walked first, and then added a column at a time.
  Status AddWindow() {
    const bool is_loaded = records_.window().Load(*row_) != nullptr;
    const size_t end = is_loaded ? records_.window().end() : *row_ + 1;
    for (; *row_ < end; ++*row_) TP_TRY(Walk());
    for (Gathering* feature : std::exchange(touched_, {})) {
      TP_TRY(InFeature(feature->spec.name, AddWaiting(*feature)));
    }
    *row_ = end;
    return {};
  }

  Status Finish(std::vector<GatheredFeature>* features) {
    for (const auto& feature : features_) {
      if (!feature->column) continue;
      GatheredFeature& gathered = features->emplace_back(feature->spec.name, feature->spec.dtype,
                                                         std::move(feature->records));
      TP_TRY(InFeature(gathered.name, feature->column->Finish(budget_, &gathered.arrays)));
    }
    return {};
  }

 private:
  // Takes the entries of the usual record, which has one map of names that are known. It gives
  // false at the first that is unusual, and Walk then takes the record again.
  [[gnu::noinline]] bool WalkUsual() {
    const size_t row = *row_;
    const uint8_t* bytes = records_.window().bytes();
    ShortRange rest{OffsetOfRecord(), records_.SizeOf(row)};
    ShortRange map;
    if (!TakeField(bytes, rest, DelimitedTag(FieldOf(MapField::kFeatures)), &map) || rest.size != 0)
      return false;
    const Names::Finder finder(names_);
    for (ShortRange key, value; TakeEntry(bytes, map, &key, &value);) {
      const int32_t index =
          finder.Find({reinterpret_cast<const char*>(bytes + key.offset), key.size});
      if (index == Names::kAbsent || value.size == 0) return false;
      Gathering& feature = *features_[index];
      if (feature.run_end != row) [[unlikely]] {
        if (feature.run_end == row + 1 || !feature.column) return false;
        StartRun(feature);
      }
      feature.Wait(row, value);
    }
    return map.size == 0;
  }

  [[gnu::noinline]] Status Walk() {
    const size_t row = *row_;
    records_.Select(row);
    const bool is_in_heap = records_.bytes() != nullptr;
    if (is_in_heap && WalkUsual()) return {};
    TP_TRY(records_.ReadMap(MapField::kFeatures));
    TP_TRY(records_.CheckNothingElse(MapField::kFeatures));
    // A name's last value wins.
    for (const Entry& entry : std::views::reverse(records_.entries())) {
      const std::string_view name = records_.Key(entry);
      int32_t index = names_.Find(name);
      if (index == Names::kAbsent) TP_TRY(AddName(name, &index));
      Gathering& feature = *features_[index];
      if (std::exchange(feature.last_row, row) == row) continue;
      feature.TakeBack(row);
      const auto [range, is_in_parts] = entry.value;
      if (range.size == 0) continue;
      if (feature.column && is_in_heap && !is_in_parts) {
        if (feature.run_end != row) StartRun(feature);
        feature.Wait(row, {OffsetOfRecord() + range.offset, range.size});
      } else {
        TP_TRY(InFeature(feature.spec.name, AddAtOnce(feature, entry.value)));
      }
    }
    return {};
  }

  [[gnu::noinline]] void StartRun(Gathering& feature) {
    if (feature.waiting.empty()) touched_.push_back(&feature);
    feature.EndRun();
    feature.run_start = *row_;
  }

  [[gnu::noinline]] Status AddName(std::string_view name, int32_t* index) {
    TP_TRY(CheckKey(name));
    TP_TRY(CheckFeatureCount(names_.size() + 1));
    *index = names_.Add(name);
    features_.push_back(
        std::make_unique<Gathering>(FeatureSpec{.name = std::string(name), .form = Form::kRagged}));
    return {};
  }

  uint32_t OffsetOfRecord() const {
    return static_cast<uint32_t>(records_.bytes() - records_.window().bytes());
  }

  [[gnu::noinline]] Status AddAtOnce(Gathering& feature, Stored value) {
    const size_t row = *row_;
    TP_TRY(AddWaiting(feature));
    records_.Select(*row_ = row);
    TP_TRY(records_.ReadList(value));
    if (records_.kind() == ListKind::kNone) return {};
    if (!feature.column) {
      feature.spec.dtype = &DTypeOf(records_.kind());
      feature.column = std::make_unique<Column>(feature.spec, 0);
    }
    feature.records.push_back(static_cast<int32_t>(row));
    return feature.column->Add(records_, budget_);
  }

  [[gnu::noinline]] Status AddWaiting(Gathering& feature) {
    feature.EndRun();
    const std::vector<ShortRange>& cells = feature.waiting;
    for (size_t done = 0; done < cells.size(); ++done) {
      done += feature.column->AddShortRows(records_.window().bytes(), &cells[done], 1,
                                           cells.size() - done);
      if (done == cells.size()) break;
      const auto record = feature.records.end() - static_cast<ptrdiff_t>(cells.size() - done);
      records_.Select(*row_ = *record);
      TP_TRY(records_.ReadList({{cells[done].offset - OffsetOfRecord(), cells[done].size}}));
      if (records_.kind() == ListKind::kNone) {
        feature.records.erase(record);
      } else {
        TP_TRY(feature.column->Add(records_, budget_));
      }
    }
    feature.waiting.clear();
    return {};
  }

  ExampleReader& records_;
  size_t* row_;
  Names names_;
  std::vector<std::unique_ptr<Gathering>> features_;
  std::vector<Gathering*> touched_;
  Budget budget_{kDefaultMaxBytes};
};

}  // namespace

Status GatherFeatures(ExampleReader& records, std::vector<GatheredFeature>* features, size_t* row) {
  Gatherer gatherer(records, row);
  for (*row = 0; *row < records.count();) TP_TRY(gatherer.AddWindow());
  return gatherer.Finish(features);
}

}  // namespace tensorproto::example
