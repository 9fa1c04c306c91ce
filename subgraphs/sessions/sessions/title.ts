import { line } from "../../../schema";

const TITLE_LENGTH = 80;

export const sessionTitle = line(200);

export function titleFrom(message: string): string {
  const characters = [...message.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim()];
  return characters.slice(0, TITLE_LENGTH).join("") + (characters.length > TITLE_LENGTH ? "…" : "");
}
