import { computed, effect, signal } from "@preact/signals";
import { readSetting, writeSetting } from "./settings.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const isSystemDark = signal(system.matches);
const chosen = signal(readSetting("theme"));

/** It follows the system until the user switches it. */
export const isDark = computed(() => (chosen.value ? chosen.value === "dark" : isSystemDark.value));

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const other = isDark.value ? "light" : "dark";
  chosen.value = isDark.value === isSystemDark.value ? other : "";
  writeSetting("theme", chosen.value);
}

system.addEventListener("change", () => (isSystemDark.value = system.matches));
effect(() => void (document.documentElement.dataset.theme = isDark.value ? "dark" : "light"));
