#pragma once

#include "bindings/bridge/convert.h"
#include "ops/stats.h"

namespace tensorproto {

inline JsValue StatsToJs(uint64_t count, const Stats& stats) {
  return Object({{"count", Number(count)},
                 {"min", Number(stats.min)},
                 {"max", Number(stats.max)},
                 {"mean", Number(stats.mean)},
                 {"std", Number(stats.deviation)},
                 {"zeros", Number(stats.zeros)},
                 {"nans", Number(stats.nans)},
                 {"infinities", Number(stats.infinities)},
                 {"histogram", Object({{"edges", NumbersToJs(stats.edges)},
                                       {"counts", NumbersToJs(stats.counts)}})}});
}

}  // namespace tensorproto
