// Light or dark: the system's, until the user switches.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;

export function followSystemTheme(changed: () => void): void {
  const follow = (): void => {
    dataset.theme = prefersDark.matches ? "dark" : "light";
    changed();
  };
  prefersDark.addEventListener("change", follow);
  follow();
}

export function switchTheme(): void {
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

/** A colour of the style sheet, as `#rrggbb` or `#rgb`. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
