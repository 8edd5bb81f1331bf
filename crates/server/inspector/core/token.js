// The token, which lives as long as the tab.

const KEY = "obligo.token";

export const token = () => sessionStorage.getItem(KEY);

/** @param {string | null} value */
export function setToken(value) {
  if (value) sessionStorage.setItem(KEY, value);
  else sessionStorage.removeItem(KEY);
}

/** Moves a token from the address bar to the tab's storage, and says whether there was one. */
export function takeTokenFromLink() {
  const prefix = "#token=";
  if (!location.hash.startsWith(prefix)) return false;
  const text = location.hash.slice(prefix.length);
  setToken(new URLSearchParams(`token=${text.replaceAll("+", "%2B")}`).get("token"));
  history.replaceState(null, "", location.pathname);
  return true;
}

/** @param {string} value */
export const linkWith = (value) => `${location.origin}/#token=${encodeURIComponent(value)}`;
