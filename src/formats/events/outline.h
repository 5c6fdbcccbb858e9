// How TensorBoard's Event is recognised.
#pragma once

#include "formats/graph/outline.h"
#include "formats/tensor/outline.h"

namespace tensorproto::outline {

inline constexpr std::array kSummaryValue = {
    Text(1, "tag"),
    Fixed32(2, "simple_value").Telling(),
    Bytes(3, "obsolete_old_style_histogram"),
    Bytes(4, "image").Telling(),
    Bytes(5, "histo").Telling(),
    Bytes(6, "audio").Telling(),
    Text(7, "node_name"),
    Message(8, "tensor", kInnerTensor),
    Bytes(9, "metadata").Telling(),
};
inline constexpr std::array kSummary = {Message(1, "value", kSummaryValue)};

// A time, a number and a text could be anyone's message, so file_version is no evidence here. Its
// value is: see StartsEventFile.
inline constexpr std::array kEvent = {
    Fixed64(1, "wall_time"),
    Varint(2, "step"),
    Text(3, "file_version"),
    Message(4, "graph_def", kGraph),
    Message(5, "summary", kSummary),
    Bytes(6, "log_message"),
    Bytes(7, "session_log"),
    Bytes(8, "tagged_run_metadata"),
    Message(9, "meta_graph_def", kMetaGraph),
    Bytes(10, "source_metadata"),
};

}  // namespace tensorproto::outline
