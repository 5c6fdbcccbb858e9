#include "formats/hdf5/header.h"

namespace tensorproto::hdf5 {
namespace {

constexpr std::string_view kSignature = "OHDR";
constexpr uint64_t kOldPrefixBytes = 16;
constexpr uint64_t kSharedFlag = 0x02;

// How the messages of one header are framed.
struct Framing {
  bool is_old = false;
  bool has_order = false;

  size_t size() const { return is_old ? 8 : has_order ? 6 : 4; }
};

Status AddMessages(File& file, Cursor block, Framing framing, Header* header) {
  // What is too short for a message is a gap.
  while (block.rest().size() >= framing.size()) {
    Cursor frame = block.Part(framing.size());
    const uint64_t type = frame.Number(framing.is_old ? 2 : 1);
    const Cursor body = block.Part(frame.Number(2));
    if (type == 0 || type > UINT8_MAX) continue;
    TP_TRY(file.Spend(sizeof(Message)));
    header->push_back({static_cast<MessageType>(type), (frame.Number(1) & kSharedFlag) != 0, body});
  }
  return block.Check("an object's header");
}

Status ReadFirstBlock(File& file, uint64_t address, Framing* framing, Cursor* block) {
  Cursor start;
  TP_TRY(file.Read(address, kSignature.size() + 2, &start));
  if (start.rest()[0] == 1) {
    framing->is_old = true;
    TP_TRY(file.Read(address, kOldPrefixBytes, &start));
    start.Skip(8);  // The version, and counts of messages and links.
    return file.Read(address + kOldPrefixBytes, start.Number(4), block);
  }
  if (start.Bytes(kSignature.size()) != kSignature || start.Number(1) != 2)
    return Damaged("an object's header");
  constexpr uint64_t kHasOrder = 0x04, kHasThresholds = 0x10, kHasTimes = 0x20;
  const uint64_t flags = start.Number(1);
  framing->has_order = (flags & kHasOrder) != 0;
  const uint64_t size_at = 6 + (flags & kHasTimes ? 16 : 0) + (flags & kHasThresholds ? 4 : 0);
  const size_t width = 1 << (flags & 3);
  TP_TRY(file.Read(address + size_at, width, &start));
  TP_TRY(file.ReadChecked(kSignature, address, Plus(size_at + width, start.Number(width)), block));
  block->Skip(size_at + width - kSignature.size());
  return {};
}

}  // namespace

Status ReadHeader(File& file, uint64_t address, Header* header) {
  Framing framing;
  Cursor block;
  TP_TRY(ReadFirstBlock(file, address, &framing, &block));
  TP_TRY(AddMessages(file, block, framing, header));
  // The list grows as it is gone through.
  for (size_t i = 0; i < header->size(); ++i) {
    if ((*header)[i].type != MessageType::kContinuation) continue;
    Cursor place = (*header)[i].body;
    const uint64_t next = place.Address();
    const uint64_t size = place.Length();
    TP_TRY(place.Check("an object's header"));
    TP_TRY(framing.is_old ? file.Read(next, size, &block)
                          : file.ReadChecked("OCHK", next, size - kChecksumBytes, &block));
    TP_TRY(AddMessages(file, block, framing, header));
  }
  return {};
}

const Message* Find(const Header& header, MessageType type) {
  for (const Message& message : header) {
    if (message.type == type) return &message;
  }
  return nullptr;
}

Status ReadBody(File& file, const Message& message, Cursor* body) {
  *body = message.body;
  if (!message.is_shared) return {};
  constexpr uint64_t kInSharedHeap = 1;
  const uint64_t version = body->Number(1);
  const uint64_t kind = body->Number(1);
  if (version == 3 && kind == kInSharedHeap) {
    return Fail(Code::kUnsupported,
                "the HDF5 file keeps its headers' messages in a shared table, which is not read");
  }
  if (version == 1) body->Skip(6 + file.widths().length);
  Header owner;
  TP_TRY(ReadHeader(file, body->Address(), &owner));
  const Message* original = Find(owner, message.type);
  if (original == nullptr || original->is_shared) return Damaged("a shared message");
  *body = original->body;
  return {};
}

}  // namespace tensorproto::hdf5
