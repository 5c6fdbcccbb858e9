#include "formats/example/named.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>

namespace tensorproto::example {
namespace {

void KeepLastValues(std::vector<Named>& map) {
  std::map<std::string_view, Named*> firsts;
  std::vector<Named*> kept;
  for (Named& each : map) {
    const auto [first, is_new] = firsts.try_emplace(each.name, &each);
    first->second->value = each.value;
    if (is_new) kept.push_back(&each);
  }
  if (kept.size() == map.size()) return;
  std::vector<Named> distinct;
  distinct.reserve(kept.size());
  for (Named* each : kept) distinct.push_back(std::move(*each));
  map = std::move(distinct);
}

}  // namespace

Status ReadNamed(ExampleParser& record, MapField field, std::vector<Named>* map) {
  TP_TRY(record.ReadMap(field));
  TP_TRY(record.CheckNothingElse(MapField::kFeatureLists));
  TP_TRY(CheckFeatureCount(record.entries().size()));
  map->clear();
  map->reserve(record.entries().size());
  for (const Entry& entry : record.entries()) {
    map->push_back({std::string(record.Key(entry)), entry.value});
    TP_TRY(CheckKey(map->back().name));
  }
  // Names that rise, as a deterministic writer leaves them, cannot repeat.
  if (std::ranges::adjacent_find(*map, std::greater_equal(), &Named::name) != map->end()) {
    KeepLastValues(*map);
  }
  return {};
}

}  // namespace tensorproto::example
