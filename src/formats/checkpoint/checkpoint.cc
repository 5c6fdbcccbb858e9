#include "formats/checkpoint/checkpoint.h"

#include <bit>
#include <vector>

#include "core/tensor/message_parts.h"
#include "core/wire/message.h"
#include "formats/checkpoint/table.h"
#include "listing/limits.h"
#include "tensorflow/checkpoint.pb.h"

namespace tensorproto {
namespace {

// The fewest n bytes that hold the number in 7n bits, big-endian, with the top n bits inverted.
void AppendSigned(int64_t number, std::string& key) {
  const int bits = std::bit_width(static_cast<uint64_t>(number < 0 ? ~number : number)) + 1;
  const int size = (bits + 6) / 7;
  // A checked slice has nothing above 2^53, so 8 bytes are enough.
  const uint64_t marks = ((uint64_t{1} << size) - 1) << (7 * size);
  const uint64_t marked = static_cast<uint64_t>(number) ^ marks;
  for (int byte = size; byte-- > 0;) key += static_cast<char>(marked >> (8 * byte));
}

Status ReadSlices(const SliceProtos& protos, const Shape& shape, std::vector<Slice>* slices) {
  if (protos.size() > kMaxSlices) {
    return Fail(Code::kLimitExceeded, "the variable has {} slices; the limit is {}",
                {protos.size(), kMaxSlices});
  }
  for (const auto& proto : protos) {
    Slice& slice = slices->emplace_back();
    TP_TRY(SliceFromProto(proto, &slice));
    Shape unused;
    TP_TRY(SliceShape(slice, shape, &unused));
  }
  return {};
}

}  // namespace

Status ReadCheckpointHeader(MessageView value, CheckpointHeader* header) {
  Fields first = value.fields();
  if (!first.Next() || first.number() != 1) {
    return Fail(Code::kWrongFormat, "expected a checkpoint, found a table of something else");
  }
  header->version = first.Is(1) ? 1 : 2;
  if (header->version == 1) return {};
  tensorflow::BundleHeaderProto bundle;
  TP_TRY(ParseMessage(value.reader(), value.range(), "BundleHeaderProto", &bundle));
  header->shards = bundle.num_shards();
  if (bundle.endianness() == tensorflow::BundleHeaderProto::LITTLE) return {};
  return Fail(Code::kUnsupported,
              "expected a little-endian checkpoint, found a big-endian one: load it with "
              "TensorFlow and save it again");
}

Shape ShapeFromProto(const tensorflow::TensorShapeProto& proto) {
  Shape shape;
  for (const auto& dim : proto.dim()) shape.push_back(dim.size());
  return shape;
}

std::string SliceKey(const std::string& name, const Slice& slice) {
  std::string key(1, '\0');
  for (const char byte : name) {
    key += byte;
    if (byte == '\0' || byte == '\xff') key += static_cast<char>(~byte);
  }
  key += {'\0', '\1', slice.empty() ? '\0' : '\1'};
  if (!slice.empty()) key += static_cast<char>(slice.size());
  for (const Extent& extent : slice) {
    AppendSigned(extent.start, key);
    AppendSigned(extent.length, key);
  }
  return key;
}

Status ListVariable(const std::string& name, int32_t dtype, const Shape& shape,
                    const SliceProtos& protos, Row row, Listing& listing) {
  row.name = listing.Intern(name);
  std::vector<Slice> slices;
  if (Status status = ReadSlices(protos, shape, &slices); !status.ok()) {
    return listing.AddBroken(row, std::move(status));
  }
  TP_TRY(listing.Add(row, dtype, shape));
  for (const Slice& slice : slices) TP_TRY(listing.AddSlice(HexKey(SliceKey(name, slice)), slice));
  return {};
}

}  // namespace tensorproto
