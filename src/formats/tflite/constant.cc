#include "formats/tflite/constant.h"

#include <array>

#include "tensorflow/types.pb.h"

namespace tensorproto::lite {
namespace {

namespace tf = tensorflow;

// By their numbers in TFLite, which start at 0.
constexpr std::array kTypes = {
    tf::DT_FLOAT,  tf::DT_HALF,       tf::DT_INT32,  tf::DT_UINT8,     tf::DT_INT64,
    tf::DT_STRING, tf::DT_BOOL,       tf::DT_INT16,  tf::DT_COMPLEX64, tf::DT_INT8,
    tf::DT_DOUBLE, tf::DT_COMPLEX128, tf::DT_UINT64, tf::DT_RESOURCE,  tf::DT_VARIANT,
    tf::DT_UINT32, tf::DT_UINT16,     tf::DT_INT4,   tf::DT_BFLOAT16,
};

// The verifier does not see to it that numbers of eight bytes are aligned.
template <typename Number>
std::vector<Number> CopyOf(const flatbuffers::Vector<Number>* list) {
  std::vector<Number> copy(SizeOf(list));
  if (!copy.empty()) std::memcpy(copy.data(), list->Data(), copy.size() * sizeof(Number));
  return copy;
}

template <typename List>
std::vector<int32_t> Widened(const void* list) {
  const auto narrow = CopyOf(static_cast<const List*>(list)->values());
  return {narrow.begin(), narrow.end()};
}

std::vector<int32_t> IndicesOf(IndexList type, const void* list) {
  if (list == nullptr) return {};
  if (type == IndexList::Int32List) return Widened<Int32List>(list);
  if (type == IndexList::Uint16List) return Widened<Uint16List>(list);
  return type == IndexList::Uint8List ? Widened<Uint8List>(list) : std::vector<int32_t>();
}

Status ReadSparsity(const Sparsity& sparsity, Constant* constant) {
  if (!constant->dtype->is_numeric() || constant->dtype->bits == 4) {
    return Fail(Code::kUnsupported, "expected a sparse tensor of whole bytes, found one of {}",
                {constant->dtype->name});
  }
  const std::vector<int32_t> order = CopyOf(sparsity.traversal_order());
  if (order.size() != SizeOf(sparsity.levels()))
    return Fail(Code::kMalformed, "expected a level for each axis of a sparse tensor");
  SparseLayout& layout = constant->sparse.emplace();
  layout.block_map = CopyOf(sparsity.block_map());
  for (size_t i = 0; i < order.size(); ++i) {
    const Level& level = *sparsity.levels()->Get(i);
    layout.levels.push_back({order[i], level.format() == LevelFormat::Dense, level.dense_size(),
                             IndicesOf(level.segments_type(), level.segments()),
                             IndicesOf(level.indices_type(), level.indices())});
  }
  return {};
}

Status ReadQuantization(const Quantization& quantization, Constant* constant) {
  if (!constant->dtype->is_integer()) return {};
  constant->has_other_quantization = quantization.details_type() != QuantizationDetails::NONE;
  if (constant->has_other_quantization || SizeOf(quantization.scale()) == 0) return {};
  Scales scales{CopyOf(quantization.scale()), CopyOf(quantization.zero_point()),
                quantization.quantized_dimension()};
  // A converter may state one zero point for all, and older ones gave a bias its filter's axis.
  if (scales.zero_points.size() <= 1) {
    const int64_t shared = scales.zero_points.empty() ? 0 : scales.zero_points[0];
    scales.zero_points.assign(scales.scales.size(), shared);
  }
  if (constant->shape.size() == 1) scales.axis = 0;
  TP_TRY(CheckScales(scales, constant->shape));
  constant->scales = std::move(scales);
  return {};
}

Status CheckSize(const Constant& constant, uint64_t count) {
  const DType& dtype = *constant.dtype;
  if (dtype.kind == Kind::kString) return {};
  if (!dtype.is_numeric())
    return Fail(Code::kUnsupported, "expected numbers or strings, found {}", {dtype.name});
  const uint64_t size = dtype.bits == 4 ? (count + 1) / 2 : SaturatingProduct(count, dtype.width());
  // The interpreter too lets a buffer have bytes to spare.
  if (size <= constant.bytes.size) return {};
  return Fail(Code::kSizeMismatch, "expected {} for {} {}, found {}",
              {Plural(size, "byte"), dtype.name, ShapeText(constant.shape), constant.bytes.size});
}

}  // namespace

const DType* DTypeOf(const Tensor& tensor) {
  const auto type = static_cast<uint8_t>(tensor.type());
  return type < kTypes.size() ? FindDType(kTypes[type]) : nullptr;
}

Shape ShapeOf(const flatbuffers::Vector<int32_t>* sizes) {
  const std::vector<int32_t> narrow = CopyOf(sizes);
  return {narrow.begin(), narrow.end()};
}

Status DescribeConstant(const Tensor& tensor, Constant* constant) {
  constant->dtype = DTypeOf(tensor);
  uint64_t count = 0;
  const Shape shape = ShapeOf(tensor.shape());
  TP_TRY(CountElements(shape, &count));
  constant->shape = shape;
  if (constant->dtype == nullptr) {
    return Fail(Code::kUnsupported, "expected a dtype that TensorFlow has, found TFLite's type {}",
                {tensor.type()});
  }
  if (tensor.quantization() != nullptr) TP_TRY(ReadQuantization(*tensor.quantization(), constant));
  if (tensor.sparsity() != nullptr) return ReadSparsity(*tensor.sparsity(), constant);
  return CheckSize(*constant, count);
}

}  // namespace tensorproto::lite
