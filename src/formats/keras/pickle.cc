#include "formats/keras/pickle.h"

#include <algorithm>
#include <map>

#include "core/base/limits.h"

namespace tensorproto {
namespace {

constexpr size_t kMaxSteps = size_t{1} << 21;
constexpr uint64_t kMaxKeyBytes = 256;
// The magic string and the version come before the size of an .npy file's header.
constexpr uint64_t kVersionAt = 6;

// The operations of protocols 2 to 5 that NumPy's arrays and Keras's variables need.
enum Operation : uint8_t {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kBytes = 'B',
  kShortBytes = 'C',
  kFloat = 'G',
  kInt4 = 'J',
  kInt1 = 'K',
  kInt2 = 'M',
  kNone = 'N',
  kReduce = 'R',
  kText = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kGet = 'h',
  kLongGet = 'j',
  kPut = 'q',
  kLongPut = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kProtocol = 0x80,
  kNewObject = 0x81,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kTrue = 0x88,
  kFalse = 0x89,
  kLong = 0x8a,
  kShortText = 0x8c,
  kLongBytes = 0x8e,
  kEmptySet = 0x8f,
  kAddItems = 0x90,
  kStackGlobal = 0x93,
  kMemoize = 0x94,
  kFrame = 0x95,
};

struct Node {
  enum Kind : uint8_t { kOther, kNumber, kString, kBinary } kind = kOther;
  uint64_t number = 0;
  Range bytes;
  // A container has its items, and a call its function, its arguments and then its state.
  std::vector<size_t> parts;
};

Status NotVariables() {
  return Fail(Code::kMalformed, "expected Keras's pickled variables, found other or damaged bytes");
}

class Unpickler {
 public:
  explicit Unpickler(Reader& file) : file_(file) {}

  Status Run() {
    Take(kVersionAt);
    const size_t width = (Number(2) & 0xff) == 1 ? 2 : 4;
    Take(Number(width));
    for (size_t step = 0; step < kMaxSteps && !is_broken_; ++step) {
      const auto operation = static_cast<Operation>(Number(1));
      if (operation == kStop) return stack_.size() == 1 ? Status() : NotVariables();
      Do(operation);
    }
    return NotVariables();
  }

  // The file holds an array of one object, which is the dictionary.
  Status Find(std::vector<PickledArray>* arrays) {
    const Node* state = Part(&nodes_[stack_[0]], kState);
    const Node* dictionary = Part(Part(state, kValues), 0);
    if (dictionary == nullptr) return NotVariables();
    std::vector<bool> is_seen(nodes_.size());
    for (size_t at = 0; at + 1 < dictionary->parts.size(); at += 2) {
      PickledArray& array = arrays->emplace_back();
      array.key = TextOf(Part(dictionary, at));
      std::vector<size_t> waiting = {dictionary->parts[at + 1]};
      while (!waiting.empty() && !Describe(&nodes_[waiting.back()], &array)) {
        const size_t next = waiting.back();
        waiting.pop_back();
        if (is_seen[next]) continue;
        is_seen[next] = true;
        waiting.insert(waiting.end(), nodes_[next].parts.rbegin(), nodes_[next].parts.rend());
      }
    }
    return {};
  }

 private:
  static constexpr size_t kArguments = 1, kState = 2;
  static constexpr size_t kScalarDType = 0, kScalarValue = 1;
  // An array's state starts with a version, and a dtype's has its byte order after that.
  static constexpr size_t kShape = 1, kDType = 2, kIsFortran = 3, kValues = 4, kByteOrder = 1;

  const Node* Part(const Node* node, size_t at) const {
    return node != nullptr && at < node->parts.size() ? &nodes_[node->parts[at]] : nullptr;
  }

  std::string TextOf(const Node* node) {
    if (node == nullptr || node->kind != Node::kString) return {};
    return file_.ReadString({node->bytes.offset, std::min(node->bytes.size, kMaxKeyBytes)});
  }

  static bool IsBinary(const Node* node) { return node != nullptr && node->kind == Node::kBinary; }

  std::string DTypeOf(const Node* dtype) {
    return TextOf(Part(Part(dtype, kState), kByteOrder)) + TextOf(Part(Part(dtype, kArguments), 0));
  }

  // False unless the node is a scalar of NumPy's, or a row-major array.
  bool Describe(const Node* node, PickledArray* array) {
    if (const Node* arguments = Part(node, kArguments); IsBinary(Part(arguments, kScalarValue))) {
      array->dtype = DTypeOf(Part(arguments, kScalarDType));
      array->values = Part(arguments, kScalarValue)->bytes;
      return true;
    }
    const Node* state = Part(node, kState);
    if (!IsBinary(Part(state, kValues))) return false;
    const std::vector<size_t>& sizes = Part(state, kShape)->parts;
    if (Part(state, kIsFortran)->number != 0 || sizes.size() > kMaxRank) return false;
    for (const size_t size : sizes)
      array->shape.push_back(static_cast<int64_t>(nodes_[size].number));
    array->dtype = DTypeOf(Part(state, kDType));
    array->values = Part(state, kValues)->bytes;
    return true;
  }

  Range Take(uint64_t size) {
    is_broken_ |= size > file_.size() - at_;
    const Range range{at_, is_broken_ ? 0 : size};
    at_ = range.end();
    return range;
  }

  uint64_t Number(uint64_t size) {
    const Range range = Take(size);
    uint64_t number = 0;
    for (uint64_t i = 0; i < std::min<uint64_t>(range.size, 8); ++i)
      number |= uint64_t{*file_.Peek(range.offset + i, 1)} << (8 * i);
    return number;
  }

  void Push(Node node) {
    stack_.push_back(nodes_.size());
    nodes_.push_back(std::move(node));
  }

  std::vector<size_t> Pop(size_t count) {
    is_broken_ |= count > stack_.size();
    if (is_broken_) return {};
    std::vector<size_t> top(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return top;
  }

  std::vector<size_t> PopToMark() {
    is_broken_ |= marks_.empty();
    if (is_broken_) return {};
    const size_t mark = marks_.back();
    marks_.pop_back();
    return Pop(stack_.size() - mark);
  }

  void AddToTop(const std::vector<size_t>& items) {
    is_broken_ |= stack_.empty();
    if (is_broken_) return;
    std::vector<size_t>& parts = nodes_[stack_.back()].parts;
    parts.insert(parts.end(), items.begin(), items.end());
  }

  void Remember(uint64_t key) {
    is_broken_ |= stack_.empty();
    if (!is_broken_) memo_[key] = stack_.back();
  }

  void Recall(uint64_t key) {
    is_broken_ |= !memo_.contains(key);
    if (!is_broken_) stack_.push_back(memo_[key]);
  }

  void PushNumber(uint64_t number) { Push({.kind = Node::kNumber, .number = number}); }

  void PushBytes(Node::Kind kind, size_t width) {
    Push({.kind = kind, .bytes = Take(Number(width))});
  }

  void SkipLine() {
    while (!is_broken_ && Number(1) != '\n') continue;
  }

  void Do(Operation operation) {
    switch (operation) {
      case kProtocol:
        Take(1);
        break;
      case kFrame:
        Take(8);
        break;
      case kMark:
        marks_.push_back(stack_.size());
        break;
      case kMemoize:
        Remember(memo_.size());
        break;
      case kPut:
        Remember(Number(1));
        break;
      case kLongPut:
        Remember(Number(4));
        break;
      case kGet:
        Recall(Number(1));
        break;
      case kLongGet:
        Recall(Number(4));
        break;
      case kFalse:
        PushNumber(0);
        break;
      case kTrue:
        PushNumber(1);
        break;
      case kInt1:
        PushNumber(Number(1));
        break;
      case kInt2:
        PushNumber(Number(2));
        break;
      case kInt4:
        PushNumber(Number(4));
        break;
      case kLong:
        PushNumber(Number(Number(1)));
        break;
      case kFloat:
        Push({.bytes = Take(8)});
        break;
      case kShortText:
        PushBytes(Node::kString, 1);
        break;
      case kText:
        PushBytes(Node::kString, 4);
        break;
      case kShortBytes:
        PushBytes(Node::kBinary, 1);
        break;
      case kBytes:
        PushBytes(Node::kBinary, 4);
        break;
      case kLongBytes:
        PushBytes(Node::kBinary, 8);
        break;
      case kGlobal:
        SkipLine();
        SkipLine();
        Push({});
        break;
      case kNone:
      case kEmptyTuple:
      case kEmptyList:
      case kEmptyDict:
      case kEmptySet:
        Push({});
        break;
      case kTuple1:
        Push({.parts = Pop(1)});
        break;
      case kTuple2:
      case kStackGlobal:
      case kReduce:
      case kNewObject:
        Push({.parts = Pop(2)});
        break;
      case kTuple3:
        Push({.parts = Pop(3)});
        break;
      case kTuple:
        Push({.parts = PopToMark()});
        break;
      case kAppend:
      case kBuild:
        AddToTop(Pop(1));
        break;
      case kSetItem:
        AddToTop(Pop(2));
        break;
      case kAppends:
      case kSetItems:
      case kAddItems:
        AddToTop(PopToMark());
        break;
      default:
        is_broken_ = true;
    }
  }

  Reader& file_;
  uint64_t at_ = 0;
  bool is_broken_ = false;
  std::vector<Node> nodes_;
  std::vector<size_t> stack_;
  std::vector<size_t> marks_;
  std::map<uint64_t, size_t> memo_;
};

}  // namespace

Status FindPickledArrays(Reader& file, std::vector<PickledArray>* arrays) {
  Unpickler unpickler(file);
  TP_TRY(unpickler.Run());
  return unpickler.Find(arrays);
}

}  // namespace tensorproto
