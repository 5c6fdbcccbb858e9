// Settings that outlast the page. A browser that forbids storage just forgets them.

export function readSetting(name: string): string | null {
  try {
    return localStorage.getItem(`tensorproto.${name}`);
  } catch {
    return null;
  }
}

export function writeSetting(name: string, value: string): void {
  try {
    localStorage.setItem(`tensorproto.${name}`, value);
  } catch {
    // The setting still holds until the page is closed.
  }
}
