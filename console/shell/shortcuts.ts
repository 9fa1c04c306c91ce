import { useWindowEvent } from "@mantine/hooks";
import { useRef } from "react";
import { useNavigate } from "react-router";
import { isTyping } from "../requests/card-keys";

const DESTINATIONS: Record<string, string> = { i: "/inbox", s: "/sessions" };
const SEQUENCE_MS = 1500;

/** G then I goes to the inbox, and G then S to the sessions. */
export function useGoToKeys(): void {
  const navigate = useNavigate();
  const pressedG = useRef(-Infinity);
  useWindowEvent("keydown", (event) => {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const destination = event.timeStamp - pressedG.current < SEQUENCE_MS && DESTINATIONS[key];
    pressedG.current = key === "g" ? event.timeStamp : -Infinity;
    if (destination) void navigate(destination);
  });
}
