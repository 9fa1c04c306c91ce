import { useCallback, useRef } from "react";

const NEAR_END_PX = 40;

interface Following {
  scrollerRef: (scroller: HTMLElement | Window | null) => void;
  /** To be called when the thread's height has changed. */
  keepUp: () => void;
}

/** Keeps the end of a thread in sight, until the reader scrolls up or points at an open card. */
export function useFollowing(): Following {
  const scroller = useRef<HTMLElement>(null);
  const follows = useRef(true);

  const scrollerRef = useCallback((element: HTMLElement | Window | null) => {
    scroller.current = element as HTMLElement | null;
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
      if (element.querySelector("[data-state=PENDING][data-armed]:is(:hover, :focus-within)")) return;
      element.scrollTop = element.scrollHeight;
    });
  }, []);

  return { scrollerRef, keepUp };
}
