// Records and columns as JSON.
#pragma once

#include <string>

#include "core/wire/message_view.h"
#include "formats/example/encode.h"

namespace tensorproto::jsonl {

// Adds the line from which ConvertLines makes the same record, whatever that holds.
void AppendRecord(MessageView record, std::string& out);

// Adds a line for each row of a ragged column of strings, float32 or int64, with its plain values.
// Unless `is_list`, each row has one value, which gets no brackets.
void AppendCells(const example::Values& column, bool is_list, std::string& out);

}  // namespace tensorproto::jsonl
