// Spells C++ names as TypeScript does.

/**
 * The lower-case words of `kSimpleValue`, `MessageKind` or `wall_time`.
 * @param {string} name
 */
export function wordsOf(name) {
  const spaced = name.replace(/^k(?=[A-Z])/, "").replace(/(?<=[a-z\d])(?=[A-Z])/g, "_");
  return spaced.toLowerCase().split("_");
}

/** @param {string} name */
export function camelCase(name) {
  const capitalize = (/** @type {string} */ word) => word.charAt(0).toUpperCase() + word.slice(1);
  const [first, ...rest] = wordsOf(name);
  return first + rest.map(capitalize).join("");
}

/** @param {string} name */
export function upperCase(name) {
  return wordsOf(name).join("_").toUpperCase();
}
