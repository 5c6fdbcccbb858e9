#include "formats/events/list.h"

#include <bit>
#include <vector>

#include "formats/common/proto_builder.h"
#include "formats/graph/list.h"
#include "tensorflow/histogram.pb.h"
#include "wire/message.h"

namespace tensorproto {
namespace {

constexpr int64_t kBucketColumns = 3;
constexpr uint32_t kEncodedMedia = 4;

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

Status ListValue(MessageView value, Row place, Listing& listing) {
  constexpr uint32_t kTag = 1, kSimpleValue = 2, kImage = 4, kHisto = 5, kAudio = 6, kNodeName = 7,
                     kTensor = 8, kMetadata = 9;
  std::string name;
  TP_TRY(value.Text(kTag, &name));
  if (name.empty()) TP_TRY(value.Text(kNodeName, &name));
  place.name = listing.Intern(name);
  std::string plugin;
  TP_TRY(value.Each(kMetadata, [&](MessageView metadata) {
    return metadata.Each(1, [&](MessageView data) { return data.Text(1, &plugin); });
  }));
  if (!plugin.empty()) place.plugin = listing.Intern(plugin);

  uint32_t kind = 0;
  Range bytes;
  for (Fields field = value.fields(); field.Next();) {
    if (field.Is(kSimpleValue, WireType::kFixed32) || field.Is(kImage) || field.Is(kHisto) ||
        field.Is(kAudio) || field.Is(kTensor)) {
      kind = field.number();
      bytes = field.payload();
    }
  }
  switch (kind) {
    case kSimpleValue:
      return listing.Add(place.With(Source::kSimpleValue, bytes), tensorflow::DT_FLOAT, {});
    case kImage:
      return listing.Add(place.With(Source::kImage, bytes), tensorflow::DT_STRING, {3});
    case kAudio:
      return listing.Add(place.With(Source::kAudio, bytes), tensorflow::DT_STRING, {1, 2});
    case kTensor:
      return listing.AddProto(value.reader(), place.With(Source::kTensor, bytes));
    case kHisto: {
      const Row row = place.With(Source::kHistogram, bytes);
      std::vector<double> buckets;
      Status status = ReadBuckets(value.At(bytes), &buckets);
      return status.ok() ? listing.Add(row, tensorflow::DT_DOUBLE, ShapeOf(buckets))
                         : listing.AddBroken(row, std::move(status));
    }
    default:
      return {};
  }
}

}  // namespace

Status ListEvent(MessageView event, Row place, Listing& listing) {
  constexpr uint32_t kWallTime = 1, kStep = 2, kGraphDef = 4, kSummary = 5, kMetaGraphDef = 9;
  Row timed = place;
  timed.step = 0;
  timed.wall_time = 0;
  Fields field = event.fields();
  while (field.Next()) {
    if (field.Is(kWallTime, WireType::kFixed64)) {
      timed.wall_time = std::bit_cast<double>(field.value());
    } else if (field.Is(kStep, WireType::kVarint)) {
      timed.step = static_cast<double>(static_cast<int64_t>(field.value()));
    } else if (field.number() <= kStep) {
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected an Event's time or step, found field {} of another message",
                    {field.number()});
    }
  }
  TP_TRY(field.Finish());
  TP_TRY(
      event.Each(kGraphDef, [&](MessageView graph) { return ListGraph(graph, place, listing); }));
  TP_TRY(event.Each(kMetaGraphDef, [&](MessageView meta_graph) {
    return ListConstantsOfMetaGraph(meta_graph, place, listing);
  }));
  return event.Each(kSummary, [&](MessageView summary) {
    return summary.Each(1, [&](MessageView value) { return ListValue(value, timed, listing); });
  });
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
  constexpr uint32_t kHeight = 1, kWidth = 2;
  const auto write = [&](ProtoBuilder& out) -> Status {
    out.Header(tensorflow::DT_STRING, {3});
    for (const uint32_t side : {kWidth, kHeight}) {
      uint64_t pixels = 0;
      TP_TRY(image.Varint(side, &pixels));
      out.Field(kStringVal, Format("{}", {static_cast<int32_t>(pixels)}));
    }
    Range encoded;
    TP_TRY(image.Bytes(kEncodedMedia, &encoded));
    out.Field(kStringVal, encoded);
    return {};
  };
  return BuildProto(image.reader(), write, proto);
}

Status AudioToProto(MessageView audio, Handle* proto) {
  Range encoded;
  TP_TRY(audio.Bytes(kEncodedMedia, &encoded));
  const auto write = [&](ProtoBuilder& out) {
    out.Header(tensorflow::DT_STRING, {1, 2});
    out.Field(kStringVal, encoded);
    out.Field(kStringVal, Range{});
    return Status();
  };
  return BuildProto(audio.reader(), write, proto);
}

}  // namespace tensorproto
