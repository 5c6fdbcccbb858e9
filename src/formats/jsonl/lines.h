// Turns lines of JSON into records. docs/datasets.md describes their forms. A plain value does not
// say which kind of list it belongs in, so the lines are gone through twice: SurveyLines works out
// the kinds, and ConvertLines writes the records.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "formats/example/reader.h"
#include "listing/names.h"

namespace tensorproto::jsonl {

using example::ListKind;
using example::MapField;

// Why a feature has its kind. Only a guess can still change, from int64 to float32.
// @typescript GROUNDS
enum class Ground : uint8_t { kGuessed, kWritten, kStated };

struct LineFeature {
  std::string name;
  MapField map = MapField::kFeatures;
  ListKind kind = ListKind::kNone;
  Ground ground = Ground::kGuessed;
  // A list must have this many values or, unless it is fixed, a multiple of that.
  uint64_t elements = 1;
  bool is_fixed = false;
  // What has happened to it during this call.
  bool has_changed = false;
  bool has_rounded_integer = false;
  bool has_rounded_float = false;

  bool Takes(uint64_t count) const {
    if (is_fixed || elements == 0) return count == elements;
    return elements == 1 || count % elements == 0;
  }
  // Whether a float that loses digits needs no report: float32 was asked for, or it has had one.
  bool MayRound() const { return ground != Ground::kGuessed || has_rounded_float; }
};

class LineFeatures {
 public:
  // Adds the feature if it is new. The reference stays valid. Names::kVector bytes from the start
  // of `name` must be readable.
  [[gnu::always_inline]] LineFeature& Find(MapField map, std::string_view name) {
    Map& known = maps_[map == MapField::kFeatures ? 0 : 1];
    const int32_t index = known.names.Find(name);
    return index == Names::kAbsent ? Add(known, map, name) : *known.features[index];
  }
  const std::deque<LineFeature>& list() const { return list_; }

 private:
  struct Map {
    Names names;
    std::vector<LineFeature*> features;
  };

  LineFeature& Add(Map& known, MapField map, std::string_view name);

  std::array<Map, 2> maps_;
  std::deque<LineFeature> list_;
};

// A number whose digits float32 does not keep.
struct Loss {
  const LineFeature* feature;
  uint64_t line;
  std::string number;
  bool is_integer;
};

struct ConvertedLines {
  Handle bytes = kNoHandle;
  std::vector<uint32_t> offsets{0};  // Where each record starts, and the last ends.
  std::vector<Loss> losses;          // The first of each sort for each feature.
  uint64_t line_breaks = 0;          // Before the fault, if there is one.
};

// `text` holds whole lines. This gives false at the first fault, which ConvertLines will report.
bool SurveyLines(Reader& text, LineFeatures& features);

// After a fault, `converted` has the records before it.
Status ConvertLines(Reader& text, LineFeatures& features, ConvertedLines* converted);

}  // namespace tensorproto::jsonl
