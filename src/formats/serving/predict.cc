#include "formats/serving/predict.h"

#include "tensorflow/serving/predict.pb.h"

namespace tensorproto {
namespace {

using Request = tensorflow::serving::PredictRequest;
using Response = tensorflow::serving::PredictResponse;

constexpr uint32_t kOutputFilter = Request::kOutputFilterFieldNumber;

struct FieldNumbers {
  const char* name;
  uint32_t spec;
  uint32_t tensors;
  uint32_t last;
};

FieldNumbers NumbersOf(Direction direction) {
  if (direction == Direction::kRequest) {
    return {"PredictRequest", Request::kModelSpecFieldNumber, Request::kInputsFieldNumber,
            kOutputFilter};
  }
  return {"PredictResponse", Response::kModelSpecFieldNumber, Response::kOutputsFieldNumber,
          Response::kModelSpecFieldNumber};
}

}  // namespace

Status OutlinePredict(Reader& reader, Range message, Direction direction, PredictOutline* outline) {
  const FieldNumbers numbers = NumbersOf(direction);
  TP_TRY(CheckNotFramed(reader, message, numbers.name));
  Fields field(reader, message);
  while (field.Next()) {
    TP_TRY(CheckDelimited(field, numbers.last, numbers.name));
    if (field.Is(numbers.spec)) {
      TP_TRY(ReadModelSpec(reader, field, numbers.name, &outline->spec));
    } else if (field.Is(numbers.tensors)) {
      TP_TRY(outline->tensors.Add(reader, field.Nested()));
    } else if (field.Is(kOutputFilter) && direction == Direction::kRequest) {
      TP_TRY(CheckUtf8(reader, field.payload(), "an output's name"));
      outline->output_filter.push_back(reader.ReadString(field.payload()));
      TP_TRY(CheckNameCount(outline->output_filter.size(), field.start()));
    }
  }
  return field.Finish();
}

Envelope PredictEnvelope(const ModelSpec& spec, const std::vector<std::string>& output_filter,
                         Direction direction) {
  const FieldNumbers numbers = NumbersOf(direction);
  Envelope envelope{.map_field = numbers.tensors};
  // Fields go in the order of their numbers.
  std::string& with_spec = numbers.spec < numbers.tensors ? envelope.before : envelope.after;
  if (const std::string encoded = EncodeModelSpec(spec); !encoded.empty())
    with_spec = DelimitedField(numbers.spec, encoded);
  for (const std::string& name : output_filter)
    envelope.after += DelimitedField(kOutputFilter, name);
  return envelope;
}

}  // namespace tensorproto
