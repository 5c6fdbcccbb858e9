// Holds the batch parsers, the lister, the decoder and the encoder to the generated classes. The
// input is one record. It is parsed as it is, and again behind enough padding to keep it out of the
// heap.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/stubs/logging.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "core/wire/varint.h"
#include "formats/example/decode.h"
#include "formats/example/encode.h"
#include "formats/example/gather.h"
#include "formats/example/list.h"
#include "formats/example/parse.h"
#include "formats/example/survey.h"
#include "formats/tfrecord/framing.h"
#include "formats/tfrecord/scan.h"
#include "formats/tfrecord/screen.h"
#include "listed.h"
#include "native_host.h"
#include "tensorflow/example.pb.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::fuzz {
namespace {

using namespace example;  // NOLINT(*-using-namespace)

template <typename Item>
std::string BytesOfItems(const Item* items, size_t count) {
  return count == 0 ? "" : std::string(reinterpret_cast<const char*>(items), count * sizeof(Item));
}

// A feature as a column holds it.
struct Flat {
  ListKind kind;
  std::string data;
  std::vector<int32_t> offsets{0};
  int32_t count = 0;

  explicit Flat(const tensorflow::Feature& feature)
      : kind(static_cast<ListKind>(feature.kind_case())) {
    const auto& floats = feature.float_list().value();
    const auto& integers = feature.int64_list().value();
    data =
        BytesOfItems(floats.data(), floats.size()) + BytesOfItems(integers.data(), integers.size());
    for (const std::string& item : feature.bytes_list().value()) {
      data += item;
      offsets.push_back(static_cast<int32_t>(data.size()));
    }
    count = floats.size() + integers.size() + feature.bytes_list().value_size();
  }

  const DType* dtype() const { return kind == ListKind::kNone ? nullptr : &DTypeOf(kind); }
};

// Parses the record twice over, as a batch of two.
bool Parse(const std::string& record, const FeatureSpec& spec, ColumnArrays* column) {
  const auto size = static_cast<uint32_t>(record.size());
  const std::vector<ShortRange> ranges{{0, size}, {size, size}};
  ExampleReader records(Hold(record + record), 2 * record.size(), ranges);
  std::vector<ColumnArrays> columns;
  size_t row = 0;
  if (!ParseBatch(records, {{spec}}, &columns, &row).ok()) return false;
  *column = columns[0];
  return true;
}

void CheckColumns(const std::string& record, const std::string& name, const Flat& flat) {
  const DType* dtype = flat.dtype() != nullptr ? flat.dtype() : &DTypeOf(ListKind::kFloat);
  ColumnArrays column;
  FUZZ_CHECK(Parse(record, {name, dtype, example::Form::kRagged}, &column));
  FUZZ_CHECK(column.steps == 2 * flat.count && BytesOf(column.data) == flat.data + flat.data);
  if (flat.kind == ListKind::kBytes) {
    FUZZ_CHECK(BytesOf(column.offsets)
                   .starts_with(BytesOfItems(flat.offsets.data(), flat.offsets.size())));
  }
  // Unlike protobuf, TensorFlow passes over a dense feature's last value if that has no list.
  if (flat.kind == ListKind::kNone) return;
  FUZZ_CHECK(
      Parse(record, {name, dtype, example::Form::kFixed, Encoding::kList, {flat.count}}, &column));
  FUZZ_CHECK(BytesOf(column.data) == flat.data + flat.data);
  FUZZ_CHECK(!Parse(record, {name, dtype, example::Form::kFixed, Encoding::kList, {flat.count + 1}},
                    &column));
  FUZZ_CHECK(Parse(record, {name, dtype, example::Form::kPadded}, &column) &&
             column.steps == flat.count);

  const DType* int32 = FindDType(tensorflow::DT_INT32);
  if (flat.kind == ListKind::kBytes) {
    for (const Encoding encoding : {Encoding::kRaw, Encoding::kTensor}) {
      Parse(record, {name, int32, example::Form::kFixed, encoding, {2}}, &column);
    }
  }
  if (flat.kind != ListKind::kInt64) return;
  std::string narrow;
  bool fits = true;
  for (size_t at = 0; at < flat.data.size(); at += sizeof(int64_t)) {
    int64_t value = 0;
    std::memcpy(&value, &flat.data[at], sizeof value);
    fits &= value == static_cast<int32_t>(value);
    narrow += flat.data.substr(at, sizeof(int32_t));
  }
  FUZZ_CHECK(Parse(record, {name, int32, example::Form::kRagged}, &column) == fits);
  FUZZ_CHECK(!fits || BytesOf(column.data) == narrow + narrow);
}

void CheckEncoding(tensorflow::Example& example) {
  std::vector<Values> columns;
  for (auto& [name, feature] : *example.mutable_features()->mutable_feature()) {
    const Flat flat(feature);
    columns.push_back({.name = name,
                       .dtype = flat.dtype(),
                       .data = Hold(flat.data),
                       .data_bytes = flat.data.size(),
                       .offsets = flat.offsets,
                       .stride = static_cast<uint64_t>(flat.count)});
  }
  Handle bytes = kNoHandle;
  std::vector<uint32_t> ends;
  FUZZ_CHECK(EncodeExamples(columns, 1, &bytes, &ends).ok());
  tensorflow::Example again;
  FUZZ_CHECK(again.ParseFromString(BytesOf(bytes)));
  FUZZ_CHECK(again.features().feature_size() == example.features().feature_size());
  for (const auto& [name, feature] : again.features().feature()) {
    const Flat found(feature);
    const Flat expected(example.features().feature().at(name));
    FUZZ_CHECK(found.kind == expected.kind && found.data == expected.data &&
               found.offsets == expected.offsets);
  }
  std::string deterministic;
  {
    google::protobuf::io::StringOutputStream output(&deterministic);
    google::protobuf::io::CodedOutputStream coded(&output);
    coded.SetSerializationDeterministic(true);
    again.SerializeToCodedStream(&coded);
  }
  FUZZ_CHECK(deterministic == BytesOf(bytes));
}

// These may fail, but what they give must be what the class holds.
void CheckWholeRecord(const std::string& record, const tensorflow::Example* example) {
  const ShortRange whole{0, static_cast<uint32_t>(record.size())};
  ExampleReader reader(Hold(record), record.size(), {&whole, 1});
  std::vector<Sighting> sightings;
  size_t row = 0;
  if (Survey(reader, MapField::kFeatures, &sightings, &row).ok() && example != nullptr) {
    for (const Sighting& sighting : sightings) {
      const Flat flat(example->features().feature().at(sighting.name));
      FUZZ_CHECK(sighting.kind == flat.kind &&
                 sighting.longest == static_cast<uint64_t>(flat.count));
    }
  }
  std::vector<DecodedFeature> features;
  if (!DecodeFeatures(reader, MapField::kFeatureLists, true, &features).ok() || example == nullptr)
    return;
  const auto lists =
      std::ranges::find_if(features, [](const auto& each) { return each.steps >= 0; });
  std::vector<std::string> seen;
  for (auto at = std::make_reverse_iterator(lists); at != features.rend(); ++at) {
    const std::string name = record.substr(at->key_offset, at->key_size);
    if (std::ranges::count(seen, name) != 0) continue;
    seen.push_back(name);
    const Flat flat(example->features().feature().at(name));
    FUZZ_CHECK(at->kind == static_cast<int32_t>(flat.kind));
    FUZZ_CHECK(at->kind == 0 || BytesOf(at->data) == flat.data);
  }
  FUZZ_CHECK(seen.size() == example->features().feature().size());
}

void CheckFeatureList(const std::string& record, const std::string& name,
                      const tensorflow::FeatureList& list) {
  const DType* dtype = &DTypeOf(ListKind::kFloat);
  std::string data;
  std::vector<int32_t> splits{0};
  bool is_mixed = false;
  bool has_kind = false;
  for (const tensorflow::Feature& step : list.feature()) {
    const Flat flat(step);
    data += flat.data;
    splits.push_back(splits.back() + flat.count);
    if (flat.dtype() == nullptr) continue;
    is_mixed |= std::exchange(has_kind, true) && flat.dtype() != dtype;
    dtype = flat.dtype();
  }
  const ShortRange whole{0, static_cast<uint32_t>(record.size())};
  ExampleReader reader(Hold(record), record.size(), {&whole, 1});
  std::vector<ColumnArrays> columns;
  size_t row = 0;
  Schema schema{.feature_lists = {{name, dtype, example::Form::kRagged}},
                .last = MapField::kFeatureLists};
  FUZZ_CHECK(ParseBatch(reader, schema, &columns, &row).ok() == !is_mixed);
  if (is_mixed) return;
  FUZZ_CHECK(BytesOf(columns[0].data) == data);
  FUZZ_CHECK(BytesOf(columns[0].row_splits) == BytesOfItems(splits.data(), splits.size()));

  bool are_single = true;
  for (size_t step = 0; step < splits.size(); ++step)
    are_single &= std::cmp_equal(splits[step], step);
  schema.feature_lists[0].form = example::Form::kFixed;
  columns.clear();
  FUZZ_CHECK(ParseBatch(reader, schema, &columns, &row).ok() == are_single);
  FUZZ_CHECK(!are_single || BytesOf(columns[0].data) == data);
}

// The record comes twice, as a feature's first row and its later ones take different paths.
void CheckGathering(const std::string& record, const tensorflow::Example& example) {
  const ShortRange whole{0, static_cast<uint32_t>(record.size())};
  const std::vector<ShortRange> twice{whole, whole};
  ExampleReader reader(Hold(record), record.size(), twice);
  std::vector<example::GatheredFeature> features;
  size_t row = 0;
  // It refuses a record with other fields, which the class keeps as unknown ones.
  if (!GatherFeatures(reader, &features, &row).ok()) return;
  for (const example::GatheredFeature& feature : features) {
    const Flat flat(example.features().feature().at(feature.name));
    FUZZ_CHECK(feature.records == std::vector<int32_t>({0, 1}));
    FUZZ_CHECK(BytesOf(feature.arrays.data) == flat.data + flat.data);
  }
}

// The listing may fail, but each row that it gives must be what the class holds.
void CheckListing(const std::string& record, const tensorflow::SequenceExample* example) {
  Reader reader = ReaderOf(record);
  Listing listing;
  const bool is_listed = ListExample(MessageView(reader), {}, listing).ok();
  const std::vector<ShortRange> whole{{0, static_cast<uint32_t>(record.size())}};
  const bool is_sound =
      ScreenRecords({reader.array(), reader.size(), whole}, MessageKind::kSequenceExample)
          .doubtful.empty();
  FUZZ_CHECK(!is_sound || (is_listed && listing.errors().empty()));
  if (!is_listed || example == nullptr) return;
  FUZZ_CHECK(listing.errors().empty());
  for (const Row& row : listing.rows()) {
    if (row.source != static_cast<double>(Source::kFeature)) continue;
    const auto index = static_cast<size_t>(row.name);
    const auto start = static_cast<size_t>(index == 0 ? 0 : listing.text_ends()[index - 1]);
    const std::string name =
        listing.texts().substr(start, static_cast<size_t>(listing.text_ends()[index]) - start);
    const tensorflow::Feature& feature =
        std::isnan(row.step)
            ? example->context().feature().at(name)
            : example->feature_lists().feature_list().at(name).feature(static_cast<int>(row.step));
    const Flat flat(feature);
    FUZZ_CHECK(flat.dtype() != nullptr && row.dtype == flat.dtype()->number);
    FUZZ_CHECK(ShapeOf(listing, row) == Shape{flat.count});
    for (const float value : feature.float_list().value())
      FUZZ_CHECK(!is_sound || std::isfinite(value));
  }
  ReadRows(record, listing);
}

void CheckSequence(const std::string& record) {
  tensorflow::SequenceExample example;
  const bool is_valid = example.ParseFromString(record);
  CheckListing(record, is_valid ? &example : nullptr);
  if (!is_valid) return;
  for (const auto& [name, list] : example.feature_lists().feature_list()) {
    if (name.size() <= kMaxKeyBytes) CheckFeatureList(record, name, list);
  }
}

// Enough copies of the record for the checksum of a whole window, with one byte changed.
void CheckFraming(const std::string& record) {
  const size_t framed = kRecordHeaderBytes + record.size() + kRecordCrcBytes;
  const std::vector<uint32_t> sizes(8000 / framed + 2, record.size());
  std::string file;
  for (size_t i = 0; i < sizes.size(); ++i) {
    file.append(kRecordHeaderBytes, '\0').append(record).append(kRecordCrcBytes, '\0');
  }
  const Handle sealed = Hold(file);
  SealRecords(sealed, sizes);
  file = BytesOf(sealed);
  const auto sound_records = [&file] {
    Reader reader(Hold(file), file.size());
    Scan scan;
    (void)ScanRecords(reader, Framing::kTfRecord, &scan);
    return scan.payloads.size();
  };
  FUZZ_CHECK(sound_records() == sizes.size());
  const size_t changed = std::hash<std::string>()(record) % file.size();
  file[changed] ^= 1;
  FUZZ_CHECK(sound_records() == changed / framed);
}

void Check(const std::string& record) {
  constexpr size_t kMaxChecked = 8;
  const google::protobuf::LogSilencer silencer;
  tensorflow::Example example;
  const bool is_valid = example.ParseFromString(record);
  CheckWholeRecord(record, is_valid ? &example : nullptr);
  CheckSequence(record);
  CheckFraming(record);
  if (!is_valid) {
    ColumnArrays column;
    Parse(record, {"a", &DTypeOf(ListKind::kInt64), example::Form::kRagged}, &column);
    return;
  }
  const std::string padded =
      "\x7a\x80\x80\x04" + std::string(RecordWindow::kMaxRecord, 'x') + record;
  std::vector<std::string> names;
  for (const auto& [name, feature] : example.features().feature()) names.push_back(name);
  if (std::ranges::any_of(names, [](const auto& name) { return name.size() > kMaxKeyBytes; }))
    return;
  std::ranges::sort(names);
  names.resize(std::min(names.size(), kMaxChecked));
  for (const std::string& name : names) {
    const Flat flat(example.features().feature().at(name));
    CheckColumns(record, name, flat);
    if (name == names[0]) CheckColumns(padded, name, flat);
  }
  CheckGathering(record, example);
  CheckEncoding(example);
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Check(std::string(tensorproto::fuzz::View(data, size)));
  return 0;
}
