import { effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");

/** It follows the system until the user switches it. */
export const isDark = signal(system.matches);

system.addEventListener("change", () => (isDark.value = system.matches));
effect(() => void (document.documentElement.dataset.theme = isDark.value ? "dark" : "light"));
