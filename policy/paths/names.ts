// All of these ignore letter case, as the usual file systems of macOS do.

/** The flags `iu` would match the same, but take the hook milliseconds to compile. `ſ` is a lower-case `s`. */
const folded = (path: string): string => path.toLowerCase().replaceAll("ſ", "s");

const words = (text: string): string[] => text.trim().split(/\s+/);
const anyOf = (patterns: string): string => `(?:${words(patterns).join("|")})`;

const ENV_FILES = String.raw`\.env(rc)?([-._\d\s].*)? \.dev\.vars(\..*)? \.flaskenv
  (?!process\.|import\.meta\.).+\.env(\.(local|dev|development|prod|production|staging|test))?`;
const KEYS = String.raw`.*\.(pem|key|p8|p12|pfx|pkcs12|ppk|jks|jceks|bks|keystore|keytab|kdbx|keychain(-db)?)
  id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)? ssh_host_\w+_key secring\.gpg key(store)?\.properties`;
const CREDENTIAL_FILES = String.raw`[._]netrc \.(npm|pypi|terraform|sentrycli)rc \.(docker|s3|databricks)cfg
  \.git-credentials \.pgpass \.pg_service\.conf \.my(login)?\.cnf \.htpasswd \.authinfo \.boto rclone\.conf
  \.vault[-_](token|pass(word)?)(\.txt)? (.*\.)?kubeconfig(\.ya?ml)? \.secrets \.?secrets\.(json|ya?ml|toml)
  secrets?(\.auto)?\.tfvars (.*[-_.])?credentials(\.tfrc)?\.json client_secrets?([-_].*)?\.json
  (.*[-_])?service[-_]?account([-_].*|key)?\.json .*firebase-adminsdk.*\.json .*\.tfstate`;
/** What people and editors add to the name of a copy. */
const BACKUP = String.raw`([-._](bak|backup|old|orig|save|copy|tmp|sw[op]|\d+)){0,3}[~#]?`;
const SECRET_FILE = new RegExp(`^#?${anyOf(`${ENV_FILES} ${KEYS} ${CREDENTIAL_FILES}`)}${BACKUP}$`, "s");
const TEMPLATE =
  /[-._](example|sample|template|tmpl|tpl|dist)$|^\.?(.*[-._])?(example|sample|template)\.env$/s;

/** `.countersign` is the server's data folder, unless it is told of another. */
const SECRET_FOLDERS = String.raw`\.ssh \.aws \.gnupg \.password-store \.config/gcloud \.countersign`;
/** Credential files whose own names say nothing. */
const SECRET_PATHS = String.raw`\.docker/config\.json \.kube/config \.oci/config \.config/gh/hosts\.yml
  \.(cargo|gem|config/git)/credentials(\.toml)? \.m2/settings(-security)?\.xml \.gradle/gradle\.properties
  \.(composer|config/composer|codex)/auth\.json \.gemini/oauth_creds\.json \.azure/[^/]*(token|principal)[^/]*`;
const SECRET_PLACE = new RegExp(`(^|/)(${anyOf(SECRET_FOLDERS)}(/|$)|${anyOf(SECRET_PATHS)}${BACKUP}$)`);
const GIT_CONFIG_NAME = /\/config(\.worktree)?$/;
const GIT_CONFIG_PLACE = /(^|\/)\.git\/(modules\/|worktrees\/|[^/]*$)/;

const GIT_AND_HOOKS = `.git .gitconfig .githooks .git-hooks .husky .huskyrc .lefthook .lefthook-local lefthook.yml
  lefthook.yaml lefthook.toml lefthook.json .lefthook.yml .lefthook.yaml lefthook-local.yml .pre-commit-config.yaml
  .simple-git-hooks.json .overcommit.yml`;
const AGENT_SETTINGS = `.claude .claude.json .mcp.json .codex .gemini .cursor .copilot .github/hooks .github/copilot
  .github/mcp.json .vscode/mcp.json .vscode/settings.json .zed/settings.json .windsurf .continue .cline .roo
  .kilocode .kiro .amazonq .junie .qwen .trae .factory .opencode opencode.json opencode.jsonc .aider.conf.yml`;
/** What decides which programs git or a coding agent starts. Each is protected in any folder, with all under it. */
export const PROTECTED_PATHS: readonly string[] = words(`${GIT_AND_HOOKS} ${AGENT_SETTINGS}`);
const PROTECTED_PLACE = new RegExp(`(^|/)(${PROTECTED_PATHS.join("|").replaceAll(".", "\\.")})(/|$)`);
/** Claude Code keeps its worktrees among its settings. */
const CLAUDE_WORKTREE = /(?<=^|\/)\.claude\/worktrees(?=\/?$|\/[^.])/g;

const MAX_NAME_LENGTH = 255;
const PACKAGE_SETTINGS =
  /(^|\/)(package\.(json5?|yaml)|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*|\.?bunfig\.toml|pnpm-workspace\.yaml|\.pnpmfile\.[cm]js)$/s;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function hasSecretName(path: string): boolean {
  const name = baseName(path);
  return name.length <= MAX_NAME_LENGTH && SECRET_FILE.test(folded(name)) && !TEMPLATE.test(folded(name));
}

function isInSecretPlace(path: string): boolean {
  const name = folded(path);
  return SECRET_PLACE.test(name) || (GIT_CONFIG_NAME.test(name) && GIT_CONFIG_PLACE.test(name));
}

/** A folder with a secret's name is none: one called `.env` is a Python environment. */
export function isSecretPath(path: string, isFolder: boolean): boolean {
  return (!isFolder && hasSecretName(path)) || isInSecretPlace(path);
}

export function isProtected(path: string): boolean {
  const name = folded(path);
  return PROTECTED_PLACE.test(name) && PROTECTED_PLACE.test(name.replace(CLAUDE_WORKTREE, ""));
}

export function isPackageSettings(path: string): boolean {
  return PACKAGE_SETTINGS.test(folded(path));
}

/** Whether a path is the folder or lies under it, by whole segments. */
export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === "/" || folder === "/")
  );
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}
