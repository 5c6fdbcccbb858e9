#include "formats/example/decode.h"

#include <array>
#include <cstring>

#include "core/wire/output.h"
#include "formats/example/column.h"

namespace tensorproto::example {
namespace {

// A short list in one piece needs no column, whose set-up would cost more than the work.
bool DecodeShort(ExampleReader& example, DecodedFeature* feature) {
  constexpr size_t kMaxBytes = 256;
  if (example.bytes() == nullptr || example.pieces().size() != 1) return false;
  const ShortRange piece = example.pieces()[0];
  const uint8_t* bytes = example.bytes() + piece.offset;
  if (example.kind() == ListKind::kBytes) {
    feature->data = host::Adopt(ArrayType::kUint8, bytes, piece.size);
    return true;
  }
  if (piece.size > kMaxBytes) return false;
  alignas(16) std::array<uint8_t, kMaxBytes * sizeof(int64_t)> values;
  if (example.kind() == ListKind::kFloat) {
    if (piece.size % sizeof(float) != 0) return false;
    for (size_t at = 0; at < piece.size; at += 16) std::memcpy(&values[at], bytes + at, 16);
    feature->data = host::Adopt(ArrayType::kFloat32, values.data(), piece.size);
    return true;
  }
  const DecodedVarints run = DecodeFewVarints(bytes, piece.size, values.data());
  if (run.consumed != piece.size) return false;
  feature->data = host::Adopt(ArrayType::kInt64, values.data(), run.count * sizeof(int64_t));
  return true;
}

[[gnu::noinline]] Status DecodeAny(ExampleReader& example, DecodedFeature* feature) {
  const FeatureSpec spec{.dtype = &DTypeOf(example.kind()), .form = Form::kRagged};
  Column column(spec, 1);
  Budget budget(kDefaultMaxBytes);
  ColumnArrays arrays;
  TP_TRY(column.Add(example, budget));
  TP_TRY(column.Finish(budget, &arrays));
  feature->data = arrays.data;
  feature->offsets = arrays.offsets;
  return {};
}

Status DecodeList(ExampleReader& example, Stored stored, bool copy, DecodedFeature* feature) {
  TP_TRY(example.ReadList(stored));
  feature->kind = static_cast<int32_t>(example.kind());
  const bool is_one_string = example.kind() == ListKind::kBytes && example.pieces().size() == 1;
  if (is_one_string && (!copy || example.bytes() == nullptr)) {
    const Range range = example.RangeOf(example.pieces()[0]);
    const auto take = copy ? host::Clone : host::View;
    feature->data = take(ArrayType::kUint8, example.reader().array(), range);
    return feature->data == kNoHandle ? OutOfMemory(range.size) : Status();
  }
  if (example.kind() == ListKind::kNone || DecodeShort(example, feature)) return {};
  return DecodeAny(example, feature);
}

Status DecodeSteps(ExampleReader& example, Stored list, bool copy,
                   std::vector<DecodedFeature>* features) {
  // Each step becomes several objects, of far more bytes than it is stored in.
  constexpr size_t kMaxSteps = 2'000'000;
  std::vector<ShortRange> steps;
  TP_TRY(example.ReadSteps(list, &steps));
  if (features->size() + steps.size() > kMaxSteps) {
    return Fail(Code::kLimitExceeded, "there are more steps than the limit of {}", {kMaxSteps});
  }
  features->back().steps = static_cast<int32_t>(steps.size());
  for (const ShortRange step : steps)
    TP_TRY(DecodeList(example, {step}, copy, &features->emplace_back()));
  return {};
}

Status DecodeMap(ExampleReader& example, MapField field, bool copy,
                 std::vector<DecodedFeature>* features) {
  TP_TRY(CheckFeatureCount(example.entries().size()));
  for (const Entry& entry : example.entries()) {
    TP_TRY(CheckKey(example.Key(entry)));
    features->push_back(
        {static_cast<int32_t>(entry.key.offset), static_cast<int32_t>(entry.key.size)});
    Status status = field == MapField::kFeatures
                        ? DecodeList(example, entry.value, copy, &features->back())
                        : DecodeSteps(example, entry.value, copy, features);
    if (!status.ok()) return InFeature(example.Key(entry), std::move(status));
  }
  return {};
}

}  // namespace

Status DecodeFeatures(ExampleReader& records, MapField last, bool copy,
                      std::vector<DecodedFeature>* features) {
  records.Select(0);
  TP_TRY(records.ReadMap(MapField::kFeatures));
  TP_TRY(records.CheckNothingElse(last));
  TP_TRY(DecodeMap(records, MapField::kFeatures, copy, features));
  if (last == MapField::kFeatures) return {};
  TP_TRY(records.ReadMap(last));
  return DecodeMap(records, last, copy, features);
}

}  // namespace tensorproto::example
