// What js/examples/ sends. Each struct stands for its namesake in formats/example/.
#pragma once

#include "bindings/bridge/arguments.h"
#include "formats/example/encode.h"

namespace tensorproto::example {

// @typescript
struct SentFeatureSpec {
  HostList<char> name;
  double dtype;
  double form;
  double encoding;
  HostList<double> shape;
  HostList<HostArray> fallback;
  HostList<char> padding;
  double is_viewed;
};

// @typescript
struct SentSchema {
  HostList<SentFeatureSpec> features;
  HostList<SentFeatureSpec> feature_lists;
};

// @typescript
struct SentValues {
  HostList<char> name;
  double dtype;
  HostArray data;
  HostList<int32_t> offsets;
  HostList<HostArray> strings;
  HostList<int32_t> row_splits;
  double stride;
  HostList<uint8_t> presences;
};

// @typescript
struct SentSequence {
  HostList<char> name;
  HostList<SentValues> steps;
};

// @typescript
struct SentColumns {
  HostList<SentValues> features;
  HostList<SentSequence> feature_lists;
};

inline Values ValuesOf(const SentValues& sent) {
  Values values{.name = ReadText(sent.name),
                .dtype = FindDType(static_cast<int32_t>(sent.dtype)),
                .data = sent.data.handle(),
                .data_bytes = sent.data.size(),
                .offsets = sent.offsets.Read(),
                .row_splits = sent.row_splits.Read(),
                .stride = static_cast<uint64_t>(sent.stride)};
  for (const HostArray& string : sent.strings.Read()) values.strings.push_back(string.handle());
  if (!values.strings.empty()) values.data_bytes = values.offsets.back();
  for (const uint8_t presence : sent.presences.Read()) {
    values.presences.push_back(static_cast<Presence>(presence));
  }
  return values;
}

}  // namespace tensorproto::example
