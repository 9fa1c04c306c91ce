import { useEffect, useEffectEvent, useState } from "react";
import { follow } from "../../api/live";
import { rereadRequest } from "../../requests/request";
import type { Session } from "../session";
import { type Item, SessionEvents, Transcript } from "./transcript";

const DRAW_EVERY_MS = 50;

interface Snapshot {
  items: Item[];
  turnIds: Set<string>;
}

/** Undefined until the events that were stored have all come. `onChange` says that the session itself changed. */
export function useTranscript(
  { id: sessionId, lastEventCursor }: Session,
  onChange: () => void,
): Snapshot | undefined {
  const [storedUpTo] = useState(lastEventCursor);
  const [snapshot, setSnapshot] = useState<Snapshot | undefined>(
    storedUpTo ? undefined : { items: [], turnIds: new Set() },
  );
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const transcript = new Transcript();
    let isLive = storedUpTo === null;
    let timer: number | undefined;

    function draw(): void {
      timer = undefined;
      setSnapshot({ items: [...transcript.items], turnIds: new Set(transcript.turnIds) });
    }

    const stop = follow(SessionEvents, {
      begin: () => ({ sessionId, after: transcript.cursor }),
      next({ sessionEvents: event }) {
        transcript.add(event);
        if (isLive && event.__typename === "CallStateEvent") rereadRequest(event.requestId);
        if (isLive && ["StatusEvent", "SystemEvent", "CallStateEvent"].includes(event.__typename)) changed();
        isLive ||= event.cursor === storedUpTo;
        if (isLive) timer ??= window.setTimeout(draw, DRAW_EVERY_MS);
      },
      refused: () => changed(),
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [sessionId, storedUpTo]);

  return snapshot;
}
