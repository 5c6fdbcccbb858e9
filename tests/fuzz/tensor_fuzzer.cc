// The decoder and encoder against the generated parser and serializer, and every operation on
// whatever they accept.
#include <google/protobuf/stubs/logging.h>

#include "core/tensor/decode.h"
#include "core/tensor/encode.h"
#include "core/tensor/outline.h"
#include "core/tensor/plain.h"
#include "core/tensor/tensor_list.h"
#include "native_host.h"
#include "ops/cast.h"
#include "ops/compare.h"
#include "ops/number_text.h"
#include "ops/print.h"
#include "ops/select.h"
#include "ops/stats.h"
#include "reference.h"

namespace tensorproto::fuzz {
namespace {

constexpr uint64_t kMaxBytes = 1 << 18;

Status Decode(std::string_view bytes, const DecodeOptions& options, Tensor* tensor) {
  Reader reader(Hold(bytes), bytes.size());
  Warnings warnings;
  return DecodeTensor(reader, {0, bytes.size()}, options, tensor, warnings);
}

// Nothing if the tensor is nested too deeply to write with every shape spelled out.
std::optional<std::string> Encode(const Tensor& tensor, Storage storage) {
  TensorWriter writer;
  if (const Status planned = writer.Plan(tensor, storage); !planned.ok()) {
    FUZZ_CHECK(planned.error().code == Code::kLimitExceeded);
    return std::nullopt;
  }
  Output out(ArrayType::kUint8, writer.size());
  writer.Write(out);
  Handle bytes = kNoHandle;
  FUZZ_CHECK(out.Finish(&bytes).ok());
  return BytesOf(bytes);
}

void CheckRoundTrips(const Tensor& tensor, const std::string& canonical) {
  for (const Storage storage : {Storage::kContent, Storage::kCompact}) {
    Tensor again;
    const std::string encoded = Encode(tensor, storage).value_or("");
    FUZZ_CHECK(Decode(encoded, {.copy = false, .strict = true}, &again).ok());
    FUZZ_CHECK(Encode(again, Storage::kFields) == canonical);
    FUZZ_CHECK(Equals(tensor, again, {}));
  }
}

void CheckSlicing(std::string_view input, const Tensor& tensor) {
  Slice slice(tensor.shape.size());
  size_t seed = std::hash<std::string_view>()(input);
  for (size_t axis = 0; axis < slice.size() && tensor.count != 0; ++axis, seed /= 5) {
    const auto start = static_cast<int64_t>(seed % tensor.shape[axis]);
    if (seed % 3 != 0)
      slice[axis] = {start, 1 + static_cast<int64_t>(seed / 7 % (tensor.shape[axis] - start))};
  }
  Tensor part;
  FUZZ_CHECK(Decode(input, {.slice = &slice, .copy = input.size() % 2 == 0}, &part).ok());
  if (!tensor.dtype->is_numeric()) return;
  Tensor expected;
  ResolvedSlice resolved{slice};
  FUZZ_CHECK(SliceShape(slice, tensor.shape, &resolved.shape).ok());
  FUZZ_CHECK(Cut(tensor, resolved, &expected).ok());
  FUZZ_CHECK(part.shape == expected.shape && BytesOf(part.data) == BytesOf(expected.data));
}

// Each other way to read or write the tensor must give the same.
void CheckOtherForms(std::string_view input, const Tensor& tensor) {
  if (tensor.dtype->kind == Kind::kString) {
    PackedStrings strings;
    Tensor head;
    Handle proto = kNoHandle;
    FUZZ_CHECK(Decode(input, {.packed = &strings}, &head).ok());
    FUZZ_CHECK(EncodePackedStrings(head.shape, strings, &proto).ok());
    FUZZ_CHECK(Encode(tensor, Storage::kAuto) == BytesOf(proto));
  }
  if (!tensor.dtype->is_numeric()) return;
  const IntoArray into{Hold(std::string(tensor.byte_size(), '\xa5')), tensor.dtype->array,
                       tensor.count * tensor.dtype->parts()};
  Tensor filled;
  FUZZ_CHECK(Decode(input, {.into = into}, &filled).ok());
  FUZZ_CHECK(BytesOf(into.array) == BytesOf(tensor.data));

  Tensor head = tensor;
  head.count = std::min<uint64_t>(head.count, 32);
  FUZZ_CHECK(std::cmp_equal(std::ranges::count(NumberLines(head), '\n'), head.count));
}

void CheckOperations(const Tensor& tensor, size_t seed) {
  FUZZ_CHECK(IsUtf8(PrintTensor(tensor, {.threshold = 8, .edge_items = 1})));
  for (const Variant& variant : tensor.variants) {
    Reader metadata(variant.metadata, variant.metadata_size);
    TensorList list;
    if (ReadTensorList(metadata, variant.tensors.size(), &list).ok())
      FUZZ_CHECK(list.unset.size() < metadata.size());
  }
  if (!tensor.dtype->is_numeric()) return;
  Stats stats;
  FUZZ_CHECK(ComputeStats(tensor, 7, &stats).ok());
  double binned = 0;
  for (const double count : stats.counts) binned += count;
  FUZZ_CHECK(binned == static_cast<double>(tensor.count - stats.nans - stats.infinities));
  FUZZ_CHECK(binned == 0 || (std::isfinite(stats.mean) && std::isfinite(stats.deviation)));
  const DType& target = *FindDType(static_cast<int32_t>(seed % 30 + 1));
  Tensor converted;
  FUZZ_CHECK(Cast(tensor, target, Overflow::kAllow, &converted).ok() == target.is_numeric());
  if (target.is_integer() && Cast(tensor, target, Overflow::kRefuse, &converted).ok()) {
    Comparison comparison;
    FUZZ_CHECK(Compare(tensor, converted, {}, &comparison).ok() && comparison.mismatches == 0);
  }
}

void CheckInspection(std::string_view input, bool decodes) {
  Reader reader(Hold(input), input.size());
  Header header;
  uint64_t stored = 0;
  Warnings warnings;
  FUZZ_CHECK(AuditTensor(reader, {0, input.size()}, &header, &stored, warnings).ok() == decodes);
  const auto fields = ListFields(reader, {0, input.size()});
  if (!decodes) return;
  FUZZ_CHECK(fields.size() == kMaxFieldSpans || fields.back().bytes.end() == input.size());
  if (stored == 0 || header.count == 0) return;
  const uint64_t index = input.size() % std::min(stored, header.count);
  const Location found = Locate(reader, header, index, UINT64_MAX).value_or(Location{UINT64_MAX});
  FUZZ_CHECK(found.index == index);
  if (found.bytes.size != 0)
    FUZZ_CHECK(Locate(reader, header, UINT64_MAX, found.bytes.end() - 1)
                   .value_or(Location{UINT64_MAX})
                   .index == index);
}

// The short cut may decline, but whatever it gives must be what the general path gives.
void CheckPlain(std::string_view input) {
  Tray tray{};
  std::ranges::copy(input.substr(0, Tray::kMaxBytes), tray.message.begin());
  if (!DecodePlain(tray, input.size())) return;
  Tensor tensor;
  // A decode that may view its input never takes the short cut.
  FUZZ_CHECK(Decode(input, {.copy = false, .strict = true}, &tensor).ok() &&
             tensor.dtype->number == tray.dtype);
  FUZZ_CHECK(tensor.shape == Shape(tray.shape.begin(), tray.shape.begin() + tray.rank));
  FUZZ_CHECK(BytesOf(tensor.data) == View(tray.data.data(), tensor.byte_size()));
  for (const Storage storage : {Storage::kAuto, Storage::kFields}) {
    const size_t size = EncodePlain(tray, storage);
    FUZZ_CHECK(size == 0 ? storage == Storage::kFields
                         : Encode(tensor, storage) == View(tray.message.data(), size));
  }
}

void Run(std::string_view input) {
  CheckPlain(input);
  Tensor tensor;
  const Status status = Decode(input, {.max_bytes = kMaxBytes}, &tensor);
  if (!status.ok()) {
    FUZZ_CHECK(IsUtf8(status.error().message));
    // The two deliberate differences from TensorFlow.
    if (status.error().code == Code::kLimitExceeded || status.error().code == Code::kWrongFormat)
      return;
  }
  CheckInspection(input, status.ok());
  tensorflow::TensorProto proto;
  const bool parses = proto.ParseFromArray(input.data(), static_cast<int>(input.size()));
  // A refused variant may hide a huge fill behind its fault, which the reference would expand.
  if (parses && !status.ok() && proto.dtype() == tensorflow::DT_VARIANT) return;
  const auto expected = parses ? Expand(proto) : std::nullopt;
  FUZZ_CHECK(expected.has_value() == status.ok());
  const auto canonical = expected ? Encode(tensor, Storage::kFields) : std::nullopt;
  if (!expected || !canonical) return;
  FUZZ_CHECK(*canonical == expected->SerializeAsString());
  CheckRoundTrips(tensor, *canonical);
  CheckSlicing(input, tensor);
  CheckOtherForms(input, tensor);
  CheckOperations(tensor, input.size());
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  google::protobuf::SetLogHandler(nullptr);
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
