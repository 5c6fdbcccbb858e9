// Writes what numpy.save writes.
#include <algorithm>
#include <string>

#include "core/base/limits.h"
#include "core/tensor/strings.h"
#include "core/wire/output.h"
#include "formats/npy/npy.h"

namespace tensorproto {
namespace {

constexpr size_t kMaxNumPyRank = 64;
constexpr size_t kAlignment = 64;
// NumPy leaves room for the first axis to grow to this many digits.
constexpr size_t kGrowthDigits = 21;

std::string HeaderOf(const std::string& descr, const Shape& shape) {
  const std::string list = ShapeText(shape);
  std::string text = Format("{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }",
                            {descr, list.substr(1, list.size() - 2), shape.size() == 1 ? "," : ""});
  if (!shape.empty()) text.append(kGrowthDigits - Format("{}", {shape[0]}).size(), ' ');
  constexpr size_t kPrefix = kNpyMagic.size() + 4;
  text.append(kAlignment - (kPrefix + text.size() + 1) % kAlignment, ' ');
  text += '\n';
  const std::string version_and_size = {'\1', '\0', static_cast<char>(text.size()),
                                        static_cast<char>(text.size() >> 8)};
  return std::string(kNpyMagic) + version_and_size + text;
}

Status CheckRank(const Tensor& tensor) {
  if (tensor.shape.size() <= kMaxNumPyRank) return {};
  return Fail(Code::kUnsupported, "expected a rank that NumPy allows, at most {}, found {}",
              {kMaxNumPyRank, tensor.shape.size()});
}

Status WriteStrings(const Tensor& tensor, Handle* file) {
  TP_TRY(CheckRank(tensor));
  uint64_t width = 1;
  StringSizeStream measured(tensor.data, tensor.count);
  for (uint64_t i = 0; i < tensor.count; ++i) width = std::max<uint64_t>(width, measured.Next());
  if (width * tensor.count > kDefaultMaxBytes) {
    return Fail(Code::kLimitExceeded,
                "expected at most 2 GiB of strings, found {} that .npy pads to {} bytes each",
                {tensor.count, width});
  }
  const std::string header = HeaderOf(Format("|S{}", {width}), tensor.shape);
  Output out(ArrayType::kUint8, header.size() + width * tensor.count);
  out.Append(header);
  StringSizeStream sizes(tensor.data, tensor.count);
  std::string item;
  for (uint64_t i = 0; i < tensor.count && !out.failed(); ++i) {
    const uint32_t size = sizes.Next();
    item.assign(width, '\0');
    const uint32_t start = 0;
    host::ReadStrings(tensor.data, i, 1, &start, reinterpret_cast<uint8_t*>(item.data()));
    if (size != 0 && item[size - 1] == '\0') {
      return Fail(Code::kDataLoss,
                  "string {} ends with a zero byte, which .npy cannot tell from padding: write a "
                  "TensorProto instead",
                  {i});
    }
    out.Append(item);
  }
  return out.Finish(file);
}

}  // namespace

Status WriteNpyHeader(const Tensor& tensor, std::string* header) {
  TP_TRY(CheckRank(tensor));
  const DType& dtype = *tensor.dtype;
  const char kind = NpyKind(dtype);
  if (kind == '\0') {
    return Fail(
        Code::kUnsupported, "expected a dtype that .npy has, found {}{}",
        {dtype.name, dtype.is_numeric() ? ": cast it to float32, which loses nothing" : ""});
  }
  if (dtype.has_spare_bits()) TP_TRY(CheckSpareBits(tensor));
  const std::string descr =
      Format("{}{}{}", {dtype.width() == 1 ? "|" : "<", std::string_view(&kind, 1), dtype.width()});
  *header = HeaderOf(descr, tensor.shape);
  return {};
}

Status WriteNpy(const Tensor& tensor, Handle* file) {
  if (tensor.dtype->kind == Kind::kString) return WriteStrings(tensor, file);
  std::string header;
  TP_TRY(WriteNpyHeader(tensor, &header));
  Output out(ArrayType::kUint8, header.size() + tensor.byte_size());
  out.Append(header);
  if (tensor.count != 0) out.AppendArray(tensor.data, tensor.byte_size());
  return out.Finish(file);
}

}  // namespace tensorproto
