// What js/io/zip.ts and the .npz writer call.
// @import { Range } from "js/io/data.ts"
// @import { WrittenMember, ZipRow } from "js/io/zip.ts"
#include "formats/zip/zip.h"

#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "checksums/crc32.h"

namespace tensorproto {
namespace {

Js<"Range"> FindDirectory(Handle bytes, double size, double file_size) {
  Reader tail(bytes, Size(size));
  Range directory;
  Succeeded(FindZipDirectory(tail, Size(file_size), &directory));
  return RangeToJs(directory);
}

Js<"ZipRow[]"> ReadDirectory(Handle bytes, double size, double offset) {
  Reader directory(bytes, Size(size));
  std::vector<ZipMember> members;
  if (!Succeeded(ReadZipDirectory(directory, Size(offset), &members))) return {};
  JsValue list = JsValue::array();
  for (const ZipMember& member : members) {
    Push(list, Object({{"name", Text(member.name)},
                       {"method", Number(member.method)},
                       {"isEncrypted", JsValue(member.is_encrypted)},
                       {"hasDescriptor", JsValue(member.has_descriptor)},
                       {"crc", Number(member.crc)},
                       {"crcOffset", Number(member.crc_offset)},
                       {"size", Number(member.size)},
                       {"storedSize", Number(member.stored_size)},
                       {"offset", Number(member.offset)},
                       {"limit", Number(member.limit)}}));
  }
  return list;
}

double MeasureHeader(Handle bytes, double size, double room, double stored_size) {
  Reader header(bytes, Size(size));
  uint64_t measured = 0;
  Succeeded(MeasureZipHeader(header, Size(room), Size(stored_size), &measured));
  return static_cast<double>(measured);
}

double Checksum(Handle bytes, double size, double before) {
  Reader reader(bytes, Size(size));
  return Crc32(reader, Size(before));
}

ZipMember MemberFromJs(const JsValue& member) {
  return {.name = TextOf(Get(member, "name")),
          .method = static_cast<uint16_t>(IntegerOf(Get(member, "method"))),
          .crc = static_cast<uint32_t>(IntegerOf(Get(member, "crc"))),
          .size = Size(NumberOf(Get(member, "size"))),
          .stored_size = Size(NumberOf(Get(member, "storedSize"))),
          .offset = Size(NumberOf(Get(member, "offset")))};
}

Js<"Uint8Array"> WriteHeader(Js<"WrittenMember"> member) {
  return Bytes(WriteZipHeader(MemberFromJs(member)));
}

Js<"Uint8Array"> WriteDirectory(Js<"WrittenMember[]"> list, double offset) {
  std::vector<ZipMember> members(LengthOf(list));
  for (size_t i = 0; i < members.size(); ++i) members[i] = MemberFromJs(At(list, i));
  return Bytes(WriteZipDirectory(members, Size(offset)));
}

// @typescript
EMSCRIPTEN_BINDINGS(zip) {
  emscripten::function("findZipDirectory", &FindDirectory);
  emscripten::function("readZipDirectory", &ReadDirectory);
  emscripten::function("measureZipHeader", &MeasureHeader);
  emscripten::function("crc32", &Checksum);
  emscripten::function("writeZipHeader", &WriteHeader);
  emscripten::function("writeZipDirectory", &WriteDirectory);
}

}  // namespace
}  // namespace tensorproto
