// TF Serving's messages, and the gRPC frames that they travel in.
#pragma once

#include "listing/listing.h"

namespace tensorproto {

Status ListPredictRequest(MessageView request, Row place, Listing& listing);
Status ListPredictResponse(MessageView response, Row place, Listing& listing);
Status ListModelMetadata(MessageView response, Row place, Listing& listing);
Status ListPredictionLog(MessageView log, Row place, Listing& listing);

struct Frame {
  static constexpr uint64_t kHeaderBytes = 5;

  bool is_compressed = false;
  bool is_trailer = false;  // gRPC-Web ends a response with a frame of headers.
  Range message;            // Set even if the frame is cut short.
};

// Reads the frame at `offset`.
Status ReadFrame(Reader& reader, uint64_t offset, Frame* frame);

}  // namespace tensorproto
