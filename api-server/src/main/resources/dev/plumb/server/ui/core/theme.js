// Light, dark or the system's choice, remembered in this browser.

const KEY = 'plumb.theme';
const THEMES = ['system', 'light', 'dark'];

let theme = stored();

function stored() {
  try {
    return THEMES.find((each) => each === localStorage.getItem(KEY)) ?? 'system';
  } catch {
    return 'system';
  }
}

export function applyTheme() {
  document.documentElement.dataset.theme = theme;
  return theme;
}

export function nextTheme() {
  theme = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length];
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // A browser that keeps no site data has the choice until the page is loaded again.
  }
  return applyTheme();
}
