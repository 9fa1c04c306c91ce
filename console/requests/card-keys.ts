const CARD = "article[data-state]";

export function focusedCard(): HTMLElement | null {
  return document.activeElement?.closest(CARD) ?? null;
}

/** Moves the focus to the next or the previous open card on the page. */
export function moveFocus(step: 1 | -1): void {
  const cards = [...document.querySelectorAll<HTMLElement>(CARD)];
  if (step < 0) cards.reverse();
  const current = cards.findIndex((card) => card === focusedCard());
  const next = cards.slice(current + 1).find((card) => card.dataset.state === "PENDING");
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** The focused card's control that has a letter as its `aria-keyshortcuts`. A card out of sight is only shown. */
export function controlFor(letter: "a" | "d" | "r"): HTMLElement | null {
  const card = focusedCard();
  if (!card) return null;
  const { top, bottom } = card.getBoundingClientRect();
  if (bottom > 0 && top < innerHeight) return card.querySelector(`[aria-keyshortcuts=${letter}]:enabled`);
  card.scrollIntoView({ block: "nearest" });
  return null;
}
