import { useCallback, useRef } from "react";

const NEAR_END_PX = 40;

interface Following {
  scrollerRef: (scroller: HTMLElement | Window | null) => void;
  /** To be called when the thread's height has changed. */
  keepUp: () => void;
  stopFollowing: () => void;
}

function showsOpenAnswers(scroller: HTMLElement): boolean {
  const view = scroller.getBoundingClientRect();
  return [...scroller.querySelectorAll("[data-state=PENDING][data-armed] form")]
    .map((form) => form.getBoundingClientRect())
    .some(({ bottom }) => bottom > view.top && bottom <= view.bottom);
}

/** Keeps the end of a thread in sight, unless the reader has scrolled up or has a card's buttons before them. */
export function useFollowing(): Following {
  const scroller = useRef<HTMLElement>(null);
  const follows = useRef(true);

  const scrollerRef = useCallback((element: HTMLElement | Window | null) => {
    scroller.current = element as HTMLElement | null;
    // What the reader has just unfolded must not scroll away.
    element?.addEventListener("click", ({ target }) => {
      if ((target as Element).closest("summary, button:not(form button)")) follows.current = false;
    });
    let lastTop = 0;
    element?.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = element as HTMLElement;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) follows.current = true;
      else if (scrollTop < lastTop) follows.current = false;
      lastTop = scrollTop;
    });
  }, []);

  const keepUp = useCallback(() => {
    requestAnimationFrame(() => {
      const element = scroller.current;
      if (!element || !follows.current) return;
      if (!showsOpenAnswers(element)) element.scrollTop = element.scrollHeight;
    });
  }, []);

  const stopFollowing = useCallback(() => {
    follows.current = false;
  }, []);

  return { scrollerRef, keepUp, stopFollowing };
}
