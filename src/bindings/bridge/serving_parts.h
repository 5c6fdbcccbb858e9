// Converts the parts that serving messages and model files share.
#pragma once

#include "bindings/bridge/convert.h"
#include "signatures/metadata.h"

namespace tensorproto {

// js/signatures/ has the types of these.
JsValue RangesToJs(const NamedRanges& ranges);
JsValue SignatureToJs(const SignatureOutline& signature);
JsValue ModelSpecToJs(const ModelSpec& spec);
ModelSpec ModelSpecFromJs(JsValue value);

}  // namespace tensorproto
