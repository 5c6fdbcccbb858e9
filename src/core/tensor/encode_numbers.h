// The elements of numeric and bool tensors, of which there must be at least one.
#pragma once

#include "core/tensor/encode.h"

namespace tensorproto {

Status PlanNumbers(const Tensor& tensor, Storage storage, DataPlan* plan);
void WriteNumbers(const Tensor& tensor, const DataPlan& plan, Output& out);

}  // namespace tensorproto
