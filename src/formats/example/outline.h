// How an Example and the messages made of Examples are recognised.
#pragma once

#include "formats/example/fields.h"
#include "listing/outline.h"
#include "tensorflow/serving/inference.pb.h"

namespace tensorproto::outline {

inline constexpr std::array kFeature = {Bytes(FieldOf(example::ListKind::kBytes), "bytes_list"),
                                        Bytes(FieldOf(example::ListKind::kFloat), "float_list"),
                                        Bytes(FieldOf(example::ListKind::kInt64), "int64_list")};
inline constexpr std::array kFeatureEntry = MapOf(kFeature);
inline constexpr std::array kFeatures = {Message(example::kEntryField, "feature", kFeatureEntry)};
inline constexpr std::array kExample = {
    Message(FieldOf(example::MapField::kFeatures), "features", kFeatures)};

inline constexpr std::array kFeatureList = {Message(example::kStepField, "feature", kFeature)};
inline constexpr std::array kFeatureListEntry = MapOf(kFeatureList);
inline constexpr std::array kFeatureLists = {
    Message(example::kEntryField, "feature_list", kFeatureListEntry)};
inline constexpr std::array kSequenceExample = {
    Message(FieldOf(example::MapField::kFeatures), "context", kFeatures),
    Message(FieldOf(example::MapField::kFeatureLists), "feature_lists", kFeatureLists)};

// ExampleListWithContext, in which ranking data comes. An ExampleList is one without a context.
inline constexpr std::array kExampleList = {
    Message(tensorflow::serving::ExampleListWithContext::kExamplesFieldNumber, "examples",
            kExample),
    Message(tensorflow::serving::ExampleListWithContext::kContextFieldNumber, "context", kExample)};

}  // namespace tensorproto::outline
