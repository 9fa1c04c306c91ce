// All of these ignore letter case, as the usual file systems of macOS do.

const SECRET_FILE =
  /^(\.env(\..*)?|.*\.(pem|key|p12|pfx)|id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?(\.(bak|old))?|ssh_host_\w+_key|\.npmrc|\.netrc|\.git-credentials)$/isu;
const ENV_TEMPLATE = /^\.env(\..*)?\.(example|sample|template)$/isu;
/** `.countersign` is the server's data folder, unless it is told of another. */
const SECRET_FOLDER = /(^|\/)\.(ssh|aws|countersign)(\/|$)/iu;
const GIT_CONFIG_NAME = /\/config(\.worktree)?$/iu;
const GIT_CONFIG_PLACE = /(^|\/)\.git\/(modules\/|worktrees\/|[^/]*$)/iu;
const PROTECTED_PLACE = /(^|\/)\.(git|claude)(\/|$)/iu;
const PACKAGE_SETTINGS =
  /(^|\/)(package\.(json5?|yaml)|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*|\.?bunfig\.toml|pnpm-workspace\.yaml|\.pnpmfile\.[cm]js)$/isu;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function hasSecretName(path: string): boolean {
  const name = baseName(path);
  return SECRET_FILE.test(name) && !ENV_TEMPLATE.test(name);
}

export function isInSecretPlace(path: string): boolean {
  return SECRET_FOLDER.test(path) || (GIT_CONFIG_NAME.test(path) && GIT_CONFIG_PLACE.test(path));
}

export function isProtected(path: string): boolean {
  return PROTECTED_PLACE.test(path);
}

export function isPackageSettings(path: string): boolean {
  return PACKAGE_SETTINGS.test(path);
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
