// Takes the scalars and hyperparameters out of a run of Events, and passes over all else.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/base/status.h"
#include "listing/names.h"
#include "listing/window.h"

namespace tensorproto::events {

struct Point {
  int64_t tag;  // Its number in Scalars.
  double step;
  double wall_time;
  double value;
};

struct Scalars {
  Names tags;
  // For each tag, whether its first value here says that it belongs to the scalars plugin. A run's
  // first value decides for the tag, as in TensorBoard, so only the host can tell which count.
  std::vector<bool> is_scalar;
  std::vector<Point> points;
};

// `bytes` has `size` of them. After a failure of either function, `row` is the record at fault.
Status ReadScalars(Handle bytes, uint64_t size, std::span<const ShortRange> records,
                   Scalars* scalars, size_t* row);

// For each tag in turn, all its steps, then its wall times, then its values. `sizes` gets how many
// points each has.
std::vector<double> ColumnsByTag(const Scalars& scalars, std::vector<uint32_t>* sizes);

struct Hparam {
  std::string name;
  std::variant<double, bool, std::string> value;
};

// What the hparams plugin logs when a training starts.
struct SessionStart {
  double wall_time = 0;
  std::vector<Hparam> hparams;
};

// Finds every start of a session, in the order of the records.
Status FindSessionStarts(Handle bytes, uint64_t size, std::span<const ShortRange> records,
                         std::vector<SessionStart>* starts, size_t* row);

}  // namespace tensorproto::events
