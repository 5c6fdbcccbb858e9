#include "formats/example/list.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "formats/common/proto_builder.h"
#include "formats/tensor/list.h"

namespace tensorproto {
namespace {

// A Feature's one list.
class FeatureList {
 public:
  explicit FeatureList(MessageView feature) : feature_(feature) {}

  // Finds the list's dtype and length.
  Status Read() {
    constexpr std::array kTypes = {tensorflow::DT_STRING, tensorflow::DT_FLOAT,
                                   tensorflow::DT_INT64};
    Fields field = feature_.fields();
    while (field.Next()) {
      // Lists of one kind add up, and one of another kind replaces them.
      if (field.type() != WireType::kDelimited || field.number() > kTypes.size()) continue;
      if (field.number() == kind_) continue;
      kind_ = field.number();
      dtype_ = FindDType(kTypes[kind_ - 1]);
      lists_ = {field.start(), feature_.range().end() - field.start()};
    }
    TP_TRY(field.Finish());
    if (dtype_ == nullptr) return {};
    return EachPiece([this](Range piece) { return Count(piece); });
  }

  // Null if the feature has no list at all.
  const DType* dtype() const { return dtype_; }
  Shape shape() const { return {count_}; }

  // Visits each string, number or packed run of numbers.
  template <typename Visit>
  Status EachPiece(const Visit& visit) const {
    return feature_.At(lists_).Each(kind_, [&](MessageView list) -> Status {
      Fields field = list.fields();
      while (field.Next()) {
        if (field.Is(1) || field.Is(1, InfoOf(dtype_->field).type)) TP_TRY(visit(field.payload()));
      }
      return field.Finish();
    });
  }

 private:
  Status Count(Range piece) {
    bool whole = true;
    if (dtype_->kind == Kind::kString) {
      ++count_;
    } else if (dtype_->kind == Kind::kFloat) {
      count_ += static_cast<int64_t>(piece.size / sizeof(float));
      whole = piece.size % sizeof(float) == 0;
    } else {
      for (uint64_t at = piece.offset; at < piece.end(); at += Reader::kWindow) {
        const size_t size = std::min<uint64_t>(Reader::kWindow, piece.end() - at);
        const uint8_t* bytes = feature_.reader().Peek(at, size);
        count_ += std::count_if(bytes, bytes + size, [](uint8_t byte) { return byte < 0x80; });
        whole = bytes[size - 1] < 0x80;
      }
    }
    if (whole) return {};
    return FailAt(Code::kMalformed, piece.offset,
                  "expected whole {} values in the list, found {} that end inside one",
                  {dtype_->name, Plural(piece.size, "byte")});
  }

  MessageView feature_;
  uint32_t kind_ = 0;
  const DType* dtype_ = nullptr;
  Range lists_;
  int64_t count_ = 0;
};

// It has no tensor to list, but two files may differ in it.
Status AddEmpty(const std::string& name, const Row& place, Listing& listing) {
  Crc32c where;
  for (const double number : {place.record, place.step, place.index})
    where.Add(&number, sizeof number);
  listing.AddUnlisted("features without a list", where.Add(name.data(), name.size()));
  return {};
}

Status ListFeature(const std::string& name, MessageView feature, Row place, Listing& listing) {
  const Row row = place.With(Source::kFeature, feature.range(), Form::kFeature);
  FeatureList list(feature);
  if (Status status = list.Read(); !status.ok()) return listing.AddBroken(row, std::move(status));
  if (list.dtype() == nullptr) return AddEmpty(name, place, listing);
  TP_TRY(listing.Add(row, list.dtype()->number, list.shape()));
  // In a list of Examples, the index is taken.
  if (list.dtype()->kind != Kind::kString || !std::isnan(place.index)) return {};
  place.index = -1;
  return list.EachPiece([&](Range value) {
    ++place.index;
    if (!IsPlainlyTensor(feature.At(value))) return Status();
    return listing.AddProto(feature.reader(), place.With(Source::kEmbedded, value));
  });
}

// Writers put a map's entries in any order, and often in another one for each record.
std::vector<NamedRange> ByName(const NamedRanges& map) {
  std::vector<NamedRange> sorted = map.list();
  std::ranges::sort(sorted, {}, &NamedRange::name);
  return sorted;
}

}  // namespace

Status ListExample(MessageView example, Row place, Listing& listing) {
  NamedRanges features;
  NamedRanges feature_lists;
  Fields field = example.fields();
  while (field.Next()) {
    if (!field.Is(1) && !field.Is(2)) {
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected an Example's features, found field {} of another message",
                    {field.number()});
    }
    TP_TRY(example.At(field.payload()).ReadMap(1, field.Is(1) ? &features : &feature_lists));
  }
  TP_TRY(field.Finish());

  for (const auto& [name, feature] : ByName(features)) {
    place.name = listing.Intern(name);
    TP_TRY(ListFeature(name, example.At(feature), place, listing));
  }
  for (const auto& [name, steps] : ByName(feature_lists)) {
    place.name = listing.Intern(name);
    place.step = -1;
    TP_TRY(example.At(steps).Each(1, [&](MessageView feature) {
      ++place.step;
      return ListFeature(name, feature, place, listing);
    }));
    if (place.step < 0) TP_TRY(AddEmpty(name, place, listing));
  }
  return {};
}

Status ListExampleList(MessageView list, Row place, Listing& listing) {
  constexpr uint32_t kExamples = 1, kContext = 2;
  TP_TRY(list.Each(kContext,
                   [&](MessageView context) { return ListExample(context, place, listing); }));
  place.index = -1;
  return list.Each(kExamples, [&](MessageView example) {
    ++place.index;
    const size_t before = listing.rows().size();
    Status status = ListExample(example, place, listing);
    if (listing.rows().size() == before) {
      listing.AddUnlisted("empty examples", Crc32c().Add(&place.record, sizeof place.record));
    }
    return status;
  });
}

Status FeatureToProto(MessageView feature, Handle* proto) {
  FeatureList list(feature);
  TP_TRY(list.Read());
  if (list.dtype() == nullptr) return Fail(Code::kMalformed, "expected a list, found none");
  const auto write = [&](ProtoBuilder& out) {
    out.Header(list.dtype()->number, list.shape());
    // A lone number is also a packed run of one.
    return list.EachPiece([&](Range piece) {
      out.Field(list.dtype()->field, piece);
      return Status();
    });
  };
  return BuildProto(feature.reader(), write, proto);
}

}  // namespace tensorproto
