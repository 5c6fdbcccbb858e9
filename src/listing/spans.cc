#include "listing/spans.h"

#include "core/tensor/runs.h"
#include "core/wire/output.h"

namespace tensorproto {
namespace {

constexpr uint64_t kMaxJoinedBytes = uint64_t{1} << 20;
constexpr size_t kSpansAtOnce = 1024;

Runs RunsFrom(const Selection& selection, uint64_t first_run) {
  Runs runs(selection.shape, selection.slice);
  runs.Skip(first_run);
  return runs;
}

}  // namespace

std::vector<Span> PlanSpans(const Selection& selection, uint64_t first_run, uint64_t max_gap) {
  std::vector<Span> spans;
  Runs runs = RunsFrom(selection, first_run);
  for (Range run; runs.Next(&run); ++first_run) {
    const Range bytes{run.offset * selection.width, run.size * selection.width};
    if (!spans.empty()) {
      Span& last = spans.back();
      const uint64_t joined = bytes.end() - last.bytes.offset;
      if (bytes.offset - last.bytes.end() <= max_gap && joined <= kMaxJoinedBytes) {
        last.bytes.size = joined;
        ++last.runs;
        continue;
      }
    }
    if (spans.size() == kSpansAtOnce) break;
    spans.push_back({bytes, first_run, 1, first_run * bytes.size});
  }
  return spans;
}

Status PickRuns(const Selection& selection, const Span& span, Reader& fetched, Handle* picked) {
  Runs runs = RunsFrom(selection, span.first_run);
  Range run;
  runs.Next(&run);
  const uint64_t run_bytes = run.size * selection.width;
  Output out(ArrayType::kUint8, span.runs * run_bytes);
  for (uint64_t i = 0; i < span.runs; ++i, runs.Next(&run)) {
    out.Append(fetched, {run.offset * selection.width - span.bytes.offset, run_bytes});
  }
  return out.Finish(picked);
}

}  // namespace tensorproto
