// Finds the bytes in a value of a checkpoint's table that change with a variable.
#pragma once

#include "core/tensor/dtype.h"
#include "core/wire/message_view.h"

namespace tensorproto {

// The checksum in a BundleEntryProto.
Status FindBundleChecksum(MessageView entry, Range* checksum);

// The values in a V1 checkpoint's SavedTensorSlices, if they are one run of bare numbers.
Status FindSavedValues(MessageView value, const DType& dtype, Range* values);

}  // namespace tensorproto
