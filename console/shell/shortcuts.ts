import { useEffect, useEffectEvent, useState } from "react";
import { useNavigate } from "react-router";
import { controlFor, focusedCard, moveFocus } from "../requests/card-keys";

const DESTINATIONS: Record<string, string> = { i: "/inbox", s: "/sessions" };
const SEQUENCE_MS = 1500;
/** Longer than the gap between two letters of a word. */
const QUIET_MS = 500;

function isField(target: EventTarget | null): boolean {
  const fields = "textarea, input:not([type=checkbox], [type=radio]), [contenteditable]";
  return target instanceof Element && target.closest(fields) !== null;
}

/**
 * Tells shortcuts from text, since a field can vanish in the middle of a sentence.
 *
 * Once a field has had the focus, or a letter was no shortcut, every letter is text until Esc, Tab, a click or
 * Enter in a field. No pause ends that, as people stop to think. And since "jam" starts as J and A do, an answer
 * is given only after the keys have been quiet for a moment.
 */
class Shortcuts {
  private isTyping = false;
  private pressedG = -Infinity;
  private answer: { button: HTMLElement; timer: number } | null = null;

  constructor(
    private readonly goTo: (address: string) => void,
    private readonly onIgnoring: (isIgnoring: boolean) => void,
  ) {}

  setTyping(isTyping: boolean): void {
    this.isTyping = isTyping;
    if (isTyping) this.dropAnswer();
    this.onIgnoring(false);
  }

  press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    // A browser that fills in a form sends events with no key.
    const key = (event.key as string | undefined)?.toLowerCase() ?? "";
    if (key === "escape" || key === "tab" || (key === "enter" && isField(event.target))) {
      this.dropAnswer();
      if (key === "escape") focusedCard()?.focus();
      return this.setTyping(false);
    }
    if (isField(event.target)) return this.setTyping(true);
    if (this.answer && key !== "j" && key !== "k") this.isTyping = true;
    if (!this.isTyping && (key.length > 1 || key === " " || this.obey(key, event))) return;

    this.dropAnswer();
    this.isTyping = true;
    this.onIgnoring(true);
    // A space or Enter in the text would press a card's button, or scroll the page.
    if ((key === " " || key === "enter") && (focusedCard() || event.target === document.body))
      event.preventDefault();
  }

  /** Says whether the key was a shortcut. */
  private obey(key: string, event: KeyboardEvent): boolean {
    const destination = event.timeStamp - this.pressedG < SEQUENCE_MS && DESTINATIONS[key];
    this.pressedG = key === "g" ? event.timeStamp : -Infinity;
    if (destination) this.goTo(destination);
    else if (key === "/") this.search(event);
    else if (key === "j" || key === "k") moveFocus(key === "j" ? 1 : -1);
    else if (key === "a" || key === "d") this.holdAnswer(event.repeat ? null : controlFor(key));
    else if (key === "r") {
      const field = controlFor(key);
      event.preventDefault();
      field?.focus();
      return field !== null;
    } else return key === "g";
    return true;
  }

  private search(event: KeyboardEvent): void {
    event.preventDefault();
    const box = document.querySelector<HTMLInputElement>('[aria-keyshortcuts="/"]');
    if (box) return box.select();
    this.goTo("/search");
    this.setTyping(true);
  }

  private holdAnswer(button: HTMLElement | null): void {
    if (!button) return;
    button.toggleAttribute("data-pressed", true);
    const timer = window.setTimeout(() => {
      this.dropAnswer();
      button.click();
    }, QUIET_MS);
    this.answer = { button, timer };
  }

  dropAnswer(): void {
    clearTimeout(this.answer?.timer);
    this.answer?.button.removeAttribute("data-pressed");
    this.answer = null;
  }
}

/** Listens for every shortcut of the console. It gives true while keys outside a field are taken for text. */
export function useShortcuts(): boolean {
  const navigate = useNavigate();
  const goTo = useEffectEvent((address: string) => void navigate(address));
  const [isIgnoring, setIgnoring] = useState(false);
  useEffect(() => {
    const shortcuts = new Shortcuts((address) => goTo(address), setIgnoring);
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("keydown", (event) => shortcuts.press(event), options);
    addEventListener("pointerdown", ({ target }) => shortcuts.setTyping(isField(target)), options);
    addEventListener("focusin", ({ target }) => isField(target) && shortcuts.setTyping(true), options);
    return () => {
      listening.abort();
      shortcuts.dropAnswer();
    };
  }, []);
  return isIgnoring;
}
