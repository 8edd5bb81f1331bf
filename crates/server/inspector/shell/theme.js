// Light or dark. The page follows the browser until the user switches.

const KEY = "obligo.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function switchTheme() {
  const [usual, other] = prefersDark.matches ? ["dark", "light"] : ["light", "dark"];
  if ((localStorage.getItem(KEY) ?? usual) === usual) localStorage.setItem(KEY, other);
  else localStorage.removeItem(KEY);
  applyTheme();
}
