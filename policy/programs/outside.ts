import type { Inspector } from "../inspector";
import { baseName } from "../paths/names";
import { byName } from "./program";

const ALWAYS = /^/;

/** Programs that need the network, a host's socket or the home folder, each by the words after its name, less options. */
const NEEDS_OUTSIDE = byName<RegExp>({
  "docker docker-compose podman nerdctl colima kubectl oc minikube kind vagrant": ALWAYS,
  "aws gcloud gsutil bq az doctl fly flyctl heroku vercel netlify pulumi glab op vault ansible ansible-playbook":
    ALWAYS,
  "sudo doas su systemctl launchctl journalctl crontab open xdg-open osascript": ALWAYS,
  "brew apt apt-get dnf yum pacman apk snap pipx uvx": ALWAYS,
  "terraform tofu": /^(?!fmt|validate)/,
  helm: /^(?!lint|template|create)/,
  "npm pnpm bun":
    /^(i|ci|install|add|update|up|upgrade|(un)?publish|view|info|show|search|outdated|audit|login|whoami|dlx|create|link)( |$)/,
  yarn: /^(install|add|up|upgrade|publish|info|npm|outdated|audit|login|dlx|create|global|)( |$)/,
  "npx bunx": /^\S+@/,
  "pip pip3": /^(install|download|index|search)\b/,
  "python python3": /^pip (install|download)\b/,
  uv: /^(add|sync|lock|publish|(pip|tool|python) (install|sync|compile|run))\b/,
  "poetry pdm pipenv bundle composer gem pod conda mamba micromamba mise asdf rustup":
    /^(install|add|require|update|upgrade|sync|lock|publish|push|use)( |$)/,
  cargo: /^(install|add|update|fetch|publish|search|login)( |$)/,
  go: /^(get|install|mod download|run \S+@)/,
  mix: /^(deps\.(get|update)|hex\.|local\.|archive\.install)/,
  dotnet: /^(restore|add|tool install|nuget)\b/,
});

/** Notes a command that would only fail inside the walls, so that it asks at once. */
export function judgeNeedForOutside([path = "", ...args]: string[], inspector: Inspector): void {
  const name = baseName(path);
  const pattern = NEEDS_OUTSIDE.get(name);
  if (!pattern || (args.length === 1 && /^(--version|--help|-h|-v|version|help)$/.test(args[0] ?? "")))
    return;
  const plain = args.filter((word) => !word.startsWith("-"));
  // The first of them may be the value of an option, as in `npm --prefix web install`.
  const readings = args[0]?.startsWith("-") && plain.length > 1 ? [plain, plain.slice(1)] : [plain];
  if (readings.some((words) => pattern.test(words.join(" ")))) inspector.note("needs_outside", name);
}
