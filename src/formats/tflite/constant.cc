#include "formats/tflite/constant.h"

#include <algorithm>
#include <array>

#include "listing/packed.h"
#include "quantization/blocks.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::lite {
namespace {

namespace tf = tensorflow;

// By their numbers in TFLite, which start at 0.
constexpr std::array kTypes = {
    tf::DT_FLOAT,  tf::DT_HALF,          tf::DT_INT32,       tf::DT_UINT8,     tf::DT_INT64,
    tf::DT_STRING, tf::DT_BOOL,          tf::DT_INT16,       tf::DT_COMPLEX64, tf::DT_INT8,
    tf::DT_DOUBLE, tf::DT_COMPLEX128,    tf::DT_UINT64,      tf::DT_RESOURCE,  tf::DT_VARIANT,
    tf::DT_UINT32, tf::DT_UINT16,        tf::DT_INT4,        tf::DT_BFLOAT16,  tf::DT_INT2,
    tf::DT_UINT4,  tf::DT_FLOAT8_E4M3FN, tf::DT_FLOAT8_E5M2,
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
  if (!constant->dtype->is_numeric() || constant->dtype->is_sub_byte()) {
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

// The converter gives some float32 tensors a scale too, which stands for nothing.
bool CanBeQuantized(const DType* dtype) {
  return dtype != nullptr &&
         (dtype->is_integer() || (dtype->kind == Kind::kSmallFloat && dtype->bits <= 8));
}

// These give the shapes that a block may have.
std::vector<Shape> BlocksFor(const BlockwiseQuantization& details, const Shape& shape) {
  if (SizeOf(details.block_shape()) > 0) return {ShapeOf(details.block_shape())};
  Shape block(shape.size(), 1);
  if (!block.empty()) block.back() = details.block_size();
  return {block};
}

// The table does not say along which axis its `block_size` counts, so each axis is a candidate.
// There is none if the axes are not in order, as the order of the scales is then not known.
std::vector<Shape> BlocksFor(const MultiAxisQuantization& details, const Shape& shape) {
  Shape block = shape;
  int64_t last = -1;
  for (const int32_t axis : CopyOf(details.axes())) {
    if (axis <= last || axis >= std::ssize(shape)) return {};
    block[axis] = 1;
    last = axis;
  }
  if (details.block_size() == 0) return {block};
  std::vector<Shape> candidates(shape.size(), block);
  for (size_t axis = 0; axis < shape.size(); ++axis) candidates[axis][axis] = details.block_size();
  return candidates;
}

Shape WithoutOnes(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

// Scales have the shape of the grid of blocks, with or without axes of size 1, or are flat.
bool FitsGrid(const Constant& constant, const Shape& grid) {
  uint64_t count = 0;
  if (constant.dtype == nullptr || !CountElements(grid, &count).ok()) return false;
  const Shape sizes = WithoutOnes(constant.shape);
  return sizes == WithoutOnes(grid) || sizes == Shape{static_cast<int64_t>(count)};
}

// Gives the shape of a block, if all the candidates that the scales fit cut the tensor alike.
std::optional<Shape> OnlyFit(const std::vector<Shape>& candidates, const Shape& shape,
                             const Constant& scales) {
  std::optional<Shape> found;
  for (const Shape& block : candidates) {
    if (block.size() != shape.size() ||
        std::ranges::any_of(block, [](int64_t size) { return size < 1; }) ||
        !FitsGrid(scales, GridOf(shape, block)))
      continue;
    if (found && GridOf(shape, *found) != GridOf(shape, block)) return std::nullopt;
    found = block;
  }
  return found;
}

template <typename Details>
std::optional<Blocks> BlocksOf(const Details& details, const Shape& shape,
                               const ListedTensors& listed,
                               const std::vector<Constant>& constants) {
  const auto scales = listed.find(details.scales());
  if (scales == listed.end()) return std::nullopt;
  const std::optional<Shape> block =
      OnlyFit(BlocksFor(details, shape), shape, constants[scales->second]);
  if (!block) return std::nullopt;
  Blocks blocks{.shape = *block, .scales = scales->second};
  const Shape grid = GridOf(shape, blocks.shape);
  if (details.zero_points() < 0) return blocks;
  const auto zero_points = listed.find(details.zero_points());
  if (zero_points == listed.end()) return std::nullopt;
  blocks.zero_points = zero_points->second;
  const Constant& zeros = constants[zero_points->second];
  return FitsGrid(zeros, grid) || FitsGrid(zeros, {}) ? std::optional(blocks) : std::nullopt;
}

Status CheckSize(const Constant& constant, uint64_t count) {
  const DType& dtype = *constant.dtype;
  if (dtype.kind == Kind::kString) return {};
  if (!dtype.is_numeric())
    return Fail(Code::kUnsupported, "expected numbers or strings, found {}", {dtype.name});
  const uint64_t size = PackedSize(dtype, count);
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

Status ReadScales(const Tensor& tensor, const Shape& shape, std::optional<Scales>* result) {
  const Quantization* quantization = tensor.quantization();
  if (quantization == nullptr || !CanBeQuantized(DTypeOf(tensor))) return {};
  if (quantization->details_type() != QuantizationDetails::NONE ||
      SizeOf(quantization->scale()) == 0)
    return {};
  Scales scales{CopyOf(quantization->scale()), CopyOf(quantization->zero_point()),
                quantization->quantized_dimension()};
  // A converter may state one zero point for all, and older ones gave a bias its filter's axis.
  if (scales.zero_points.size() <= 1) {
    const int64_t shared = scales.zero_points.empty() ? 0 : scales.zero_points[0];
    scales.zero_points.assign(scales.scales.size(), shared);
  }
  if (shape.size() == 1) scales.axis = 0;
  TP_TRY(CheckScales(scales, shape));
  *result = std::move(scales);
  return {};
}

std::optional<Blocks> FindBlocks(const Tensor& tensor, const Shape& shape,
                                 const ListedTensors& listed,
                                 const std::vector<Constant>& constants) {
  const Quantization* quantization = tensor.quantization();
  if (quantization == nullptr) return std::nullopt;
  if (const auto* details = quantization->details_as_BlockwiseQuantization())
    return BlocksOf(*details, shape, listed, constants);
  if (const auto* details = quantization->details_as_MultiAxisQuantization())
    return BlocksOf(*details, shape, listed, constants);
  return std::nullopt;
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
  TP_TRY(ReadScales(tensor, shape, &constant->scales));
  constant->has_other_quantization =
      CanBeQuantized(constant->dtype) && tensor.quantization() != nullptr &&
      tensor.quantization()->details_type() != QuantizationDetails::NONE;
  if (tensor.sparsity() != nullptr) return ReadSparsity(*tensor.sparsity(), constant);
  return CheckSize(*constant, count);
}

}  // namespace tensorproto::lite
