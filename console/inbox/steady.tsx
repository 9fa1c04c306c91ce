import { type PropsWithChildren, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useRequest } from "../requests/request";

/** A card that is settled keeps the height that it had, so that those below it stay where they are, until it is unfolded. */
export function Steady({ id, children }: PropsWithChildren<{ id: string }>): ReactNode {
  const isOpen = useRequest(id).data?.state === "PENDING";
  const frame = useRef<HTMLDivElement>(null);
  const [openHeight, setOpenHeight] = useState<number>();

  useLayoutEffect(() => {
    if (!isOpen) return;
    const measure = (): void => setOpenHeight(frame.current?.getBoundingClientRect().height);
    const observer = new ResizeObserver(measure);
    observer.observe(frame.current!);
    measure();
    return () => observer.disconnect();
  }, [isOpen]);

  return (
    <div
      ref={frame}
      onClick={({ target }) => !isOpen && (target as Element).closest("button") && setOpenHeight(undefined)}
      style={{
        display: "grid",
        gridTemplate: "minmax(0, 1fr) / minmax(0, 1fr)",
        height: isOpen ? undefined : openHeight,
      }}
    >
      {children}
    </div>
  );
}
