#pragma once

// Declares a function that is the member `name` of js/wasm/host.ts.
#define TP_FROM_HOST(name) extern "C" [[clang::import_module("host"), clang::import_name(name)]]
