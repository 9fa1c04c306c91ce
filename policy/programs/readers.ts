import type { Arguments } from "./options";
import { type Description, type Family, judge, orHere, readEach, type Run } from "./program";

/** Programs that read the files they are given, or list folders. */
export const READERS: Family = {
  "cat rev readlink realpath cmp comm fold fmt expand unexpand od": {},
  strings: (words, run) => {
    for (const word of words) if (word.startsWith("@")) run.inspector.note("listed_paths", word);
    judge({}, words, run);
  },
  "head tail": { options: { text: "-n --lines -c --bytes --pid --sleep-interval" } },
  wc: { options: { listed_paths: "--files0-from=" } },
  cut: { options: { text: "-b --bytes -c --characters -d --delimiter -f --fields --output-delimiter" } },
  paste: { options: { text: "-d --delimiters" } },
  tac: { options: { text: "-s --separator" } },
  nl: { options: { text: "-b -d -f -h -i -l -n -s -v -w --number-separator" } },
  join: { options: { text: "-t -e" } },
  column: { options: { text: "-s --separator -o --output-separator -c -N" } },
  hexdump: { options: { text: "-e -n -s", read: "-f" } },
  base64: { options: { read: "-i --input", write: "-o --output" } },
  stat: { options: { text: "-c --format --printf" } },
  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum md5": {
    options: { listed_paths: "-c --check" },
  },
  file: {
    options: {
      text: "-F --separator -e --exclude -P",
      listed_paths: "-f= --files-from= -m= --magic-file=",
      writing_option: "-C --compile",
      runs_program: "-z --uncompress -Z --uncompress-noreport",
    },
  },
  sort: {
    options: {
      text: "-k --key -t --field-separator -S --buffer-size --parallel --batch-size --sort",
      read: "--random-source",
      write: "-o --output -T --temporary-directory",
      runs_program: "--compress-program=",
      listed_paths: "--files0-from=",
    },
  },
  uniq: {
    options: { text: "-f --skip-fields -s --skip-chars -w --check-chars" },
    operands: inputThenOutput,
  },
  xxd: {
    options: { text: "-c -g -l -n -o -s", flag: "-p -r -i -b -u -e -a" },
    strict: true,
    operands: inputThenOutput,
  },
  ls: {
    options: {
      text: "-I --ignore --hide --time-style --sort --format",
      flag: "--recursive --dereference --time",
    },
    operands: (args, run) => list(args, args.has("-R --recursive") && args.has("-L --dereference"), run),
  },
  du: {
    options: {
      text: "-d --max-depth -B --block-size -t --threshold --exclude",
      flag: "--dereference",
      read: "-X --exclude-from",
      listed_paths: "--files0-from=",
    },
    operands: (args, run) => list(args, args.has("-L --dereference"), run),
  },
  tree,
  jq,
};

function inputThenOutput({ operands: [input = "-", ...outputs] }: Arguments, { inspector }: Run): void {
  readEach([input], inspector);
  for (const output of outputs) if (output !== "-") inspector.output(output);
}

function list({ operands }: Arguments, followsLinks: boolean, { inspector }: Run): void {
  for (const path of orHere(operands)) {
    if (followsLinks) inspector.listThroughLinks(path);
    else inspector.read(path);
  }
}

const TREE: Description = {
  options: {
    text: "-L -P -I -H -T --charset --filelimit --timefmt --sort",
    read: "--gitfile --infofile --hintro --houtro",
    write: "-o",
    writing_option: "-R",
  },
  exact: true,
  operands: (args, run) => list(args, args.has("-l"), run),
};

/** Any letter of a cluster takes its value from the next word, so `-oL out 2` is not `-o L`. */
function tree(words: string[], run: Run): void {
  const tangled = words.find((word) => /^-[a-zA-Z]*[LPIHTo][a-zA-Z]/.test(word));
  if (tangled) run.inspector.note("unknown_option", tangled);
  judge(TREE, words, run);
}

/** Notes a jq filter that reads more than its input. */
export function judgeFilter(filter: string, { inspector }: Run): void {
  // The words may stand in a string, unless the string runs code.
  const code = /\\\(|#/.test(filter) ? filter : filter.replace(/"(\\.|[^"\\])*"?/gs, '""');
  const environment = /(?<![\w.$])env\b(?!\s*:)|\$\s*ENV\b/.exec(code);
  if (environment) inspector.note("reads_environment", environment[0]);
  const module = /(?<![\w.$])(import|include|modulemeta)\b(?!\s*:)/.exec(code);
  if (module) inspector.note("listed_paths", module[0]);
}

const JQ: Description = {
  options: {
    text: "--indent",
    read: "--rawfile --slurpfile --argfile",
    listed_paths: "-L= --library-path= -f --from-file --run-tests",
  },
  exact: true,
  operands: ({ operands: [filter = "", ...files] }, run) => {
    judgeFilter(filter, run);
    readEach(files, run.inspector);
  },
};

/** Some of its options take two words: a name, then a value or a file. */
function jq(words: string[], run: Run): void {
  const kept: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (word === "--") return judge(JQ, [...kept, ...words.slice(at)], run);
    if (word === "--arg" || word === "--argjson") at += 2;
    else kept.push(word);
    if (/^--(raw|slurp|arg)file$/.test(word)) at++;
  }
  judge(JQ, kept, run);
}
