export const THEME_COOKIE = "hookwell-theme";

const YEAR_SECONDS = 365 * 24 * 3600;

export function currentTheme(): string {
  return document.documentElement.dataset.theme ?? "system";
}

/** Kept in a cookie, so that the server renders the right colours from the first byte. */
export function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain-HTTP origins.
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}
