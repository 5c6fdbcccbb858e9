#include "formats/graph/uses.h"

#include <vector>

#include "core/wire/message.h"
#include "listing/limits.h"
#include "tensorflow/graph.pb.h"

namespace tensorproto {
namespace {

namespace tf = tensorflow;

// The places of the SavedConcreteFunctions, by the names of their functions.
using Bindings = std::map<std::string, Range>;

Status ReadBindings(MessageView meta_graph, Bindings* bindings) {
  NamedRanges functions;
  TP_TRY(meta_graph.Each(tf::MetaGraphDef::kObjectGraphDefFieldNumber, [&](MessageView objects) {
    return objects.ReadMap(tf::SavedObjectGraph::kConcreteFunctionsFieldNumber, &functions);
  }));
  for (const auto& [name, range] : functions.list()) (*bindings)[name] = range;
  return {};
}

// Gives the object that each of a function's last arguments stands for.
Status ReadBoundArguments(MessageView signature, const Bindings& bindings,
                          std::map<std::string, int32_t>* objects) {
  std::string function;
  TP_TRY(signature.Text(tf::OpDef::kNameFieldNumber, &function));
  const auto binding = bindings.find(function);
  if (binding == bindings.end() || binding->second.size > kMaxTextBytes) return {};
  tf::SavedConcreteFunction saved;
  TP_TRY(ParseMessage(signature.reader(), binding->second, "SavedConcreteFunction", &saved));
  std::vector<std::string> arguments;
  TP_TRY(signature.Each(tf::OpDef::kInputArgFieldNumber, [&](MessageView argument) -> Status {
    if (arguments.size() >= kMaxSignatureParts) {
      return Fail(Code::kLimitExceeded, "a function is past the limit of {} arguments",
                  {kMaxSignatureParts});
    }
    return argument.Text(tf::OpDef::ArgDef::kNameFieldNumber, &arguments.emplace_back());
  }));
  for (int at = saved.bound_inputs_size(); at > 0 && !arguments.empty(); arguments.pop_back())
    (*objects)[arguments.back()] = saved.bound_inputs(--at);
  return {};
}

Status AddUsesIn(MessageView function, const Bindings& bindings, VariableUses* uses) {
  std::map<std::string, int32_t> objects;
  TP_TRY(function.Each(tf::FunctionDef::kSignatureFieldNumber, [&](MessageView signature) {
    return ReadBoundArguments(signature, bindings, &objects);
  }));
  if (objects.empty()) return {};
  return function.Each(tf::FunctionDef::kNodeDefFieldNumber, [&](MessageView node) -> Status {
    std::string name;
    TP_TRY(node.Text(tf::NodeDef::kNameFieldNumber, &name));
    // A call outside any layer only hands the variables on.
    if (name.find('/') == std::string::npos) return {};
    return node.Each(tf::NodeDef::kInputFieldNumber, [&](MessageView stored) -> Status {
      std::string input;
      TP_TRY(stored.AsText(&input));
      if (const auto found = objects.find(input); found != objects.end())
        uses->emplace(found->second, VariableUse{name, uses->size()});
      return {};
    });
  });
}

}  // namespace

Status FindVariableUses(MessageView saved_model, VariableUses* uses) {
  return saved_model.Each(tf::SavedModel::kMetaGraphsFieldNumber, [&](MessageView meta_graph) {
    Bindings bindings;
    TP_TRY(ReadBindings(meta_graph, &bindings));
    return meta_graph.Each(tf::MetaGraphDef::kGraphDefFieldNumber, [&](MessageView graph) {
      return graph.Each(tf::GraphDef::kLibraryFieldNumber, [&](MessageView library) {
        return library.Each(
            tf::FunctionDefLibrary::kFunctionFieldNumber,
            [&](MessageView function) { return AddUsesIn(function, bindings, uses); });
      });
    });
  });
}

}  // namespace tensorproto
