// What every reader makes of its bytes: a row for each tensor, saying where it lies and in what
// form. No values are read.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "serving/metadata.h"
#include "tensor/dtype.h"
#include "tensor/shape.h"
#include "wire/message_view.h"

namespace tensorproto {

// In the order of SOURCES in js/files/rows.ts.
enum class Source : uint8_t {
  kTensor,
  kRecord,
  kFeature,
  kEmbedded,
  kSimpleValue,
  kHistogram,
  kImage,
  kAudio,
  kConst,
  kDefault,
  kVariable,
  kInput,
  kOutput,
  kArray,
  kSlice,  // Not a tensor, but a part of the variable before it. Its name is its key in the table.
};

// Only doubles, so that rows cross to JavaScript as one array. In the order of Column in
// js/files/rows.ts.
struct Row {
  static constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

  double source = 0;
  double dtype = 0;
  double shape = kAbsent;  // Where in the listing's shapes the rank is, followed by the sizes.
  double offset = 0;
  double size = 0;
  double error = kAbsent;  // The position in the listing's errors.
  // Positions in the listing's texts.
  double name = kAbsent;
  double function = kAbsent;
  double signature = kAbsent;
  double plugin = kAbsent;
  double slice = kAbsent;
  // Numbers.
  double record = kAbsent;
  double step = kAbsent;
  double wall_time = kAbsent;
  double index = kAbsent;
  double meta_graph = kAbsent;
  double shard = kAbsent;
  double checksum = kAbsent;

  Row With(Source new_source, Range bytes) const;
};

struct MetaGraph {
  std::vector<std::string> tags;
  std::string version;
  std::vector<SignatureOutline> signatures;
};

class Listing {
 public:
  // Equal texts share a position.
  double Intern(const std::string& text);

  // These fail only at a limit. A bad dtype or shape makes a row with an error.
  Status Add(Row row, int32_t dtype, const Shape& shape);
  Status AddBroken(Row row, Status fault);
  // Adds the TensorProto that `row` points at.
  Status AddProto(Reader& reader, Row row);
  // Adds each TensorProto of a map under its key.
  Status AddProtos(Reader& reader, const NamedRanges& map, Source source, Row place);
  // Adds a row that stands for no tensor.
  Status AddBare(const Row& row);

  // Drops the rows after the first `count`.
  void Truncate(size_t count) { rows_.resize(count); }

  // Counts parts of `meta_graphs` against their limit.
  Status CountSignatureParts(size_t count);

  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<double>& shapes() const { return shapes_; }
  const std::vector<Error>& errors() const { return errors_; }
  // All the texts in a row, and where each one ends.
  const std::string& texts() const { return texts_; }
  const std::vector<double>& text_ends() const { return text_ends_; }

  std::vector<MetaGraph> meta_graphs;
  std::optional<ModelSpec> model_spec;

 private:
  std::vector<Row> rows_;
  std::vector<double> shapes_;
  std::vector<Error> errors_;
  std::string texts_;
  std::vector<double> text_ends_;
  std::map<std::string, double> text_positions_;
  uint64_t text_bytes_ = 0;  // Messages of errors included.
  size_t signature_parts_ = 0;
};

// The one interface of the readers of messages. `place` has the columns that the containers around
// the message have filled in.
using Lister = Status (*)(MessageView message, Row place, Listing& listing);

}  // namespace tensorproto
