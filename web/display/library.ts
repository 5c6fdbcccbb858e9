// The library's rules that the page needs, and that the package does not export.
export * from "../../dist/shared/index.js";
