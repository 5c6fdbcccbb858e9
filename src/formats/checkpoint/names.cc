#include "formats/checkpoint/names.h"

#include <utility>

#include "formats/common/limits.h"

namespace tensorproto {
namespace {

constexpr uint32_t kNodes = 1;
constexpr uint32_t kAttributes = 2, kSlotVariables = 3;  // Of a node.

class Names {
 public:
  explicit Names(std::vector<Alias>* aliases) : aliases_(aliases) {}

  Status ReadNode(MessageView node) {
    constexpr uint32_t kAttributeName = 1, kFullName = 2, kCheckpointKey = 3;
    Alias variable;
    TP_TRY(node.Each(kAttributes, [&](MessageView attribute) -> Status {
      std::string kind;
      TP_TRY(attribute.Text(kAttributeName, &kind));
      if (kind != "VARIABLE_VALUE") return {};
      TP_TRY(attribute.Text(kFullName, &variable.name));
      return attribute.Text(kCheckpointKey, &variable.key);
    }));
    TP_TRY(Spend(variable));
    variables_.push_back(std::move(variable));
    return {};
  }

  // An optimizer's slot is named after the variable that it belongs to.
  Status ReadSlot(MessageView slot) {
    constexpr uint32_t kOriginalNode = 1, kSlotName = 2, kSlotNode = 3;
    uint64_t original = 0;
    uint64_t own = 0;
    std::string name;
    TP_TRY(slot.Varint(kOriginalNode, &original));
    TP_TRY(slot.Text(kSlotName, &name));
    TP_TRY(slot.Varint(kSlotNode, &own));
    if (original >= variables_.size() || own >= variables_.size()) {
      return Fail(Code::kMalformed, "expected a slot of one of the {}, found another",
                  {Plural(variables_.size(), "object")});
    }
    if (variables_[original].name.empty()) return {};
    return Add({variables_[own].key, variables_[original].name + "/" + name});
  }

  Status AddOwnNames() {
    for (Alias& variable : variables_) TP_TRY(Add(std::move(variable)));
    return {};
  }

 private:
  Status Add(Alias alias) {
    if (alias.key.empty() || alias.name.empty()) return {};
    TP_TRY(Spend(alias));
    aliases_->push_back(std::move(alias));
    return {};
  }

  Status Spend(const Alias& alias) {
    spent_ += sizeof alias + alias.key.size() + alias.name.size();
    if (spent_ <= kMaxTextBytes) return {};
    return Fail(Code::kLimitExceeded, "its names are past the limit of {} bytes", {kMaxTextBytes});
  }

  std::vector<Alias>* aliases_;
  std::vector<Alias> variables_;  // One for each node; empty if that is no variable.
  uint64_t spent_ = 0;
};

}  // namespace

Status ReadAliases(MessageView graph, std::vector<Alias>* aliases) {
  Names names(aliases);
  TP_TRY(graph.Each(kNodes, [&](MessageView node) { return names.ReadNode(node); }));
  TP_TRY(graph.Each(kNodes, [&](MessageView node) {
    return node.Each(kSlotVariables, [&](MessageView slot) { return names.ReadSlot(slot); });
  }));
  return names.AddOwnNames();
}

}  // namespace tensorproto
