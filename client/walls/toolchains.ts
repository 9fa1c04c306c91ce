// What a confined command may read beyond the system and its workspace: the tools, and the packages that they fetched.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isSecretPath, isWithin } from "../../policy";
import { isInAny, outermost } from "./mounted-folders";
import { pathFolders } from "./programs";

const IN_HOME =
  `.nvm .volta .fnm .nodenv .bun .deno .npm-global .yarn/berry .asdf .tool-versions .config/mise .proto
  .pyenv .virtualenvs .conda/envs miniconda3 anaconda3 miniforge3 .rye .pixi .rustup .cargo go/bin go/pkg sdk
  .rbenv .rvm .gem .sdkman .m2/repository .m2/wrapper .gradle/jdks .dotnet .nuget/packages .ghcup .opam .mix
  .pub-cache/hosted .nix-profile .local/bin .local/lib .local/pipx .local/share/mise .local/share/fnm
  .local/share/pnpm .local/share/uv/python .local/share/uv/tools .local/share/pipx .local/share/virtualenvs
  .local/share/gem .cache/ms-playwright .cache/puppeteer .cache/Cypress .cache/node/corepack .cache/pre-commit
  .cache/pypoetry/virtualenvs`.split(/\s+/);

const NAMED_BY =
  `CARGO_HOME RUSTUP_HOME PYENV_ROOT NVM_DIR VOLTA_HOME PNPM_HOME GOROOT GOMODCACHE JAVA_HOME VIRTUAL_ENV
  CONDA_PREFIX ASDF_DATA_DIR MISE_DATA_DIR PLAYWRIGHT_BROWSERS_PATH`.split(/\s+/);

/** What the programs in a `bin` folder expect beside it. */
const BESIDE_BIN = ["lib", "libexec", "include", "pyvenv.cfg"];

/** `shown` are the folders that need no further mount, `writable` among them. */
export function toolchainsOf(
  env: NodeJS.ProcessEnv,
  home: string,
  shown: string[],
  writable: string[],
): string[] {
  const onPath = [dirname(process.execPath), ...pathFolders(env, writable)].flatMap((folder) => {
    const known = IN_HOME.find((name) => name.startsWith(".") && folder.includes(`/${name}/`));
    if (known) return [folder.slice(0, folder.indexOf(`/${known}/`) + known.length + 1)];
    return [
      folder,
      ...(basename(folder) === "bin" ? BESIDE_BIN.map((name) => join(folder, "..", name)) : []),
    ];
  });
  const named = NAMED_BY.map((name) => env[name] ?? "").filter(isAbsolute);
  const folders = [
    ...IN_HOME.map((name) => `${home}/${name}`),
    ...named.map((path) => resolve(path)),
    ...onPath,
  ];
  const isWanted = (path: string) =>
    existsSync(path) &&
    !isWithin(home, path) &&
    path !== "/tmp" &&
    !isSecretPath(path, true) &&
    !isInAny(path, shown);
  return outermost(folders.filter(isWanted));
}
