// Recognises the files of protobuf messages, which have no magic number.
#pragma once

#include "formats/protobuf/messages.h"

namespace tensorproto {

// These take the first bytes of a file.
bool StartsMessage(Reader& head);
bool StartsFrame(Reader& head);
bool StartsTensorStream(Reader& head);

// For all the bytes of a message. Fails for one that is known, and holds nothing that we read.
Status IdentifyMessage(Reader& reader, MessageKind* kind);

}  // namespace tensorproto
