// Light and dark, and the colours of theme.css.

export const PALETTE_SIZE = 10;
export const NEUTRAL = "var(--neutral)";

export function paletteColour(index) {
  return `var(--colour-${index % PALETTE_SIZE})`;
}

// The page follows the system until the button is pressed.
export function bindThemeButton(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const page = document.documentElement;
  const follow = () => page.classList.toggle("dark", system.matches);
  follow();
  system.addEventListener("change", follow);
  button.addEventListener("click", () => page.classList.toggle("dark"));
}
