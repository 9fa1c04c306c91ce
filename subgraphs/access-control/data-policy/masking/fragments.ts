// For text that was made from something masked, and may quote its secrets with nothing around to show them.
export const MASK = "[masked]";
export const MAX_KEPT_SECRETS = { count: 50, length: 32 * 1024 };

const FRAGMENT = 8;

/** A short secret is left, as it would match by chance. */
export function maskWhole(text: string, secrets: string[]): string {
  return secrets
    .filter(({ length }) => length >= FRAGMENT)
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

/** For a summary or a reason, which may have cut a secret short. */
export function maskFragments(text: string, secrets: string[]): string {
  const fragments = new Set<string>();
  for (const secret of secrets)
    for (let at = 0; at === 0 || at + FRAGMENT <= secret.length; at++)
      fragments.add(secret.slice(at, at + FRAGMENT));
  let [masked, maskedUntil] = ["", -1];
  for (let at = 0; at < text.length; at++) {
    let length = FRAGMENT;
    while (length > 0 && !fragments.has(text.slice(at, at + length))) length--;
    if (length > 0) {
      if (at > maskedUntil) masked += MASK;
      maskedUntil = Math.max(maskedUntil, at + length);
    } else if (at >= maskedUntil) masked += text.charAt(at);
  }
  return masked;
}
