// Identifies the input, and reads it as gRPC frames and as every kind of message.
#include "formats/graph/uses.h"
#include "formats/protobuf/identify.h"
#include "formats/protobuf/messages.h"
#include "formats/serving/list.h"
#include "listed.h"
#include "native_host.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensorproto;
  fuzz::Reset();
  const std::string_view bytes = fuzz::View(data, size);
  Reader reader = fuzz::ReaderOf(bytes);
  MessageKind guessed{};
  (void)StartsMessage(reader);
  (void)StartsFrame(reader);
  (void)StartsTensorStream(reader);
  (void)IdentifyMessage(reader, &guessed);
  (void)GuessRecord(MessageView(reader));
  VariableUses uses;
  (void)FindVariableUses(MessageView(reader), &uses);

  for (Frame frame; ReadFrame(reader, frame.message.end(), &frame).ok();) {
    FUZZ_CHECK(frame.message.end() <= size);
  }
  for (size_t kind = 0; kind < kMessageKindCount; ++kind) {
    Listing listing;
    if (ListMessage(static_cast<MessageKind>(kind), MessageView(reader), {}, listing).ok()) {
      fuzz::ReadRows(bytes, listing);
    }
  }
  return 0;
}
