#include "core/tensor/sniff.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#include "core/tensor/dtype.h"
#include "core/tensor/field_numbers.h"
#include "core/wire/fields.h"
#include "onnx/onnx.pb.h"
#include "tensorflow/graph.pb.h"

namespace tensorproto {
namespace {

using namespace std::string_view_literals;

// A record starts with its length and that length's masked CRC32C. Eight bytes need no table.
bool StartsRecord(std::string_view head) {
  if (head.size() < 12) return false;
  uint32_t crc = UINT32_MAX;
  for (const char byte : head.substr(0, 8)) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0x82f63b78 : 0);
  }
  const uint32_t masked = std::rotr(~crc, 15) + 0xa282ead8;
  return std::memcmp(&head[8], &masked, sizeof masked) == 0;
}

constexpr const char* kUseOpen = ": use open() from tensorproto/files";
constexpr const char* kDecompress = ": use open() from tensorproto/files, or decompress it first";

OtherFormat DescribeText(std::string_view head) {
  constexpr OtherFormat kText{
      "text", ": use fromText() from tensorproto/messages, or decode base64 or hex first"};
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) return kText;
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  constexpr std::string_view kSpace = " \t\r\n";
  const bool printable = std::ranges::all_of(head, [kSpace](char byte) {
    return static_cast<uint8_t>(byte) >= ' ' || kSpace.find(byte) != std::string_view::npos;
  });
  const size_t first = head.find_first_not_of(kSpace);
  if (!printable || first == std::string_view::npos || static_cast<uint8_t>(head[first]) >= 0x7f) {
    return {};
  }
  if (head[first] != '{') return kText;
  return {"JSON text", ": use fromJson() from tensorproto/messages"};
}

// A tensor could have the same first or last bytes by chance, so this is only for broken ones.
OtherFormat DescribeFile(Reader& reader, Range bytes) {
  const std::string first = reader.ReadString({bytes.offset, std::min<uint64_t>(bytes.size, 128)});
  const std::string_view head = first;
  if (head.starts_with("\x93NUMPY")) return {"a NumPy .npy file", kUseOpen};
  if (bytes.size >= 48 &&
      reader.ReadString({bytes.end() - 8, 8}) == "\x57\xfb\x80\x8b\x24\x75\x47\xdb"sv) {
    return {"a checkpoint", kUseOpen};
  }
  if (StartsRecord(head)) return {"a TFRecord file", kUseOpen};
  if (head.starts_with("\x1f\x8b")) return {"gzip data", kDecompress};
  if (head.starts_with("PK\x03\x04")) return {"a ZIP archive, such as .npz or .keras", kUseOpen};
  if (head.starts_with("\x89HDF")) return {"an HDF5 file", kUseOpen};
  if (head.starts_with("version https://git-lfs"))
    return {"a Git LFS pointer: run `git lfs pull` to get the real file", ""};
  const bool is_zlib =
      head.size() > 2 && head[0] == 0x78 && (0x7800 + static_cast<uint8_t>(head[1])) % 31 == 0;
  const OtherFormat text = DescribeText(head);
  return text.name == nullptr && is_zlib ? OtherFormat{"zlib data", kDecompress} : text;
}

using MetaGraph = tensorflow::MetaGraphDef;
using OnnxModel = onnx::ModelProto;
using SavedModel = tensorflow::SavedModel;

// One number is TensorFlow's shape, ONNX's data type and a SavedModel's meta graph.
static_assert(onnx::TensorProto::kDataTypeFieldNumber == int{kTensorShape} &&
              SavedModel::kMetaGraphsFieldNumber == int{kTensorShape});

constexpr uint32_t Bit(uint32_t field) { return 1U << field; }

// The fields of a message that are numbered below 32, as a bit for each, by wire type.
struct Outline {
  uint32_t varints = 0;
  uint32_t delimited = 0;
  // The message has one of these in the place of a tensor's shape.
  uint64_t second_value = 0;
  Range second_payload;
  bool parses = false;

  Outline(Reader& reader, Range message) {
    Fields field(reader, message);
    while (field.Next()) {
      const uint32_t bit = field.number() < 32 ? Bit(field.number()) : 1;
      (field.type() == WireType::kDelimited ? delimited : varints) |= bit;
      if (field.Is(kTensorShape, WireType::kVarint)) second_value = field.value();
      if (field.Is(kTensorShape)) second_payload = field.payload();
    }
    parses = field.Finish().ok();
  }
};

OtherFormat DescribeMessage(Foreign message) {
  switch (message) {
    case Foreign::kOnnxTensor:
      return {"an ONNX TensorProto, which is a different message",
              ": use decodeOnnxTensor() from tensorproto/onnx"};
    case Foreign::kOnnxModel:
      return {"an ONNX model", kUseOpen};
    case Foreign::kSavedModel:
      return {"a SavedModel", kUseOpen};
    case Foreign::kNone:
      break;
  }
  return {};
}

}  // namespace

Foreign SniffMessage(Reader& reader, Range bytes) {
  const Outline top(reader, bytes);
  if (!top.parses) return Foreign::kNone;
  const auto has = [](uint32_t fields, uint32_t wanted) { return (fields & wanted) == wanted; };
  const bool has_message = has(top.delimited, Bit(kTensorShape));
  constexpr uint64_t kLastOnnxType = 32;
  if (!has_message && top.second_value >= 1 && top.second_value <= kLastOnnxType) {
    return Foreign::kOnnxTensor;
  }
  if (!has(top.varints, Bit(kDTypeField))) return Foreign::kNone;
  const Outline second(reader, top.second_payload);
  const bool is_shape = has_message && second.parses && (second.delimited & ~Bit(kShapeDim)) == 0;
  // An ONNX model has a graph and operator sets where a tensor would have int_val and string_val.
  constexpr uint32_t kOfOnnxModel =
      Bit(OnnxModel::kGraphFieldNumber) | Bit(OnnxModel::kOpsetImportFieldNumber);
  if (!is_shape && has(top.delimited, kOfOnnxModel)) return Foreign::kOnnxModel;
  // A meta graph has its info or its signatures beside its graph.
  constexpr uint32_t kBesideGraph =
      Bit(MetaGraph::kMetaInfoDefFieldNumber) | Bit(MetaGraph::kSignatureDefFieldNumber);
  if (top.varints == Bit(SavedModel::kSavedModelSchemaVersionFieldNumber) &&
      top.delimited == Bit(SavedModel::kMetaGraphsFieldNumber) && second.parses &&
      has(second.delimited, Bit(MetaGraph::kGraphDefFieldNumber)) &&
      (second.delimited & kBesideGraph) != 0) {
    return Foreign::kSavedModel;
  }
  return Foreign::kNone;
}

OtherFormat FindOtherFormat(Reader& reader, Range bytes, bool is_broken) {
  const OtherFormat file = is_broken ? DescribeFile(reader, bytes) : OtherFormat();
  return file.name != nullptr ? file : DescribeMessage(SniffMessage(reader, bytes));
}

Status RefuseOtherFormat(OtherFormat found, uint64_t offset) {
  if (found.name == nullptr) return {};
  return FailAt(Code::kWrongFormat, offset,
                "expected a TensorFlow TensorProto, found what looks like {}{}",
                {found.name, found.advice});
}

}  // namespace tensorproto
