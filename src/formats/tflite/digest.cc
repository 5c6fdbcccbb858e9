#include "formats/tflite/digest.h"

#include <algorithm>
#include <limits>

#include "listing/limits.h"
#include "tflite/model_generated.h"

namespace tensorproto::lite {
namespace {

namespace fb = flatbuffers;

constexpr size_t kMaxNumberBytes = 8;
// The last members of the two unions of options that were known when the schema was written.
constexpr uint8_t kLastOptions = 126;
constexpr uint8_t kLastMoreOptions = 23;

const fb::Table& TableAt(const uint8_t* table) {
  return *reinterpret_cast<const fb::Table*>(table);
}

size_t FieldCount(const uint8_t* table) {
  const auto size = fb::ReadScalar<fb::voffset_t>(TableAt(table).GetVTable());
  return size < fb::FieldIndexToOffset(0) ? 0 : (size - fb::FieldIndexToOffset(0)) / sizeof size;
}

// Zero for a field that is absent.
fb::voffset_t OffsetOf(const uint8_t* table, size_t field) {
  return TableAt(table).GetOptionalFieldOffset(fb::FieldIndexToOffset(field));
}

const uint8_t* Follow(const uint8_t* place) { return place + fb::ReadScalar<fb::uoffset_t>(place); }

size_t WidthOf(unsigned type) {
  if (type == fb::ET_LONG || type == fb::ET_ULONG || type == fb::ET_DOUBLE) return 8;
  if (type == fb::ET_INT || type == fb::ET_UINT || type == fb::ET_FLOAT) return 4;
  return type == fb::ET_SHORT || type == fb::ET_USHORT ? 2 : 1;
}

bool LeadsElsewhere(const fb::TypeTable* type, size_t field) {
  if (type == nullptr || field >= type->num_elems) return false;
  const fb::TypeCode code = type->type_codes[field];
  return code.is_repeating != 0 || code.base_type >= fb::ET_STRING;
}

// Null for a member that the schema does not have.
const fb::TypeTable* MemberOf(const fb::TypeTable& choices, uint8_t chosen) {
  for (size_t i = 1; i < choices.num_elems; ++i) {
    const int64_t value = choices.values != nullptr ? choices.values[i] : static_cast<int64_t>(i);
    if (value == chosen) return choices.type_refs[choices.type_codes[i].sequence_ref]();
  }
  return nullptr;
}

// The schema leaves out the fields of these members that are known to be plain numbers.
bool IsKnownOptions(const fb::TypeTable* choices, uint8_t chosen) {
  if (choices == OptionsTypeTable()) return chosen <= kLastOptions;
  return choices == MoreOptionsTypeTable() && chosen <= kLastMoreOptions;
}

}  // namespace

Status Damaged() {
  return Fail(Code::kMalformed, "the TFLite model is cut short or damaged: copy it again");
}

Status Digester::Spend(uint64_t bytes) {
  spent_ += bytes;
  if (spent_ <= kMaxTextBytes) return {};
  return Fail(Code::kLimitExceeded,
              "the description of the TFLite model passes the limit of {} bytes", {kMaxTextBytes});
}

void Digester::NoteUnknownFields(const uint8_t* table, const fb::TypeTable* type) {
  const size_t count = has_unknown_fields_ ? 0 : FieldCount(table);
  // The next call of Spend refuses a file that asks for too much of this.
  spent_ += count;
  for (size_t field = type == nullptr ? 0 : type->num_elems; field < count; ++field)
    has_unknown_fields_ |= OffsetOf(table, field) != 0;
}

Status Digester::AddInner(const uint8_t* table, const fb::TypeTable* type, Crc32c& crc) {
  TP_TRY(AddTable(table, type, crc));
  NoteUnknownFields(table, type);
  return {};
}

Status Digester::AddTable(const uint8_t* table, const fb::TypeTable* type, Crc32c& crc,
                          std::initializer_list<fb::voffset_t> skipped) {
  // The verifier has passed over a table that the schema does not have.
  if (!fb::Verifier(image_.data(), image_.size()).VerifyTableStart(table)) return Damaged();
  const size_t count = FieldCount(table);
  TP_TRY(Spend(count));
  for (size_t field = 0; field < count; ++field) {
    const fb::voffset_t slot = fb::FieldIndexToOffset(field);
    const fb::voffset_t offset = OffsetOf(table, field);
    if (offset == 0 || std::ranges::find(skipped, slot) != skipped.end()) continue;
    crc.Add(&slot, sizeof slot);
    TP_TRY(LeadsElsewhere(type, field) ? AddTarget(table, *type, field, crc)
                                       : AddNumber(table, offset, crc));
  }
  return {};
}

// A number reaches to the next field, and any padding after it is zero.
Status Digester::ReadNumber(const uint8_t* table, fb::voffset_t offset, uint64_t* number) {
  const size_t count = FieldCount(table);
  const uint8_t* vtable = TableAt(table).GetVTable();
  size_t end = fb::ReadScalar<fb::voffset_t>(vtable + sizeof(fb::voffset_t));
  if (end <= offset || end > static_cast<size_t>(image_.data() + image_.size() - table))
    return Damaged();
  for (size_t field = 0; field < count; ++field) {
    if (const size_t other = OffsetOf(table, field); other > offset) end = std::min(end, other);
  }
  *number = 0;
  std::memcpy(number, table + offset, std::min(end - offset, kMaxNumberBytes));
  return Spend(count);
}

Status Digester::AddNumber(const uint8_t* table, fb::voffset_t offset, Crc32c& crc) {
  uint64_t number = 0;
  TP_TRY(ReadNumber(table, offset, &number));
  crc.Add(&number, sizeof number);
  return {};
}

Status Digester::ReadNumbers(const void* table, std::vector<double>* numbers) {
  const auto* bytes = static_cast<const uint8_t*>(table);
  TP_TRY(Spend(FieldCount(bytes) * sizeof(double)));
  for (size_t field = 0; field < FieldCount(bytes); ++field) {
    const fb::voffset_t offset = OffsetOf(bytes, field);
    uint64_t number = 0;
    if (offset != 0) TP_TRY(ReadNumber(bytes, offset, &number));
    numbers->push_back(offset == 0 ? std::numeric_limits<double>::quiet_NaN()
                                   : static_cast<int32_t>(number));
  }
  return {};
}

Status Digester::AddTarget(const uint8_t* table, const fb::TypeTable& type, size_t field,
                           Crc32c& crc) {
  const fb::TypeCode code = type.type_codes[field];
  const uint8_t* target = Follow(table + OffsetOf(table, field));
  if (code.base_type != fb::ET_SEQUENCE) return AddList(target, WidthOf(code.base_type), crc);
  const fb::TypeTable* inner = type.type_refs[code.sequence_ref]();
  if (inner->st == fb::ST_UNION) {
    const auto chosen = TableAt(table).GetField<uint8_t>(fb::FieldIndexToOffset(field - 1), 0);
    const fb::TypeTable* member = MemberOf(*inner, chosen);
    return IsKnownOptions(inner, chosen) ? AddTable(target, member, crc)
                                         : AddInner(target, member, crc);
  }
  if (code.is_repeating == 0) return AddInner(target, inner, crc);
  const auto count = fb::ReadScalar<fb::uoffset_t>(target);
  for (size_t i = 1; i <= count; ++i) {
    TP_TRY(AddInner(Follow(target + i * sizeof count), inner, crc.Add(&count, sizeof count)));
  }
  return {};
}

Status Digester::AddList(const uint8_t* list, size_t width, Crc32c& crc) {
  const size_t size = sizeof(fb::uoffset_t) + fb::ReadScalar<fb::uoffset_t>(list) * width;
  crc.Add(list, size);
  return Spend(size);
}

}  // namespace tensorproto::lite
