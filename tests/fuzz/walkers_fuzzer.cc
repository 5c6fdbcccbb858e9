// Holds the walkers of ONNX models, graphs and serving messages to the parsers that protoc
// generates.
#include <cmath>
#include <functional>

#include "core/wire/message.h"
#include "formats/graph/list.h"
#include "formats/onnx/model.h"
#include "formats/protobuf/lengths.h"
#include "formats/serving/predict.h"
#include "listed.h"
#include "native_host.h"
#include "signatures/metadata.h"
#include "tensorflow/graph.pb.h"
#include "tensorflow/serving/predict.pb.h"

namespace tensorproto::fuzz {
namespace {

namespace tf = tensorflow;

// The generated parser logs each text that is not UTF-8.
const google::protobuf::LogSilencer kSilencer;

bool Parse(std::string_view bytes, google::protobuf::MessageLite* message) {
  return message->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

// A listing has a row for each occurrence of a field that the parser would merge. So it is given
// what the parser has written, and may refuse that only at a limit or for what it means.
bool IsListed(const Status& status) {
  if (status.ok()) return true;
  FUZZ_CHECK(status.error().code == Code::kLimitExceeded ||
             status.error().code == Code::kWrongFormat);
  return false;
}

void CheckInitializer(std::string_view bytes, const OnnxRow& row, const OnnxTensor& tensor) {
  FUZZ_CHECK(bytes.substr(row.message.offset, row.message.size) == SerializeMessage(tensor));
  if (!row.fault.ok()) return;
  FUZZ_CHECK(row.header.name == tensor.name());
  FUZZ_CHECK(std::ranges::equal(row.header.shape, tensor.dims()));
  FUZZ_CHECK(row.header.dtype == DTypeOfOnnx(tensor.data_type()));
  if (const auto raw = row.header.raw; raw)
    FUZZ_CHECK(bytes.substr(raw->offset, raw->size) == tensor.raw_data());
}

// With a longer tensor in place of its last initializer, the model must parse to just that change.
void CheckResizing(std::string bytes, Range place, onnx::ModelProto model) {
  OnnxTensor& tensor = *model.mutable_graph()->mutable_initializer()->rbegin();
  tensor.mutable_doc_string()->append(200, 'x');
  const std::string longer = SerializeMessage(tensor);
  const Resizing resizing{place, longer.size()};
  Reader reader = ReaderOf(bytes);
  std::vector<NewPrefix> prefixes;
  FUZZ_CHECK(RestateLengths(MessageView(reader), {&resizing, 1}, &prefixes).ok());
  // The prefixes come from the inside out, and so from back to front.
  bytes.replace(place.offset, place.size, longer);
  for (const NewPrefix& prefix : prefixes)
    bytes.replace(prefix.place.offset, prefix.place.size, prefix.bytes);
  FUZZ_CHECK(bytes == SerializeMessage(model));
}

void CheckOnnx(std::string_view input) {
  onnx::ModelProto model;
  if (!Parse(input, &model)) return;
  const std::string bytes = SerializeMessage(model);
  Reader reader = ReaderOf(bytes);
  OnnxModel listed;
  if (!IsListed(ListOnnxModel(MessageView(reader), &listed))) return;
  const int count = model.graph().initializer_size();
  FUZZ_CHECK(std::ssize(listed.rows) >= count);
  FUZZ_CHECK(std::ssize(listed.outputs) == model.graph().output_size());
  for (int i = 0; i < count; ++i)
    CheckInitializer(bytes, listed.rows[i], model.graph().initializer(i));
  if (count > 0) CheckResizing(bytes, listed.rows[count - 1].message, model);
}

void AddConstants(const google::protobuf::RepeatedPtrField<tf::NodeDef>& nodes,
                  std::vector<std::string>* tensors) {
  for (const tf::NodeDef& node : nodes) {
    if (node.op() != "Const" && node.op() != "HostConst") continue;
    const auto value = node.attr().find("value");
    if (value == node.attr().end()) {
      tensors->emplace_back();
    } else if (value->second.placeholder().empty()) {
      tensors->push_back(SerializeMessage(value->second.tensor()));
    }
  }
}

void CheckGraph(std::string_view input) {
  tf::GraphDef graph;
  if (!Parse(input, &graph)) return;
  std::vector<std::string> tensors;
  AddConstants(graph.node(), &tensors);
  for (const tf::FunctionDef& function : graph.library().function())
    AddConstants(function.node_def(), &tensors);
  const std::string bytes = SerializeMessage(graph);
  Reader reader = ReaderOf(bytes);
  Listing listing;
  if (!IsListed(ListGraph(MessageView(reader), {}, listing))) return;
  FUZZ_CHECK(listing.rows().size() == tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Range range = RangeOf(listing.rows()[i]);
    FUZZ_CHECK(std::isfinite(listing.rows()[i].error) ||
               bytes.substr(range.offset, range.size) == tensors[i]);
  }
}

template <typename Map>
void CheckMap(std::string_view bytes, const NamedRanges& ranges, const Map& map) {
  FUZZ_CHECK(ranges.list().size() == map.size());
  for (const auto& [name, range] : ranges.list()) {
    const auto found = map.find(name);
    FUZZ_CHECK(found != map.end());
    FUZZ_CHECK(bytes.substr(range.offset, range.size) == SerializeMessage(found->second));
  }
}

void CheckSpec(const ModelSpec& spec, const tf::serving::ModelSpec& parsed) {
  FUZZ_CHECK(spec.name == parsed.name() && spec.signature_name == parsed.signature_name());
  FUZZ_CHECK(spec.version.has_value() == parsed.has_version());
  FUZZ_CHECK(spec.version.value_or(0) == parsed.version().value());
  FUZZ_CHECK(spec.version_label.value_or("") == parsed.version_label());
}

template <typename Message, typename Tensors>
void CheckPredict(std::string_view input, Direction direction, const Tensors& tensors_of) {
  Message message;
  if (!Parse(input, &message)) return;
  const std::string bytes = SerializeMessage(message);
  Reader reader = ReaderOf(bytes);
  PredictOutline outline;
  if (!IsListed(OutlinePredict(reader, {0, bytes.size()}, direction, &outline))) return;
  CheckSpec(outline.spec, message.model_spec());
  CheckMap(bytes, outline.tensors, tensors_of(message));

  // The spec is merged as protobuf merges it, so it must also agree on the bytes as they came.
  Reader given = ReaderOf(input);
  PredictOutline direct;
  if (OutlinePredict(given, {0, input.size()}, direction, &direct).ok())
    CheckSpec(direct.spec, message.model_spec());
}

void CheckSignature(std::string_view input) {
  tf::SignatureDef signature;
  if (!Parse(input, &signature)) return;
  const std::string bytes = SerializeMessage(signature);
  Reader reader = ReaderOf(bytes);
  SignatureOutline outline;
  if (!IsListed(OutlineSignature(reader, {0, bytes.size()}, &outline))) return;
  FUZZ_CHECK(outline.method_name == signature.method_name());
  CheckMap(bytes, outline.inputs, signature.inputs());
  CheckMap(bytes, outline.outputs, signature.outputs());
  CheckMap(bytes, outline.defaults, signature.defaults());
}

void Run(std::string_view input) {
  using Request = tf::serving::PredictRequest;
  using Response = tf::serving::PredictResponse;
  CheckOnnx(input);
  CheckGraph(input);
  CheckSignature(input);
  CheckPredict<Request>(input, Direction::kRequest, std::mem_fn(&Request::inputs));
  CheckPredict<Response>(input, Direction::kResponse, std::mem_fn(&Response::outputs));
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
