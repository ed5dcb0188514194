/** Light or dark, as the host or else the system has it. */

/** @param {boolean} [hostIsDark] leave out to follow the system */
export function useTheme(hostIsDark) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  function apply() {
    const dark = hostIsDark ?? system.matches;
    document.documentElement.classList.toggle("dark", dark);
    document.documentElement.classList.toggle("light", !dark);
  }
  system.addEventListener("change", apply);
  apply();
}
