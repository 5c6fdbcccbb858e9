#include "formats/events/list.h"

#include <string>
#include <vector>

#include "core/wire/message.h"
#include "formats/events/event.h"
#include "formats/events/hparams.h"
#include "formats/graph/list.h"
#include "listing/proto_builder.h"
#include "tensorflow/histogram.pb.h"

namespace tensorproto {
namespace {

using events::Event;
using events::HparamValue;
using events::Value;

constexpr int64_t kBucketColumns = 3;

// The left edge, right edge and count of each bucket. As in TensorBoard, the empty buckets at both
// ends are left out, and the outer edges are the smallest and largest value.
Status ReadBuckets(MessageView message, std::vector<double>* buckets) {
  tensorflow::HistogramProto histogram;
  TP_TRY(ParseMessage(message.reader(), message.range(), "HistogramProto", &histogram));
  if (histogram.bucket_size() != histogram.bucket_limit_size()) {
    return FailAt(Code::kSizeMismatch, message.range().offset,
                  "expected a limit for each of the histogram's {}, found {}",
                  {Plural(histogram.bucket_size(), "bucket"), histogram.bucket_limit_size()});
  }
  int first = 0;
  int end = histogram.bucket_size();
  while (first < end && !(histogram.bucket(first) > 0)) ++first;
  while (first < end && !(histogram.bucket(end - 1) > 0)) --end;
  for (int i = first; i < end; ++i) {
    buckets->push_back(i == first ? histogram.min() : histogram.bucket_limit(i - 1));
    buckets->push_back(i == end - 1 ? histogram.max() : histogram.bucket_limit(i));
    buckets->push_back(histogram.bucket(i));
  }
  return {};
}

Shape ShapeOf(const std::vector<double>& buckets) {
  return {static_cast<int64_t>(buckets.size()) / kBucketColumns, kBucketColumns};
}

// Leaves out the doubles, which in these messages are times.
Crc32c TimelessContent(MessageView message) {
  Crc32c content;
  for (Fields field = message.fields(); field.Next();) {
    if (field.type() != WireType::kFixed64) content.Add(message.reader(), field.payload());
  }
  return content;
}

// It is 0 for a kind that TensorBoard does not show.
int32_t DTypeOf(const HparamValue& hparam) {
  if (hparam.has_number_value()) return tensorflow::DT_DOUBLE;
  if (hparam.has_string_value()) return tensorflow::DT_STRING;
  return hparam.has_bool_value() ? tensorflow::DT_BOOL : 0;
}

Status ListHparam(MessageView stored, Row place, Listing& listing) {
  HparamValue hparam;
  TP_TRY(events::ReadHparam(stored, &hparam));
  if (const int32_t dtype = DTypeOf(hparam); dtype != 0) {
    return listing.Add(place.With(Source::kHparam, stored.range(), Form::kHparam), dtype, {});
  }
  listing.AddUnlisted("hyperparameters that are no scalars", TimelessContent(stored));
  return {};
}

// The plugin keeps all that it has in its metadata, beside an empty tensor or none.
Status ListHparams(MessageView value, Row place, Listing& listing) {
  using events::HParamsPluginData;
  NamedRanges hparams;
  TP_TRY(events::LocateHparams(value, &hparams));
  for (const auto& [name, range] : hparams.list()) {
    place.name = listing.Intern(name);
    TP_TRY(ListHparam(value.At(range), place, listing));
  }
  const auto add_record = [&](MessageView record) {
    listing.AddUnlisted("records of an experiment", TimelessContent(record));
    return Status();
  };
  return events::EachPluginContent(value, [&](MessageView content) -> Status {
    TP_TRY(content.Each(HParamsPluginData::kExperimentFieldNumber, add_record));
    return content.Each(HParamsPluginData::kSessionEndInfoFieldNumber, add_record);
  });
}

Status ListValue(MessageView value, Row place, Listing& listing) {
  events::ValueFields found;
  TP_TRY(events::ReadValue(value, &found));
  std::string name;
  TP_TRY(value.At(found.name()).AsText(&name));
  place.name = listing.Intern(name);
  tensorflow::SummaryMetadata metadata;
  if (found.metadata.number != 0) TP_TRY(events::ReadMetadata(value, &metadata));
  const std::string& plugin = metadata.plugin_data().plugin_name();
  if (!plugin.empty()) place.plugin = listing.Intern(plugin);
  if (plugin == "hparams") return ListHparams(value, place, listing);

  const Range bytes = found.value.payload;
  switch (found.value.number) {
    case Value::kSimpleValueFieldNumber:
      return listing.Add(place.With(Source::kSimpleValue, bytes, Form::kFloat),
                         tensorflow::DT_FLOAT, {});
    case Value::kImageFieldNumber:
      return listing.Add(place.With(Source::kImage, bytes, Form::kImage), tensorflow::DT_STRING,
                         {3});
    case Value::kAudioFieldNumber:
      return listing.Add(place.With(Source::kAudio, bytes, Form::kAudio), tensorflow::DT_STRING,
                         {1, 2});
    case Value::kTensorFieldNumber:
      return listing.AddProto(value.reader(), place.With(Source::kTensor, bytes));
    case Value::kHistoFieldNumber: {
      const Row row = place.With(Source::kHistogram, bytes, Form::kHistogram);
      std::vector<double> buckets;
      Status status = ReadBuckets(value.At(bytes), &buckets);
      return status.ok() ? listing.Add(row, tensorflow::DT_DOUBLE, ShapeOf(buckets))
                         : listing.AddBroken(row, std::move(status));
    }
    default:
      listing.AddUnlisted("summaries without a value", TimelessContent(value));
      return {};
  }
}

}  // namespace

Status ListEvent(MessageView event, Row place, Listing& listing) {
  events::EventFields found;
  TP_TRY(events::ReadEvent(event, &found));
  switch (found.what.number) {
    case Event::kGraphDefFieldNumber:
      return ListGraph(event.At(found.what.payload), place, listing);
    case Event::kMetaGraphDefFieldNumber:
      return ListConstantsOfMetaGraph(event.At(found.what.payload), place, listing);
    case Event::kLogMessageFieldNumber:
    case Event::kSessionLogFieldNumber:
    case Event::kTaggedRunMetadataFieldNumber:
      listing.AddUnlisted("log messages", TimelessContent(event));
      return {};
    default:
      place.step = found.step;
      place.wall_time = found.wall_time;
      return EachValue(event, found,
                       [&](MessageView value) { return ListValue(value, place, listing); });
  }
}

Status HparamToProto(MessageView stored, Handle* proto) {
  HparamValue hparam;
  TP_TRY(events::ReadHparam(stored, &hparam));
  const double number = hparam.number_value();
  const char is_true = hparam.bool_value() ? 1 : 0;
  const auto write = [&](ProtoBuilder& out) {
    out.Header(DTypeOf(hparam), {});
    if (hparam.has_string_value()) {
      out.Field(kStringVal, hparam.string_value());
    } else if (hparam.has_bool_value()) {
      out.Field(kTensorContent, std::string_view(&is_true, 1));
    } else {
      out.Field(kTensorContent,
                std::string_view(reinterpret_cast<const char*>(&number), sizeof number));
    }
    return Status();
  };
  return BuildProto(stored.reader(), write, proto);
}

Status HistogramToProto(MessageView histogram, Handle* proto) {
  std::vector<double> buckets;
  TP_TRY(ReadBuckets(histogram, &buckets));
  const auto write = [&](ProtoBuilder& out) {
    out.Header(tensorflow::DT_DOUBLE, ShapeOf(buckets));
    out.Field(kTensorContent, std::string_view(reinterpret_cast<const char*>(buckets.data()),
                                               buckets.size() * sizeof(double)));
    return Status();
  };
  return BuildProto(histogram.reader(), write, proto);
}

Status ImageToProto(MessageView image, Handle* proto) {
  using Image = tensorflow::Summary::Image;
  const auto write = [&](ProtoBuilder& out) -> Status {
    out.Header(tensorflow::DT_STRING, {3});
    for (const int side : {+Image::kWidthFieldNumber, +Image::kHeightFieldNumber}) {
      uint64_t pixels = 0;
      TP_TRY(image.Varint(side, &pixels));
      out.Field(kStringVal, Format("{}", {static_cast<int32_t>(pixels)}));
    }
    Range encoded;
    TP_TRY(image.Bytes(Image::kEncodedImageStringFieldNumber, &encoded));
    out.Field(kStringVal, encoded);
    return {};
  };
  return BuildProto(image.reader(), write, proto);
}

Status AudioToProto(MessageView audio, Handle* proto) {
  Range encoded;
  TP_TRY(audio.Bytes(tensorflow::Summary::Audio::kEncodedAudioStringFieldNumber, &encoded));
  const auto write = [&](ProtoBuilder& out) {
    out.Header(tensorflow::DT_STRING, {1, 2});
    out.Field(kStringVal, encoded);
    out.Field(kStringVal, Range{});
    return Status();
  };
  return BuildProto(audio.reader(), write, proto);
}

}  // namespace tensorproto
