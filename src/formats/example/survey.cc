#include "formats/example/survey.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "listing/names.h"

namespace tensorproto::example {
namespace {

// Goes through one of the two maps of each record.
class MapSurvey {
 public:
  MapSurvey(ExampleReader& records, MapField map, std::vector<Sighting>* sightings)
      : records_(records), map_(map), sightings_(sightings) {}

  // Adds the record that is selected.
  Status Add(size_t row) {
    TP_TRY(records_.ReadMap(map_));
    // A name's last value wins.
    for (const Entry& entry : std::views::reverse(records_.entries())) {
      const std::string_view key = records_.Key(entry);
      int32_t index = names_.Find(key);
      if (index == Names::kAbsent) {
        TP_TRY(CheckKey(key));
        TP_TRY(CheckFeatureCount(names_.size() + 1));
        index = names_.Add(key);
        seen_.emplace_back();
      }
      if (std::exchange(seen_[index].last_row, row) == row) continue;
      Status status =
          map_ == MapField::kFeatures ? AddList(index, entry.value) : AddSteps(index, entry.value);
      if (!status.ok()) return InFeature(names_[index], std::move(status));
    }
    return {};
  }

 private:
  struct Seen {
    size_t last_row = SIZE_MAX;
    // For each kind of list, one more than the index of its sighting, or 0.
    std::array<size_t, 4> sightings{};
  };

  Status AddSteps(int32_t index, Stored list) {
    steps_.clear();
    TP_TRY(records_.ReadSteps(list, &steps_));
    for (const ShortRange step : steps_) TP_TRY(AddList(index, {step}));
    return {};
  }

  Status AddList(int32_t index, Stored feature) {
    TP_TRY(records_.ReadList(feature));
    const ListKind kind = records_.kind();
    if (kind == ListKind::kNone && map_ == MapField::kFeatures) return {};
    size_t& place = seen_[index].sightings[FieldOf(kind)];
    if (place == 0) {
      sightings_->push_back({std::string(names_[index]), map_, kind, seen_[index].last_row});
      place = sightings_->size();
    }
    Sighting& sighting = (*sightings_)[place - 1];
    const uint64_t length = records_.CountValues();
    ++sighting.count;
    sighting.shortest = std::min(sighting.shortest, length);
    sighting.longest = std::max(sighting.longest, length);
    return {};
  }

  ExampleReader& records_;
  MapField map_;
  std::vector<Sighting>* sightings_;
  Names names_;
  std::vector<Seen> seen_;
  std::vector<ShortRange> steps_;
};

}  // namespace

Status Survey(ExampleReader& records, MapField last, std::vector<Sighting>* sightings,
              size_t* row) {
  MapSurvey features(records, MapField::kFeatures, sightings);
  MapSurvey lists(records, MapField::kFeatureLists, sightings);
  for (*row = 0; *row < records.count(); ++*row) {
    records.Select(*row);
    TP_TRY(features.Add(*row));
    TP_TRY(records.CheckNothingElse(last));
    if (last == MapField::kFeatureLists) TP_TRY(lists.Add(*row));
  }
  return {};
}

}  // namespace tensorproto::example
