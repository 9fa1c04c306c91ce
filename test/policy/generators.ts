import fc from "fast-check";

const oneOf = (text: string) => fc.constantFrom(...text.trim().split(/\s+/));

const plainPath = fc.oneof(
  {
    weight: 5,
    arbitrary: oneOf("README.md src src/index.ts docs docs/notes.md link-src new new/a . * src/* */*.ts"),
  },
  oneOf(".env config config/server.key link-env .git/config .e* config/* */* .[d-f]nv .{env,x} server.key"),
  oneOf(
    ".. ../x ../outside link-out link-out/file.txt link-out/../x ~/x link-*/* ../README.md .git/x .claude",
  ),
);

/** The same path, with one character quoted or escaped in one of the shell's ways. */
const path = fc
  .tuple(
    plainPath,
    fc.nat(),
    fc.nat(9),
    fc.constantFrom("", "", "", "./", "src/../", "new/../", "link-src/../"),
  )
  .map(([text, place, way, prefix]) => {
    const at = place % text.length;
    const character = text[at];
    const hex = character.charCodeAt(0).toString(16);
    const spellings = [
      `'${character}'`,
      `"${character}"`,
      `\\${character}`,
      `$'\\x${hex}'`,
      `\\\n${character}`,
    ];
    return prefix + text.slice(0, at) + (spellings[way] ?? character) + text.slice(at + 1);
  });

/** Each `%` is filled with a path. */
const TEMPLATES = `
  cat %|cat % %|cat < %|head -n 1 %|tail -1 %|wc -l %|ls -la %|echo %|cd %|cd %|cd -|mkdir -p %|true|false
  echo x > %|echo x >> %|ls &> %|ls >& %|cat % > %|sort -o % %|sort --out=% %|uniq % %|cat <(cat %)|echo $(cat %)
  grep -r c %|grep -R c %|grep -r c|grep -e c %|grep -f % %|grep -r c --include=% %|grep -r c --exclude=% %
  grep -r c --exclude-dir=% --exclude=.env --exclude=*.key|diff % %|diff -rN % %
  rg c|rg c %|rg -L c %|rg -g % c|rg -g '!config' c|rg -g '!config' -g % c|rg --pre=curl c %|echo '!.env' > .ignore
  find %|find % -fprint %|find % -exec curl {} +|find % -delete|sed -n p %|sed -n w% %|sed r% %|sed 1ecurl %
  touch %|cp % %|cp -r % %|cp -rL % %|mv % %|rm -rf %|rmdir %|curl %|timeout 5 cat %|nice curl|CI=1 cat %|git status
  grep c %|grep -2 c %|grep --include=*.key c %|grep -r --exclude=* --exclude=!% c|find . -name x %|awk 1 %
  awk '{print > "x"}' %|echo x >! %|echo x >>!%|cat $=HOME/%|cat ""~/%|grep {,%}|grep 12>x %|cat %$?
  for f in x/%; do cat $f:t; done|for f in x%; do cat "$f[2,9]"; done|cat "$(echo '%')"|cat $(printf "%")|cp /dev/null %
  for f in % %; do cat $f; done|if cd %; then cat %; fi`
  .trim()
  .split(/\s*[|\n]\s*/);

const simple = fc
  .tuple(fc.constantFrom(...TEMPLATES), fc.array(path, { minLength: 2, maxLength: 2 }))
  .map(([template, paths]) => {
    let used = 0;
    return template.replaceAll("%", () => paths[used++]);
  });

/** A whole, well-formed command. */
export const command = fc.letrec<{ command: string }>((tie) => ({
  command: fc.oneof(
    { maxDepth: 3 },
    { weight: 3, arbitrary: simple },
    {
      weight: 4,
      arbitrary: fc
        .tuple(
          tie("command"),
          fc.constantFrom("; ", " && ", " || ", " | ", "\n", " & wait; "),
          tie("command"),
        )
        .map((pieces) => pieces.join("")),
    },
    tie("command").map((inner) => `( ${inner} )`),
    tie("command").map((inner) => `{ ${inner}; }`),
  ),
})).command;

const SCRAPS = [
  ...[
    "'",
    '"',
    "`",
    "\\",
    "\\\n",
    "\n",
    "\n",
    " ",
    " ",
    "\t",
    "\r",
    "#",
    "$",
    "$'",
    '$"',
    "$(",
    "${",
    "(",
    ")",
    "{",
    "}",
  ],
  ...[
    ";",
    "&",
    "|",
    "<",
    ">",
    "<<E",
    "<<'E'",
    "<<-E",
    "\nE\n",
    "\nE",
    "E",
    ",",
    "=",
    "!",
    "[",
    "]",
    "*",
    "x",
    "2",
    "~",
    "^",
    "$?",
  ],
  ...[
    "curl",
    " curl ",
    ";curl;",
    "\ncurl\n",
    "$(curl)",
    "`curl`",
    " .env ",
    "echo ",
    "cat ",
    "\"$(cat <<'E'\n",
    '\nE\n)"',
  ],
];

/** Scraps of syntax in any order, on which a parser and bash are likeliest to disagree. */
export const jumble = fc
  .tuple(
    fc.constantFrom("echo ", "cat "),
    fc.array(fc.constantFrom(...SCRAPS), { minLength: 2, maxLength: 10, size: "max" }),
  )
  .map(([start, scraps]) => start + scraps.join(""));

/** One word of quotes, escapes, braces and wildcards. */
export const word = fc
  .array(
    oneOf(String.raw`{ { } } , , .. 1 3 a c "" ' " \ \{ \, * ? [ ] ! - s r d / . $ $'\x2c' {a,b} {1..3} src`),
    {
      minLength: 1,
      maxLength: 8,
      size: "max",
    },
  )
  .map((pieces) => pieces.join(""));

/** Each subcommand, with the words that decide what it does. */
const GIT_WORDS = {
  branch: "-d -D -f -m -M -C --del --force spike other HEAD",
  tag: "-d -f -l --del -a -mx v1 HEAD",
  "update-ref": "-d refs/heads/spike refs/tags/v1 HEAD",
  "symbolic-ref": "refs/heads/spike refs/heads/work -d",
  "fetch up":
    "-f -p -P --tags work:spike +work:spike work:refs/stash +work:refs/tags/v1 refs/heads/*:refs/heads/*",
  "worktree add tree": "-B -b -f spike HEAD",
  checkout: "-f -B -m -- . spike README.md HEAD",
  switch: "-C -f -m --discard-changes spike",
  restore: "-S -W --staged --no-staged README.md .",
  reset: "--hard --merge --keep --soft HEAD spike",
  clean: "-f -n -d -x --no-dry-run",
  stash: "drop clear pop -u -a list show -p",
  rm: "-f -r --cached README.md docs",
  mv: "-f -k docs/notes.md README.md",
  apply: "-R --check --stat --apply edit.patch settings.patch",
  "merge-file": "-p --theirs README.md docs/notes.md package.json",
  "read-tree": "-u --reset -m HEAD",
  mailinfo: ".claude/settings.json a b",
  "interpret-trailers": "--in-place --trailer=a:b .claude/settings.json",
  "fast-export": "--export-marks=.claude/settings.json --export-marks=../x HEAD",
  remote: "-v show get-url -n origin up",
  config: "-l --local --get --get-regexp url remote.origin.url remote.up.url core",
  "ls-remote": "--get-url origin up",
  var: "-l GIT_EDITOR",
};

/** A command of git with up to three of those words. */
export const gitCommand = fc.oneof(
  ...Object.entries(GIT_WORDS).map(([name, words]) =>
    fc
      .uniqueArray(oneOf(words), { minLength: 1, maxLength: 3 })
      .map((picked) => `git ${name} ${picked.map((one) => `'${one}'`).join(" ")}`),
  ),
);
