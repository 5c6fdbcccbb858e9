#include "formats/events/series.h"

#include <algorithm>
#include <array>

#include "core/tensor/decode.h"
#include "formats/events/event.h"
#include "formats/events/hparams.h"
#include "ops/numbers.h"

namespace tensorproto::events {
namespace {

// Whether a TensorProto holds one real number. As in TensorBoard, any other is passed over.
bool ReadNumber(MessageView proto, double* number) {
  Layout layout;
  if (!ScanTensor(proto.reader(), proto.range(), 0, &layout).ok()) return false;
  const DType* dtype = FindDType(layout.dtype);
  if (dtype == nullptr || !dtype->is_numeric() || dtype->kind == Kind::kComplex) return false;
  if (!std::ranges::all_of(layout.shape, [](int64_t size) { return size == 1; })) return false;
  Tensor tensor;
  Warnings warnings;
  if (!DecodeTensor(proto.reader(), proto.range(), {}, &tensor, warnings).ok()) return false;
  alignas(16) std::array<uint8_t, 32> element{};
  host::Read(tensor.data, {0, dtype->width()}, element.data());
  Doubles doubles;
  LoadDoubles(*dtype, element.data(), 1, doubles.data());
  *number = doubles[0];
  return true;
}

class ScalarReader {
 public:
  ScalarReader(Reader& reader, Scalars& scalars) : reader_(reader), scalars_(scalars) {}

  // `bytes` are null for an event that is not in the heap. A tag's first value is never plain, as
  // its metadata has to be read.
  [[gnu::noinline]] Status AddEvent(const uint8_t* bytes, ShortRange record) {
    const size_t before = scalars_.points.size();
    const auto add_known = [&](ShortRange name, int64_t step, double wall_time, float scalar) {
      const int32_t tag =
          scalars_.tags.Find({reinterpret_cast<const char*>(bytes + name.offset), name.size});
      scalars_.points.push_back({tag, static_cast<double>(step), wall_time, scalar});
      return tag != Names::kAbsent;
    };
    if (bytes != nullptr && EachPlainScalar(bytes, record.size, add_known)) return {};
    scalars_.points.resize(before);
    return AddAnyEvent({reader_, {record.offset, record.size}});
  }

 private:
  [[gnu::noinline]] Status AddAnyEvent(MessageView event) {
    EventFields found;
    TP_TRY(ReadEvent(event, &found));
    return EachValue(event, found, [&](MessageView value) { return AddValue(found, value); });
  }

  Status AddValue(const EventFields& event, MessageView value) {
    ValueFields found;
    TP_TRY(ReadValue(value, &found));
    const bool is_simple = found.value.number == Value::kSimpleValueFieldNumber;
    std::string name;
    TP_TRY(value.At(found.name()).AsText(&name));
    const std::string padded = name + std::string(Names::kVector, '\0');
    int32_t tag = scalars_.tags.Find({padded.data(), name.size()});
    if (tag == Names::kAbsent) {
      tensorflow::SummaryMetadata metadata;
      TP_TRY(ReadMetadata(value, &metadata));
      tag = scalars_.tags.Add(name);
      scalars_.is_scalar.push_back(is_simple || metadata.plugin_data().plugin_name() == "scalars");
    }
    double number = found.simple_value;
    if (is_simple || (found.value.number == Value::kTensorFieldNumber &&
                      ReadNumber(value.At(found.value.payload), &number))) {
      scalars_.points.push_back({tag, event.step, event.wall_time, number});
    }
    return {};
  }

  Reader& reader_;
  Scalars& scalars_;
};

Status AddHparam(const std::string& name, MessageView stored, std::vector<Hparam>* hparams) {
  HparamValue hparam;
  TP_TRY(ReadHparam(stored, &hparam));
  if (hparam.has_number_value()) hparams->push_back({name, hparam.number_value()});
  if (hparam.has_bool_value()) hparams->push_back({name, hparam.bool_value()});
  if (hparam.has_string_value()) hparams->push_back({name, hparam.string_value()});
  return {};
}

}  // namespace

Status ReadScalars(Handle bytes, uint64_t size, std::span<const ShortRange> records,
                   Scalars* scalars, size_t* row) {
  Reader reader(bytes, size);
  RecordWindow window(bytes, records);
  ScalarReader events(reader, *scalars);
  scalars->points.reserve(records.size());
  for (*row = 0; *row < records.size(); ++*row) {
    TP_TRY(events.AddEvent(window.Load(*row), records[*row]));
  }
  return {};
}

[[gnu::noinline]] std::vector<double> ColumnsByTag(const Scalars& scalars,
                                                   std::vector<uint32_t>* sizes) {
  sizes->assign(scalars.tags.size(), 0);
  for (const Point& point : scalars.points) ++(*sizes)[point.tag];
  std::vector<double> columns(3 * scalars.points.size());
  std::vector<double*> next{columns.data()};
  for (const size_t size : *sizes) next.push_back(next.back() + 3 * size);
  for (const auto& [tag, step, wall_time, value] : scalars.points) {
    double* to = next[tag]++;
    const size_t size = (*sizes)[tag];
    to[0] = step;
    to[size] = wall_time;
    to[2 * size] = value;
  }
  return columns;
}

Status FindSessionStarts(Handle bytes, uint64_t size, std::span<const ShortRange> records,
                         std::vector<SessionStart>* starts, size_t* row) {
  constexpr std::string_view kSessionStart = "_hparams_/session_start_info";
  Reader reader(bytes, size);
  for (*row = 0; *row < records.size(); ++*row) {
    const MessageView event(reader, {records[*row].offset, records[*row].size});
    EventFields found;
    TP_TRY(ReadEvent(event, &found));
    NamedRanges values;
    bool is_start = false;
    TP_TRY(EachValue(event, found, [&](MessageView value) -> Status {
      Range tag;
      TP_TRY(value.Bytes(Value::kTagFieldNumber, &tag));
      if (tag.size != kSessionStart.size() || reader.ReadString(tag) != kSessionStart) return {};
      is_start = true;
      return LocateHparams(value, &values);
    }));
    if (!is_start) continue;
    starts->push_back({found.wall_time, {}});
    for (const auto& [name, range] : values.list()) {
      TP_TRY(AddHparam(name, {reader, range}, &starts->back().hparams));
    }
  }
  return {};
}

}  // namespace tensorproto::events
