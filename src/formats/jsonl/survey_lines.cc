// Works out which kind of list each feature's plain values belong in.
#include "formats/jsonl/line_walker.h"
#include "formats/jsonl/plain_line.h"

namespace tensorproto::jsonl {
namespace {

class KindSurvey final : public LineWalker {
 public:
  using LineWalker::LineWalker;

 private:
  static bool IsOpen(const LineFeature& feature) {
    return feature.kind == ListKind::kNone ||
           (feature.kind == ListKind::kInt64 && feature.ground == Ground::kGuessed);
  }

  // The first value decides, but a later fraction turns integers into floats. Any other conflict
  // is a fault of the later line.
  static void Note(LineFeature& feature, ListKind seen) {
    if (!IsOpen(feature) || (feature.kind != ListKind::kNone && seen != ListKind::kFloat)) return;
    feature.kind = seen;
    feature.has_changed = true;
  }

  Status ReadList(LineFeature& feature, ListKind stated) override {
    if (stated != ListKind::kNone && IsOpen(feature)) {
      Note(feature, stated);
      feature.ground = Ground::kWritten;
      feature.has_changed = true;
    }
    const bool is_first = feature.kind == ListKind::kNone;
    const auto pass_run = [&](std::string_view text) {
      if (feature.kind == ListKind::kNone) return NumberRun();
      return PassNumbers(text, IsOpen(feature) ? kOfInteger : kOfNumber);
    };
    return EachValue(pass_run, [&] { return ReadValue(feature, is_first); });
  }

  Status ReadValue(LineFeature& feature, bool is_first) {
    const char next = json().Peek();
    if (next == '"') {
      Note(feature, ListKind::kBytes);
      std::string_view text;
      return ReadString(&text);
    }
    if (const Decimal number = json().TakeNumber(); !number.text.empty()) {
      // Python writes every float with a point. After integers, though, 2.0 is one more of those.
      const bool is_integer = number.is_integer || (!is_first && IsWhole(number));
      Note(feature, is_integer ? ListKind::kInt64 : ListKind::kFloat);
      return {};
    }
    if (next != 'n') Note(feature, next == '{' ? ListKind::kBytes : ListKind::kInt64);
    return json().SkipValue();
  }

  bool ReadPlainLine(std::string_view line) override { return PassPlainLine(line, features()); }

  Status ReadWholeRecord() override { return {}; }
};

}  // namespace

bool SurveyLines(Reader& text, LineFeatures& features) {
  return KindSurvey(text, features).Walk().ok();
}

}  // namespace tensorproto::jsonl
