import type { KeyboardEvent } from "react";

/** Moves the focus to the next or the previous open card on the page. */
export function moveFocus(step: 1 | -1): void {
  const cards = [...document.querySelectorAll<HTMLElement>("article[data-state]")];
  if (step < 0) cards.reverse();
  const current = cards.findIndex((card) => card.contains(document.activeElement));
  const next = cards.slice(current + 1).find((card) => card.dataset.state === "PENDING");
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

export function isTyping({ target }: { target: EventTarget | null }): boolean {
  return target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=radio])");
}

/** A letter pressed in a card works the control that has it as `aria-keyshortcuts`, unless that is disabled. */
export function pressShortcut(event: KeyboardEvent<HTMLElement>): void {
  const card = event.currentTarget;
  if (event.key === "Escape") return card.focus();
  if (isTyping(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = [...card.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")].find(
    (element) => element.getAttribute("aria-keyshortcuts") === event.key.toLowerCase(),
  );
  if (!control) return;
  event.preventDefault();
  if (control instanceof HTMLButtonElement) control.click();
  else control.focus();
}
