#include "formats/example/survey.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "formats/common/names.h"

namespace tensorproto::example {
namespace {

struct Seen {
  size_t last_row = SIZE_MAX;
  // For each kind of list, one more than the index of its sighting, or 0.
  std::array<size_t, 4> sightings{};
};

}  // namespace

Status Survey(ExampleReader& records, std::vector<Sighting>* sightings, size_t* row) {
  Names names;
  std::vector<Seen> seen;
  for (*row = 0; *row < records.count(); ++*row) {
    records.Select(*row);
    TP_TRY(records.ReadMap(MapField::kFeatures));
    TP_TRY(records.CheckNothingElse(MapField::kFeatures));
    // A name's last value wins.
    for (const Entry& entry : std::views::reverse(records.entries())) {
      const std::string_view key = records.Key(entry);
      int32_t index = names.Find(key);
      if (index == Names::kAbsent) {
        TP_TRY(CheckKey(key));
        TP_TRY(CheckFeatureCount(names.size() + 1));
        index = names.Add(key);
        seen.emplace_back();
      }
      if (std::exchange(seen[index].last_row, *row) == *row) continue;
      if (Status status = records.ReadList(entry.value); !status.ok()) {
        return InFeature(names[index], std::move(status));
      }
      if (records.kind() == ListKind::kNone) continue;
      size_t& place = seen[index].sightings[static_cast<size_t>(records.kind())];
      if (place == 0) {
        sightings->push_back({std::string(names[index]), records.kind(), *row});
        place = sightings->size();
      }
      Sighting& sighting = (*sightings)[place - 1];
      const uint64_t count = records.CountValues();
      ++sighting.rows;
      sighting.shortest = std::min(sighting.shortest, count);
      sighting.longest = std::max(sighting.longest, count);
    }
  }
  return {};
}

}  // namespace tensorproto::example
