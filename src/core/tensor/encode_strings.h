// The elements of string tensors, of which there must be at least one.
#pragma once

#include "core/tensor/encode.h"

namespace tensorproto {

DataPlan PlanStrings(const Tensor& tensor, Storage storage);
void WriteStrings(const Tensor& tensor, const DataPlan& plan, Output& out);

}  // namespace tensorproto
