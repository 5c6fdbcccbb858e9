// Walks the graphs and functions of an ONNX model. Each field is listed as a tensor, or goes into
// the checksum of an unlisted part.
#pragma once

#include <set>
#include <string>

#include "formats/onnx/model.h"

namespace tensorproto {

class OnnxGraphLister {
 public:
  explicit OnnxGraphLister(OnnxModel* model) : model_(*model) {}

  Status ListMainGraph(MessageView graph) { return ListGraph(graph, {}); }
  Status ListFunction(MessageView function);
  // Marks the rows that quantizing operations take.
  void Finish();

  // Counts memory that the listing keeps against its limit.
  Status Spend(uint64_t bytes);

 private:
  struct Scope {
    std::string path;
    int depth = 0;
    Crc32c checksum;  // Of the path.
  };

  struct Node {
    std::string label;   // Its name or, if it has none, that of its output.
    std::string output;  // The last one.
    std::string domain;
    bool is_constant = false;
  };

  Status ListGraph(MessageView graph, const Scope& scope);
  Status ListNode(MessageView message, const Scope& scope);
  Status NoteQuantizing(MessageView node);
  // Adds what it does not list to `rest`.
  Status ListAttribute(MessageView attribute, const Node& node, const Scope& scope, Crc32c& rest);
  Status ListSubgraph(MessageView graph, const std::string& label, const Scope& scope);
  Status AddSparse(MessageView sparse, const std::string& name, const Scope& scope,
                   bool is_constant);
  // Without a `name`, the tensor keeps its own.
  Status Add(MessageView message, OnnxRow row, const std::string& name = "");

  OnnxModel& model_;
  std::set<std::string> quantizing_inputs_;
  uint64_t spent_ = 0;
};

// An annotation is what does not change a model's results: a node's name, a note, an inferred
// shape.
void AddOnnxAnnotation(Reader& reader, const Fields& field, Listing& rest);
void AddTensorAnnotations(MessageView tensor, Listing& rest);

}  // namespace tensorproto
