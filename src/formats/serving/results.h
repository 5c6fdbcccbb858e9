// What Classify and Regress answer, as the tensors that the model gave.
#pragma once

#include "listing/listing.h"

namespace tensorproto {

// Lists `classes` and `scores` for each example.
Status ListClassificationResult(MessageView result, Row place, Listing& listing);
// Lists `outputs`, with a value for each example.
Status ListRegressionResult(MessageView result, Row place, Listing& listing);

// `form` is kLabels, kScores or kRegressions.
Status ResultsToProto(Form form, MessageView list, Handle* proto);

}  // namespace tensorproto
