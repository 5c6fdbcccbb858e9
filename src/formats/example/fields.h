// The numbers of the fields of an Example and its relatives, for those who walk or write them.
#pragma once

#include <cstdint>

#include "core/wire/map_entry.h"
#include "tensorflow/example.pb.h"

namespace tensorproto::example {

// The members are the fields of Feature, by number.
// @typescript LIST_KINDS
enum class ListKind : uint8_t { kNone, kBytes, kFloat, kInt64 };

static_assert(static_cast<int>(ListKind::kBytes) == tensorflow::Feature::kBytesListFieldNumber);
static_assert(static_cast<int>(ListKind::kFloat) == tensorflow::Feature::kFloatListFieldNumber);
static_assert(static_cast<int>(ListKind::kInt64) == tensorflow::Feature::kInt64ListFieldNumber);

// The fields of SequenceExample. An Example has only the first.
enum class MapField : uint8_t {
  kFeatures = tensorflow::SequenceExample::kContextFieldNumber,
  kFeatureLists = tensorflow::SequenceExample::kFeatureListsFieldNumber,
};

static_assert(static_cast<int>(MapField::kFeatures) == tensorflow::Example::kFeaturesFieldNumber);

// The entries of both maps.
inline constexpr uint32_t kEntryField = tensorflow::Features::kFeatureFieldNumber;
static_assert(kEntryField == tensorflow::FeatureLists::kFeatureListFieldNumber);

inline constexpr uint32_t kStepField = tensorflow::FeatureList::kFeatureFieldNumber;

// The values of all three kinds of list.
inline constexpr uint32_t kItemField = tensorflow::BytesList::kValueFieldNumber;
static_assert(kItemField == tensorflow::FloatList::kValueFieldNumber);
static_assert(kItemField == tensorflow::Int64List::kValueFieldNumber);

constexpr uint32_t FieldOf(ListKind kind) { return static_cast<uint32_t>(kind); }
constexpr uint32_t FieldOf(MapField field) { return static_cast<uint32_t>(field); }

}  // namespace tensorproto::example
