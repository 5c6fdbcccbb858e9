// How an Example and the messages made of Examples are recognised.
#pragma once

#include "formats/common/outline.h"

namespace tensorproto::outline {

inline constexpr std::array kFeature = {Bytes(1, "bytes_list"), Bytes(2, "float_list"),
                                        Bytes(3, "int64_list")};
inline constexpr std::array kFeatureEntry = MapOf(kFeature);
inline constexpr std::array kFeatures = {Message(1, "feature", kFeatureEntry)};
inline constexpr std::array kExample = {Message(1, "features", kFeatures)};

inline constexpr std::array kFeatureList = {Message(1, "feature", kFeature)};
inline constexpr std::array kFeatureListEntry = MapOf(kFeatureList);
inline constexpr std::array kFeatureLists = {Message(1, "feature_list", kFeatureListEntry)};
inline constexpr std::array kSequenceExample = {Message(1, "context", kFeatures),
                                                Message(2, "feature_lists", kFeatureLists)};

// ExampleListWithContext, in which ranking data comes. An ExampleList is one without a context.
inline constexpr std::array kExampleList = {Message(1, "examples", kExample),
                                            Message(2, "context", kExample)};

}  // namespace tensorproto::outline
