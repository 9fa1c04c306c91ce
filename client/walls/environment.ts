// Which of the agent's variables a confined command inherits.
import { holdsCredential } from "../../policy";

// Names are matched in upper case and values in lower, since the flag `i` is slow to compile.
const CREDENTIAL_NAME =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE|SIGNING|LICENSE)KEY|(^|_)(KEYS?|PASS|PW|PAT|O?AUTH|AUTHORIZATION|BEARER|JWT|COOKIES?|CREDS?|DSN|SALT|WEBHOOK)(_|\d*$)|._PWD$|^(OP|BW)_SESSION/;
const CREDENTIAL_SHAPE =
  /-----begin |\b(sk|rk)[-_][\w-]{16}|\bxox[a-z]-|\b(akia|asia)[a-z\d]{16}|\beyj[\w-]{8,}\.|\b(npm|hf|pypi)[-_]\w{20}|\bbearer\s+\S/;
/** A long run of letters and digits. In a list of paths it is a hash, as under /nix. */
const RANDOM_RUN = /(?<![\w+-])(?=[\w+-]*\d)(?=[\w+-]*[a-z])[\w+-]{32,}/;
/** These lead to the host's sockets, proxies and folders, which are not there inside. */
const OF_THE_HOST =
  /_PROXY$|^(GIT_CONFIG|XDG_|DBUS_|COUNTERSIGN_)|^(DOCKER_HOST|DISPLAY|WAYLAND_DISPLAY|TMUX|TMP|TEMP)$/;

/** With no network, a tool does better to use what it has than to wait for one. */
export const OFFLINE = {
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
  UV_OFFLINE: "1",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};

function looksLikeCredential(name: string, value: string): boolean {
  const lower = value.toLowerCase();
  if (CREDENTIAL_NAME.test(name.toUpperCase()) || CREDENTIAL_SHAPE.test(lower) || holdsCredential(value))
    return true;
  return name !== "PATH" && !value.startsWith("/") && RANDOM_RUN.test(lower);
}

/** Names only: the values are read as the command starts, and so are never written down. */
export function inheritedNames(env: NodeJS.ProcessEnv, passed: string[]): string[] {
  const harmless = Object.entries(env).flatMap(([name, value = ""]) =>
    OF_THE_HOST.test(name.toUpperCase()) || looksLikeCredential(name, value) ? [] : [name],
  );
  return [...new Set([...harmless, ...passed])].filter((name) => /^[A-Za-z_]\w*$/.test(name));
}
