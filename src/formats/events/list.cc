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

// Visits the plugin_data of a Summary.Value.
template <typename Visit>
Status EachPluginData(MessageView value, const Visit& visit) {
  constexpr uint32_t kMetadata = 9, kPluginData = 1;
  return value.Each(kMetadata,
                    [&](MessageView metadata) { return metadata.Each(kPluginData, visit); });
}

// Leaves out the doubles, which in these messages are times.
Crc32c TimelessContent(MessageView message) {
  Crc32c content;
  for (Fields field = message.fields(); field.Next();) {
    if (field.type() != WireType::kFixed64) content.Add(message.reader(), field.payload());
  }
  return content;
}

// `value` is a google.protobuf.Value.
Status ListHparam(MessageView value, Row place, Listing& listing) {
  constexpr uint32_t kNumber = 2, kString = 3, kBool = 4;
  const auto add = [&](Range bytes, Form form, int32_t dtype) {
    return listing.Add(place.With(Source::kHparam, bytes, form), dtype, {});
  };
  Fields field = value.fields();
  while (field.Next()) {
    const Range bytes = field.payload();
    if (field.Is(kNumber, WireType::kFixed64))
      return add(bytes, Form::kDouble, tensorflow::DT_DOUBLE);
    if (field.Is(kString)) return add(bytes, Form::kString, tensorflow::DT_STRING);
    if (field.Is(kBool, WireType::kVarint)) return add(bytes, Form::kBool, tensorflow::DT_BOOL);
  }
  listing.AddUnlisted("hyperparameters that are no scalars", TimelessContent(value));
  return field.Finish();
}

// The plugin keeps all that it has in its metadata, beside an empty tensor or none.
Status ListHparams(MessageView value, Row place, Listing& listing) {
  constexpr uint32_t kContent = 2, kExperiment = 2, kSessionEnd = 4;
  NamedRanges hparams;
  TP_TRY(ReadHparams(value, &hparams));
  for (const auto& [name, range] : hparams.list()) {
    place.name = listing.Intern(name);
    TP_TRY(ListHparam(value.At(range), place, listing));
  }
  const auto add_record = [&](MessageView record) {
    listing.AddUnlisted("records of an experiment", TimelessContent(record));
    return Status();
  };
  return EachPluginData(value, [&](MessageView data) {
    return data.Each(kContent, [&](MessageView content) -> Status {
      TP_TRY(content.Each(kExperiment, add_record));
      return content.Each(kSessionEnd, add_record);
    });
  });
}

Status ListValue(MessageView value, Row place, Listing& listing) {
  constexpr uint32_t kTag = 1, kSimpleValue = 2, kImage = 4, kHisto = 5, kAudio = 6, kNodeName = 7,
                     kTensor = 8;
  std::string name;
  TP_TRY(value.Text(kTag, &name));
  if (name.empty()) TP_TRY(value.Text(kNodeName, &name));
  place.name = listing.Intern(name);
  std::string plugin;
  TP_TRY(EachPluginData(value, [&](MessageView data) { return data.Text(1, &plugin); }));
  if (!plugin.empty()) place.plugin = listing.Intern(plugin);
  if (plugin == "hparams") return ListHparams(value, place, listing);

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
      return listing.Add(place.With(Source::kSimpleValue, bytes, Form::kFloat),
                         tensorflow::DT_FLOAT, {});
    case kImage:
      return listing.Add(place.With(Source::kImage, bytes, Form::kImage), tensorflow::DT_STRING,
                         {3});
    case kAudio:
      return listing.Add(place.With(Source::kAudio, bytes, Form::kAudio), tensorflow::DT_STRING,
                         {1, 2});
    case kTensor:
      return listing.AddProto(value.reader(), place.With(Source::kTensor, bytes));
    case kHisto: {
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

bool StartsEventFile(MessageView event) {
  constexpr uint32_t kFileVersion = 3;
  std::string version;
  return event.Text(kFileVersion, &version).ok() && version.starts_with("brain.Event:");
}

Status ReadHparams(MessageView value, NamedRanges* hparams) {
  constexpr uint32_t kContent = 2, kSessionStart = 3, kHparams = 1;
  return EachPluginData(value, [&](MessageView data) {
    return data.Each(kContent, [&](MessageView content) {
      return content.Each(kSessionStart,
                          [&](MessageView start) { return start.ReadMap(kHparams, hparams); });
    });
  });
}

Status ListEvent(MessageView event, Row place, Listing& listing) {
  constexpr uint32_t kWallTime = 1, kStep = 2, kGraphDef = 4, kSummary = 5, kLogMessage = 6,
                     kSessionLog = 7, kRunMetadata = 8, kMetaGraphDef = 9;
  Row timed = place;
  timed.step = 0;
  timed.wall_time = 0;
  Fields field = event.fields();
  while (field.Next()) {
    if (field.Is(kWallTime, WireType::kFixed64)) {
      timed.wall_time = std::bit_cast<double>(field.value());
    } else if (field.Is(kStep, WireType::kVarint)) {
      timed.step = static_cast<double>(static_cast<int64_t>(field.value()));
    } else if (field.Is(kLogMessage) || field.Is(kSessionLog) || field.Is(kRunMetadata)) {
      listing.AddUnlisted("log messages", TimelessContent(event));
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
