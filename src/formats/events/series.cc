#include "formats/events/series.h"

#include <algorithm>
#include <array>
#include <bit>

#include "formats/events/list.h"
#include "tensor/decode.h"
#include "values/numbers.h"
#include "wire/message_view.h"
#include "wire/varint.h"

namespace tensorproto::events {
namespace {

// Of Event.
constexpr uint32_t kWallTime = 1, kStep = 2, kSummary = 5;
// Of Summary.
constexpr uint32_t kValue = 1;
// Of Summary.Value.
constexpr uint32_t kTag = 1, kSimpleValue = 2, kNodeName = 7, kTensor = 8, kMetadata = 9;

// Visits each Summary.Value of an event, once `point` has its step and time.
template <typename Visit>
Status EachValue(MessageView event, Point* point, const Visit& visit) {
  Fields field = event.fields();
  while (field.Next()) {
    if (field.Is(kWallTime, WireType::kFixed64)) {
      point->wall_time = std::bit_cast<double>(field.value());
    } else if (field.Is(kStep, WireType::kVarint)) {
      point->step = static_cast<double>(static_cast<int64_t>(field.value()));
    } else if (field.number() <= kStep) {
      return Fail(Code::kWrongFormat,
                  "expected an Event's time or step, found field {} of another message",
                  {field.number()});
    }
  }
  TP_TRY(field.Finish());
  return event.Each(kSummary, [&](MessageView summary) { return summary.Each(kValue, visit); });
}

Status IsOfScalarsPlugin(MessageView value, bool* is_scalar) {
  constexpr uint32_t kPluginData = 1, kPluginName = 1;
  return value.Each(kMetadata, [&](MessageView metadata) {
    return metadata.Each(kPluginData, [&](MessageView data) -> Status {
      std::string plugin;
      TP_TRY(data.Text(kPluginName, &plugin));
      *is_scalar = plugin == "scalars";
      return {};
    });
  });
}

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

// A float32 scalar as writers lay it out: the dtype, perhaps an empty shape, and then four bytes of
// tensor_content or float_val.
[[gnu::always_inline]] inline bool IsPlainFloat(const uint8_t* bytes, ShortRange tensor) {
  constexpr uint16_t kFloatDType = 0x0108, kEmptyShape = 0x0012;
  constexpr uint16_t kContent = 0x0422, kFloatVal = 0x042a;
  const uint8_t* at = bytes + tensor.offset;
  if (tensor.size != 8 && (tensor.size != 10 || Load<uint16_t>(at + 2) != kEmptyShape))
    return false;
  const auto field = Load<uint16_t>(at + tensor.size - 6);
  return Load<uint16_t>(at) == kFloatDType && (field == kContent || field == kFloatVal);
}

// Events in the layout that writers use are walked by pointer. Anything else, and the first value
// of each tag, goes through Fields.
class ScalarReader {
 public:
  ScalarReader(Reader& reader, Scalars& scalars) : reader_(reader), scalars_(scalars) {}

  [[gnu::noinline]] Status AddEvent(const uint8_t* bytes, ShortRange record) {
    point_ = {};
    ShortRange summary;
    if (bytes == nullptr || !ReadPlainEvent(bytes, {0, record.size}, &summary)) {
      point_ = {};
      return EachValue({reader_, {record.offset, record.size}}, &point_,
                       [this](MessageView value) { return AddValue(value); });
    }
    const auto view_of = [&](ShortRange part) {
      return MessageView(reader_, {record.offset + part.offset, part.size});
    };
    for (ShortRange value; TakeField(bytes, summary, DelimitedTag(kValue), &value);) {
      if (!AddPlainValue(bytes, value)) TP_TRY(AddValue(view_of(value)));
    }
    if (summary.size == 0) return {};
    return view_of(summary).Each(kValue, [this](MessageView value) { return AddValue(value); });
  }

 private:
  bool ReadPlainEvent(const uint8_t* bytes, ShortRange rest, ShortRange* summary) {
    constexpr uint8_t kWallTimeTag = 0x09, kStepTag = 0x10;
    if (bytes[0] != kWallTimeTag) return false;
    point_.wall_time = Load<double>(bytes + 1);
    uint32_t used = 1 + sizeof(double);
    if (uint64_t step = 0; bytes[used] == kStepTag) {
      const size_t size = ReadVarint(bytes + used + 1, kMaxVarintBytes, &step);
      if (size == 0) return false;
      point_.step = static_cast<double>(static_cast<int64_t>(step));
      used += 1 + size;
    }
    if (used >= rest.size) return false;
    rest = {used, rest.size - used};
    return TakeField(bytes, rest, DelimitedTag(kSummary), summary) && rest.size == 0;
  }

  bool AddPlainValue(const uint8_t* bytes, ShortRange rest) {
    constexpr uint8_t kSimpleValueTag = 0x15;
    ShortRange tag;
    ShortRange number;
    ShortRange metadata;
    if (!TakeField(bytes, rest, DelimitedTag(kTag), &tag) || tag.size == 0) return false;
    if (rest.size >= 1 + sizeof(float) && bytes[rest.offset] == kSimpleValueTag) {
      number = {rest.offset + 1, sizeof(float)};
      rest = {number.end(), rest.end() - number.end()};
    } else if (!TakeField(bytes, rest, DelimitedTag(kTensor), &number) ||
               !IsPlainFloat(bytes, number)) {
      return false;
    }
    TakeField(bytes, rest, DelimitedTag(kMetadata), &metadata);
    const int32_t index =
        scalars_.tags.Find({reinterpret_cast<const char*>(bytes + tag.offset), tag.size});
    if (rest.size != 0 || index == Names::kAbsent) return false;
    AddPoint(index, Load<float>(bytes + number.end() - sizeof(float)));
    return true;
  }

  [[gnu::noinline]] Status AddValue(MessageView value) {
    uint32_t kind = 0;
    Range payload;
    double number = 0;
    Fields field = value.fields();
    while (field.Next()) {
      const bool is_simple = field.Is(kSimpleValue, WireType::kFixed32);
      if (!is_simple && !field.Is(kTensor)) continue;
      kind = field.number();
      payload = field.payload();
      if (is_simple) number = std::bit_cast<float>(static_cast<uint32_t>(field.value()));
    }
    TP_TRY(field.Finish());
    std::string tag;
    TP_TRY(value.Text(kTag, &tag));
    if (tag.empty()) TP_TRY(value.Text(kNodeName, &tag));
    const std::string padded = tag + std::string(Names::kVector, '\0');
    int32_t index = scalars_.tags.Find({padded.data(), tag.size()});
    if (index == Names::kAbsent) {
      bool is_scalar = kind == kSimpleValue;
      if (!is_scalar) TP_TRY(IsOfScalarsPlugin(value, &is_scalar));
      index = scalars_.tags.Add(tag);
      scalars_.is_scalar.push_back(is_scalar);
    }
    if (kind == kSimpleValue || (kind == kTensor && ReadNumber(value.At(payload), &number))) {
      AddPoint(index, number);
    }
    return {};
  }

  void AddPoint(int32_t tag, double value) {
    scalars_.points.push_back({static_cast<double>(tag), point_.step, point_.wall_time, value});
  }

  Reader& reader_;
  Scalars& scalars_;
  Point point_{};
};

// `value` is a google.protobuf.Value. TensorBoard shows only these three kinds of it.
Status AddHparam(const std::string& name, MessageView value, std::vector<Hparam>* hparams) {
  constexpr uint32_t kNumber = 2, kString = 3, kBool = 4;
  Fields field = value.fields();
  while (field.Next()) {
    if (field.Is(kNumber, WireType::kFixed64)) {
      hparams->push_back({name, std::bit_cast<double>(field.value())});
    } else if (field.Is(kBool, WireType::kVarint)) {
      hparams->push_back({name, field.value() != 0});
    } else if (field.Is(kString)) {
      hparams->push_back({name, value.reader().ReadString(field.payload())});
    }
  }
  return field.Finish();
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

Status FindHparams(Handle bytes, uint64_t size, std::span<const ShortRange> records, bool* is_found,
                   std::vector<Hparam>* hparams, size_t* row) {
  constexpr std::string_view kSessionStart = "_hparams_/session_start_info";
  Reader reader(bytes, size);
  NamedRanges values;
  Point point{};
  for (*row = 0; *row < records.size() && !*is_found; ++*row) {
    const MessageView event(reader, {records[*row].offset, records[*row].size});
    TP_TRY(EachValue(event, &point, [&](MessageView value) -> Status {
      Range tag;
      TP_TRY(value.Bytes(kTag, &tag));
      if (tag.size != kSessionStart.size() || reader.ReadString(tag) != kSessionStart) return {};
      *is_found = true;
      return ReadHparams(value, &values);
    }));
  }
  for (const auto& [name, range] : values.list()) TP_TRY(AddHparam(name, {reader, range}, hparams));
  return {};
}

}  // namespace tensorproto::events
