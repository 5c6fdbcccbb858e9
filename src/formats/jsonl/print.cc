#include "formats/jsonl/print.h"

#include <algorithm>
#include <vector>

#include "core/wire/numbers.h"
#include "formats/example/named.h"
#include "formats/jsonl/json_text.h"
#include "tensorflow/serving/inference.pb.h"

namespace tensorproto::jsonl {
namespace {

using example::ListKind;
using example::MapField;
using example::Named;
using Ranking = tensorflow::serving::ExampleListWithContext;

// Each item is followed by a comma, and this turns the last into the closing bracket.
void CloseWith(char bracket, std::string& out) {
  if (out.back() == ',') out.pop_back();
  out.push_back(bracket);
}

// Its functions give false for a record that their form would not hold all of.
class RecordPrinter {
 public:
  RecordPrinter(Reader& reader, std::string& out) : record_(reader), out_(out) {}

  bool PrintExample(Range message, bool must_be_regular) {
    if (!ReadMaps(message) || (must_be_regular && !record_.is_regular())) return false;
    const auto is_special = [](const Named& each) { return each.name.starts_with('@'); };
    if (lists_.empty() && std::ranges::none_of(features_, is_special)) return PrintFeatures();
    out_.append(R"({"@context":)");
    if (!PrintFeatures()) return false;
    if (!lists_.empty()) {
      out_.append(R"(,"@featureLists":)");
      if (!PrintMap(lists_, &RecordPrinter::PrintSteps)) return false;
    }
    out_.push_back('}');
    return true;
  }

  bool PrintRanking(MessageView message) {
    std::vector<Range> contexts;
    out_.append(R"({"@examples":[)");
    Fields field = message.fields();
    while (field.Next()) {
      if (field.Is(Ranking::kContextFieldNumber)) {
        contexts.push_back(field.payload());
        continue;
      }
      if (!field.Is(Ranking::kExamplesFieldNumber) || !PrintPart(field.payload())) return false;
      out_.push_back(',');
    }
    if (!field.Finish().ok() || contexts.size() > 1) return false;
    CloseWith(']', out_);
    if (!contexts.empty()) {
      out_.append(R"(,"@context":)");
      if (!PrintPart(contexts[0])) return false;
    }
    out_.push_back('}');
    return true;
  }

 private:
  bool ReadMaps(Range message) {
    return record_.Load(message).ok() && ReadNamed(record_, MapField::kFeatures, &features_).ok() &&
           ReadNamed(record_, MapField::kFeatureLists, &lists_).ok();
  }

  bool PrintPart(Range example) {
    return ReadMaps(example) && record_.is_regular() && lists_.empty() && PrintFeatures();
  }

  bool PrintFeatures() { return PrintMap(features_, &RecordPrinter::PrintFeature); }

  bool PrintMap(const std::vector<Named>& map, bool (RecordPrinter::*print)(example::Stored)) {
    out_.push_back('{');
    for (const auto& [name, value] : map) {
      AppendString(name, out_);
      out_.push_back(':');
      if (!(this->*print)(value)) return false;
      out_.push_back(',');
    }
    CloseWith('}', out_);
    return !record_.has_skipped();
  }

  bool PrintSteps(example::Stored list) {
    std::vector<ShortRange> steps;
    if (!record_.ReadSteps(list, &steps).ok()) return false;
    out_.push_back('[');
    for (const ShortRange step : steps) {
      if (!PrintFeature({step})) return false;
      out_.push_back(',');
    }
    CloseWith(']', out_);
    return true;
  }

  bool PrintFeature(example::Stored feature) {
    if (!record_.ReadList(feature).ok() || !record_.CheckPieces().ok()) return false;
    if (record_.kind() == ListKind::kNone) {
      out_.append("null");
      return true;
    }
    out_.append("{\"").append(DTypeOf(record_.kind()).name).append("\":[");
    for (const ShortRange piece : record_.pieces()) {
      if (!PrintPiece(record_.RangeOf(piece))) return false;
    }
    CloseWith(']', out_);
    out_.push_back('}');
    return true;
  }

  bool PrintPiece(Range piece) {
    Reader& reader = record_.reader();
    if (record_.kind() == ListKind::kBytes) {
      AppendString(reader.ReadString(piece), out_);
      out_.push_back(',');
    } else if (record_.kind() == ListKind::kFloat) {
      for (uint64_t at = piece.offset; at < piece.end(); at += sizeof(float)) {
        AppendSafeFloat(ReadFixed<uint32_t>(reader, at), out_);
        out_.push_back(',');
      }
    } else {
      for (uint64_t value = 0; piece.size != 0; out_.push_back(',')) {
        if (!TakeVarint(reader, piece, &value)) return false;
        AppendSafeInteger(static_cast<int64_t>(value), out_);
      }
    }
    return true;
  }

  example::LoneExample record_;
  std::string& out_;
  std::vector<Named> features_;
  std::vector<Named> lists_;
};

void AppendElement(const example::Values& column, Reader& data, uint64_t index, std::string& out) {
  if (column.dtype->kind == Kind::kString) {
    const auto start = static_cast<uint64_t>(column.offsets[index]);
    AppendString(data.ReadString({start, column.offsets[index + 1] - start}), out);
  } else if (column.dtype->kind == Kind::kFloat) {
    AppendPlainFloat(ReadFixed<uint32_t>(data, index * sizeof(float)), out);
  } else {
    AppendPlainInteger(ReadFixed<int64_t>(data, index * sizeof(int64_t)), out);
  }
}

}  // namespace

void AppendRecord(MessageView record, std::string& out) {
  const size_t start = out.size();
  const auto keep_if = [&](bool is_whole) {
    if (!is_whole) out.resize(start);
    return is_whole;
  };
  RecordPrinter printer(record.reader(), out);
  // An empty record is an Example too, but not the one that {} stands for. A list of Examples also
  // parses as an irregular Example, with most of its features lost.
  const Range range = record.range();
  if (range.size != 0 &&
      (keep_if(printer.PrintExample(range, true)) || keep_if(printer.PrintRanking(record)) ||
       keep_if(printer.PrintExample(range, false)))) {
    return;
  }
  out.append(R"({"@bytes":)");
  AppendBase64(record.reader().ReadString(range), out);
  out.push_back('}');
}

void AppendCells(const example::Values& column, bool is_list, std::string& out) {
  Reader data(column.data, column.data_bytes);
  const std::vector<int32_t>& splits = column.row_splits;
  for (size_t row = 0; row + 1 < splits.size(); ++row) {
    if (is_list) out.push_back('[');
    for (int32_t index = splits[row]; index < splits[row + 1]; ++index) {
      if (index != splits[row]) out.push_back(',');
      AppendElement(column, data, index, out);
    }
    out.append(is_list ? "]\n" : "\n");
  }
}

}  // namespace tensorproto::jsonl
