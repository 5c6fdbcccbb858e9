#include "formats/hdf5/dataset.h"

#include <array>
#include <optional>

namespace tensorproto::hdf5 {
namespace {

constexpr const char* kWhat = "a dataset's header";
constexpr uint64_t kCompact = 0, kContiguous = 1, kChunked = 2;

Status ReadChunkShape(Cursor& message, uint64_t count, size_t width, Dataset* dataset) {
  // The size of an element comes last, as if it were one more axis.
  if (count != dataset->space.limits.size() + 1 || count < 2 || width > 8) return Damaged(kWhat);
  Chunking& chunking = dataset->chunking;
  chunking.size = dataset->type.size;
  for (uint64_t axis = 0; axis + 1 < count; ++axis) {
    const uint64_t size = message.Number(width);
    chunking.size = Times(chunking.size, size);
    chunking.shape.push_back(static_cast<int64_t>(size));
  }
  message.Skip(width);
  if (chunking.size == 0) return Damaged(kWhat);
  if (chunking.size > UINT32_MAX) dataset->refusal = "each of its chunks has 4 GiB or more";
  return {};
}

Status ReadNewChunking(Cursor& message, Dataset* dataset) {
  constexpr uint64_t kLeavesEdges = 1, kIsFilteredSingle = 2;
  // An index's header repeats the settings that the layout has for it.
  constexpr std::array<size_t, 6> kSettingsBytes = {0, 0, 0, 1, 5, 6};
  const uint64_t flags = message.Number(1);
  const uint64_t count = message.Number(1);
  TP_TRY(ReadChunkShape(message, count, message.Number(1), dataset));
  Chunking& chunking = dataset->chunking;
  chunking.filters_edges = (flags & kLeavesEdges) == 0;
  const uint64_t index = message.Number(1);
  if (index >= kSettingsBytes.size()) return Damaged(kWhat);
  chunking.index = static_cast<ChunkIndex>(index);
  chunking.single.size = chunking.size;
  if (chunking.index == ChunkIndex::kSingle && (flags & kIsFilteredSingle) != 0) {
    chunking.single.size = message.Length();
    chunking.single.skipped = message.Number(4);
  }
  message.Skip(kSettingsBytes[index]);
  dataset->address = message.Address();
  return {};
}

// Before HDF5 1.6.3, every layout had a shape.
Status ReadOldLayout(Cursor& message, Dataset* dataset) {
  const uint64_t count = message.Number(1);
  const uint64_t kind = message.Number(1);
  message.Skip(5);
  if (kind != kCompact) dataset->address = message.Address();
  if (kind == kChunked) {
    dataset->layout = Layout::kChunked;
    return ReadChunkShape(message, count, 4, dataset);
  }
  message.Skip(4 * count);
  dataset->layout = kind == kCompact ? Layout::kCompact : Layout::kContiguous;
  dataset->size = Times(dataset->space.count, dataset->type.size);
  if (kind == kCompact) dataset->compact = message.Bytes(message.Number(4));
  return {};
}

Status ReadLayout(Cursor& message, Dataset* dataset) {
  constexpr uint64_t kNewestVersion = 5;
  const uint64_t version = message.Number(1);
  if (version == 0 || version > kNewestVersion) return Damaged(kWhat);
  if (version < 3) return ReadOldLayout(message, dataset);
  const uint64_t kind = message.Number(1);
  if (kind == kCompact) {
    dataset->layout = Layout::kCompact;
    dataset->compact = message.Bytes(message.Number(2));
  } else if (kind == kContiguous) {
    dataset->layout = Layout::kContiguous;
    dataset->address = message.Address();
    dataset->size = message.Length();
  } else if (kind == kChunked) {
    dataset->layout = Layout::kChunked;
    if (version > 3) return ReadNewChunking(message, dataset);
    const uint64_t count = message.Number(1);
    dataset->address = message.Address();
    return ReadChunkShape(message, count, 4, dataset);
  } else {
    dataset->refusal = "it is a virtual dataset, whose values lie in others";
  }
  return {};
}

std::optional<Filter> FilterOf(uint64_t number) {
  switch (number) {
    case 1:
      return Filter::kDeflate;
    case 2:
      return Filter::kShuffle;
    case 3:
      return Filter::kFletcher32;
    case 32000:
      return Filter::kLzf;
    default:
      return std::nullopt;
  }
}

Status ReadFilters(Cursor message, Dataset* dataset) {
  constexpr uint64_t kFirstNamed = 256, kMaxFilters = 32;
  constexpr std::array kOthers = {"szip", "nbit", "scaleoffset"};
  constexpr uint64_t kFirstOther = 4;
  const bool is_old = message.Number(1) == 1;
  const uint64_t count = message.Number(1);
  if (count > kMaxFilters) return Damaged(kWhat);
  if (is_old) message.Skip(6);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t number = message.Number(2);
    const uint64_t name_size = is_old || number >= kFirstNamed ? message.Number(2) : 0;
    message.Skip(2);  // Whether it is optional.
    const uint64_t settings = message.Number(2);
    std::string_view name = message.Part(name_size).Name();
    message.Skip(is_old ? PaddedTo8(4 * settings) : 4 * settings);
    if (const std::optional<Filter> filter = FilterOf(number)) {
      dataset->chunking.filters.push_back(*filter);
      continue;
    }
    if (number - kFirstOther < kOthers.size()) name = kOthers[number - kFirstOther];
    dataset->refusal = Format(
        "its values went through filter {}, {}, which is not read; `h5repack -f NONE` undoes that",
        {number, Quote(name)});
  }
  return message.Check(kWhat);
}

Status ReadFill(File& file, const Header& header, Dataset* dataset) {
  const Message* newer = Find(header, MessageType::kFillValue);
  const Message* found = newer != nullptr ? newer : Find(header, MessageType::kOldFillValue);
  if (found == nullptr) return {};
  Cursor message;
  TP_TRY(ReadBody(file, *found, &message));
  if (newer != nullptr) {
    constexpr uint64_t kHasValue = 0x20;
    const bool has_flags = message.Number(1) >= 3;
    if (!has_flags) message.Skip(2);  // When space is allocated, and when it is filled.
    if ((message.Number(1) & (has_flags ? kHasValue : 1)) == 0) return {};
  }
  const uint64_t size = message.Number(4);
  if (size == dataset->type.size) dataset->fill = message.Bytes(size);
  return message.Check(kWhat);
}

Status ReadRequired(File& file, const Header& header, MessageType type, Cursor* body) {
  const Message* message = Find(header, type);
  return message == nullptr ? Damaged(kWhat) : ReadBody(file, *message, body);
}

}  // namespace

Status ReadDataset(File& file, const Header& header, Dataset* dataset) {
  Cursor message;
  TP_TRY(ReadRequired(file, header, MessageType::kDatatype, &message));
  TP_TRY(ReadType(message, &dataset->type));
  TP_TRY(ReadRequired(file, header, MessageType::kDataspace, &message));
  TP_TRY(ReadSpace(message, &dataset->space));
  TP_TRY(ReadRequired(file, header, MessageType::kLayout, &message));
  TP_TRY(ReadLayout(message, dataset));
  TP_TRY(message.Check(kWhat));
  TP_TRY(ReadFill(file, header, dataset));
  if (Find(header, MessageType::kFilters) != nullptr) {
    TP_TRY(ReadRequired(file, header, MessageType::kFilters, &message));
    TP_TRY(ReadFilters(message, dataset));
  }
  if (dataset->layout != Layout::kCompact && dataset->address == kNoAddress)
    dataset->layout = Layout::kUnwritten;
  if (Find(header, MessageType::kExternalFiles) != nullptr)
    dataset->refusal = "its values lie in other files, which are not read";
  if (!dataset->space.shape) dataset->refusal = "it has a null dataspace: no shape, and no values";
  return {};
}

}  // namespace tensorproto::hdf5
