// The subcommands of git that make and apply patches.
import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import { childOf } from "../../paths/names";
import type { Arguments } from "../options";
import { SEQUENCE, SIGNING } from "./changing";
import { DIFF, REVISIONS } from "./reading";
import { type Options, runsHooks, type Subcommand, subcommand, writesOperands } from "./subcommand";

const NAMES_FILE = /^(?:diff --git|---|\+\+\+|(?:rename|copy) (?:from|to|old|new)) (.+)/gm;
/** A mail's body may be encoded, and a file's name escaped. */
const HIDES_NAMES = /^content-transfer-encoding:\s*(base64|quoted)|^(diff --git|\+\+\+|rename|copy) .*"/im;

const APPLYING: Options = {
  flag: "-3 --3way --ignore-space-change --ignore-whitespace --reject --allow-empty",
  text: "-p -C --whitespace --include",
  write: "--directory",
};

export const PATCHES: Record<string, Subcommand> = {
  apply: subcommand(
    (args, inspector) => {
      if (args.has("--check --stat --numstat --summary") && !args.has("--apply")) return "read";
      if (args.has("--cached")) return "repository_write";
      judgePatches(args, inspector);
      return args.has("-R --reverse") ? "discards_work" : "repository_write";
    },
    [
      APPLYING,
      `--check --stat --numstat --summary --apply --index --cached -N --intent-to-add -R --reverse --unidiff-zero
      --binary --inaccurate-eof --recount --allow-overlap --no-add`,
      { unknown_option: "--unsafe-paths", write: "--build-fake-ancestor" },
    ],
  ),
  am: subcommand(
    (args, inspector): EffectKind => {
      if (args.has("--show-current-patch")) return "read";
      if (!args.has("--continue -r --resolved --skip --abort --quit")) judgePatches(args, inspector);
      return "repository_write";
    },
    [
      APPLYING,
      SEQUENCE,
      SIGNING,
      `-s --signoff -k --keep --keep-non-patch --keep-cr -u --utf8 -m --message-id -c --scissors -r --resolved
      --show-current-patch --committer-date-is-author-date --ignore-date --empty --verify`,
    ],
    runsHooks,
  ),
  "format-patch": subcommand("repository_write", [
    DIFF,
    REVISIONS,
    `--numbered -N --signoff --stdout --cover-letter --start-number --reroll-count --rfc --subject-prefix -k
    --keep-subject --zero-commit --ignore-if-in-upstream --to --from --in-reply-to --thread --signature --interdiff
    --range-diff`,
    { write: "-o --output-directory", read: "--signature-file" },
  ]),
  mailinfo: subcommand(
    "repository_write",
    ["-k -b -u -n -m --message-id --scissors --encoding"],
    writesOperands,
  ),
  "interpret-trailers": subcommand(
    (args, inspector) => {
      if (args.has("--in-place")) for (const path of args.operands) inspector.write(path);
      return "read";
    },
    [
      "--in-place --trim-empty --only-trailers --only-input --unfold --parse --divider",
      { text: "--trailer --where --if-exists --if-missing" },
    ],
  ),
};

/** A patch writes the files that it names, so one that cannot be read now could write any. */
function judgePatches(args: Arguments, inspector: Inspector): void {
  const { disk } = inspector;
  for (const path of args.operands.length > 0 ? args.operands : ["-"]) {
    const real = path === "-" ? null : inspector.locate(path);
    if (disk && real !== null && !disk.mayExist(real)) continue;
    const text = disk && real !== null && !disk.isWritten(real) ? disk.files.readText(real) : null;
    if (text === null || HIDES_NAMES.test(text)) inspector.note("git_program", "a patch that cannot be read");
    for (const [, names = ""] of text?.matchAll(NAMES_FILE) ?? []) {
      for (const name of names.split(/\s+/)) {
        const written = name.replace(/^[ab]\//, "");
        for (const folder of ["", ...args.values("--directory")])
          inspector.judgeName(folder ? childOf(folder, written) : written, "write");
      }
    }
  }
}
