#include <deque>

#include "formats/serving/rest.h"
#include "formats/serving/rest_column.h"

namespace tensorproto {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

class ResponseReader {
 public:
  ResponseReader(JsonCursor& json, const RestExpectation& expected)
      : json_(json), expected_(expected), budget_(expected.max_bytes) {}

  // The value of "outputs".
  Status ReadColumns() { return ReadOutputs(0, 0); }

  // The value of "predictions".
  Status ReadRows() {
    int64_t rows = 0;
    TP_TRY(json_.EachItem([&] { return ReadOutputs(1, rows++); }));
    if (rows == 0) {
      for (const auto& [name, dtype] : expected_.dtypes) TP_TRY(Add(name));
      if (outputs_.empty() && expected_.lone_name) TP_TRY(Add(*expected_.lone_name));
    }
    for (Gathered& output : outputs_) {
      if (output.rows != rows) return NotOnce(output.name);
      output.column.SetRows(rows);
    }
    return {};
  }

  Status Finish(std::vector<NamedTensor>* tensors) {
    for (Gathered& output : outputs_) {
      tensors->push_back({output.name});
      TP_TRY(output.column.Finish(&tensors->back().tensor));
    }
    return {};
  }

 private:
  struct Gathered {
    std::string name;
    RestColumn column;
    int64_t rows = 0;
  };

  Status ReadOutputs(size_t axis, int64_t row) {
    if (json_.Peek() == '{' && !IsAtBase64(json_))
      return json_.EachMember([&](const std::string& name) { return ReadOutput(name, axis, row); });
    if (expected_.lone_name) return ReadOutput(*expected_.lone_name, axis, row);
    return json_.Unexpected("the signature's outputs by name", Code::kSignatureMismatch);
  }

  Status ReadOutput(const std::string& name, size_t axis, int64_t row) {
    if (!positions_.contains(name)) TP_TRY(Add(name));
    Gathered& output = outputs_[positions_[name]];
    if (output.rows++ != row) return NotOnce(name);
    return InEntry("output", name, output.column.Read(json_, axis));
  }

  Status Add(const std::string& name) {
    TP_TRY(CheckNameCount(outputs_.size() + 1, json_.offset()));
    if (!IsUtf8(name)) return json_.Unexpected("a value whose name is UTF-8");
    const auto stated = expected_.dtypes.find(name);
    const DType* dtype = stated == expected_.dtypes.end() ? nullptr : stated->second;
    if (dtype != nullptr) TP_TRY(InEntry("output", name, CheckRestDType(*dtype)));
    positions_[name] = outputs_.size();
    outputs_.push_back({name, {dtype, budget_}});
    return {};
  }

  Status NotOnce(const std::string& name) {
    return FailAt(Code::kMalformed, json_.offset(),
                  "expected each output once, or once in every row, found {} missing or repeated",
                  {Quote(name)});
  }

  JsonCursor& json_;
  const RestExpectation& expected_;
  Budget budget_;
  std::deque<Gathered> outputs_;
  std::map<std::string, size_t> positions_;
};

}  // namespace

Status ReadRestResponse(Reader& reader, const RestExpectation& expected,
                        std::vector<NamedTensor>* outputs) {
  constexpr size_t kMaxShownError = 2000;
  JsonCursor json(reader);
  ResponseReader response(json, expected);
  json.Take(kByteOrderMark);
  if (json.Peek() != '{') return json.Unexpected("a JSON object", Code::kWrongFormat);
  bool has_outputs = false;
  TP_TRY(json.EachMember([&](const std::string& key) -> Status {
    if (key == "error" && json.Peek() == '"') {
      std::string error;
      TP_TRY(json.ReadString(&error));
      return Fail(Code::kWrongFormat, "expected outputs, found the server's error {}",
                  {Quote(error, kMaxShownError)});
    }
    if (key != "outputs" && key != "predictions") return json.SkipValue();
    if (has_outputs) return json.Unexpected(R"(only one of "outputs" and "predictions")");
    has_outputs = true;
    return key == "outputs" ? response.ReadColumns() : response.ReadRows();
  }));
  json.Peek();
  if (json.offset() != reader.size()) return json.Unexpected("the end of the JSON");
  if (has_outputs) return response.Finish(outputs);
  return Fail(Code::kWrongFormat, R"(expected the key "outputs" or "predictions", found neither)");
}

}  // namespace tensorproto
