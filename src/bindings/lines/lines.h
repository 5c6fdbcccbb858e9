// What js/examples/lines.ts sends.
#pragma once

#include "bindings/bridge/arguments.h"

namespace tensorproto::jsonl {

// A LineFeature of formats/jsonl/lines.h.
// @typescript
struct SentLineFeature {
  HostList<char> name;
  double is_feature_list;
  double kind;
  double ground;
  double elements;
  double is_fixed;
};

// @typescript
struct SentLines {
  HostArray text;
  HostList<SentLineFeature> features;
};

}  // namespace tensorproto::jsonl
