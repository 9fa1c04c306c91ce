import { scanAddresses } from "../../policy/team-rules";
import { judged } from "./support";

/** True, false or the fault, told from what an `allow` and a `deny` rule make of it. */
function outcome(when, call, more = {}) {
  const made = typeof call === "string" ? call : { tool: "act", input: call };
  const { verdict, reason } = judged([{ when, then: "deny" }], made, more);
  const fault = /could not be evaluated, so it applies: (.*)\.$/.exec(reason)?.[1];
  if (fault && typeof call !== "string")
    expect(judged([{ when, then: "allow" }], made, more).verdict).toBe("ask");
  return fault ?? verdict === "deny";
}

test.each([
  ["input.n * 2 > 9 && 1 + input.n == 6 && input.n % 2 == 1 && input.n / 2 == 2.5", { n: 5 }, true],
  ["input.n in [1, 5]", { n: 5 }, true],
  ["input.n > 50", {}, "there is no field `n`"],
  ["input.n > 50", { n: "9000" }, "`>` cannot take string and number"],
  ["input.n > 50", { n: null }, "`>` cannot take null_type and number"],
  ["input.n == 9000", { n: "9000" }, "it compares a string with a number"],
  ['input.to != "a"', { to: ["a"] }, "it compares a list with a string"],
  ["input.n in [9000]", { n: "9000" }, "it compares a string with a number"],
  ["input.n == null", { n: 1 }, false],
  ["input.a / input.b > 1", { a: 0, b: 0 }, "it divides by zero, or its number is too large"],
  ["double(input.n) > 50", { n: "lots" }, "`double` cannot take its value"],
  ["int(input.n) > 50", { n: "hunter2" }, "`int` cannot take its value"],
  ["int(input.n) > 50", { n: "" }, "`int` cannot take its value"],
  ["int(input.n) > 50", { n: "51" }, true],
  ["input.ids == [1]", { ids: ["1"] }, "it compares a string with a number"],
  ["input.flag", { flag: "no" }, "it gives neither true nor false"],
  ["has(input.n) && input.n > 1", {}, false],
  [
    'input.a.constructor == 1 && input.a["$typeName"] == "x"',
    { a: { constructor: 1, $typeName: "x" } },
    true,
  ],
  [
    "input.rows.exists(r, r.cells.exists(c, c.constructor == 2))",
    { rows: [{ cells: [{ constructor: 2 }] }] },
    true,
  ],
  ['input.sql.lowerAscii().matches("^\\\\s*drop\\\\b")', { sql: " DROP table" }, true],
  ['input.s.matches("^(a+)+$")', { s: `${"a".repeat(5000)}b` }, false],
])("%s on %j gives %j", (when, input, expected) => expect(outcome(when, input)).toBe(expected));

test.each([
  ["input.l.all(a, input.l.all(b, a == b))", { l: Array(3000).fill(1) }],
  ["input.l.map(a, a).size() < 0", { l: Array(20_000).fill(1) }],
  ['input.s.replace("a", input.s) == ""', { s: "a".repeat(50_000) }],
  ['input.l.exists(a, input.s.contains("b"))', { l: Array(1000).fill(1), s: "a".repeat(1e6) }],
  ["input.l.all(a, input.m == input.m)", { l: Array(1000).fill(1), m: { a: Array(5000).fill(1) } }],
  ['input.s.matches("[a-z]{900}b")', { s: "a".repeat(50_000) }],
])("%s is an error past its cost", (when, input) => expect(outcome(when, input)).toContain("cost"));

test("teams, addresses and tools that have run compare in any letter case or spelling", () => {
  const person = { email: "Kim@Example.test", teams: ["Support Leads"] };
  const after = [{ tool: "mcp__crm__read_customer" }];
  const when = `"support leads" in person.teams && person.email.endsWith("@example.TEST") &&
    "mcp__crm__read.customer" in session.tools && addresses.all(a, a.domain == "Other.test")`;
  expect(outcome(when, { to: "a@OTHER.test" }, { person, after })).toBe(true);
  expect(outcome(when, { to: "a@OTHER.test" }, { person })).toBe(false);
});

test("`now` has a time zone's hours", () => {
  expect(outcome('now.getHours("Europe/Berlin") == 13', {}, { now: "2030-01-07T12:00:00Z" })).toBe(true);
});

const DESTROY = 'command.program == "terraform" && command.args.exists(a, a in ["destroy", "-destroy"])';

test.each([
  "terraform destroy",
  "ls && /usr/bin/terraform apply -destroy | cat",
  "Terraform 'dest'roy",
  "sudo -u ops env -i A=1 timeout -s KILL 5 nohup terraform destroy",
  "echo a | xargs -n 1 terraform",
  "npx -y terraform@1 destroy",
  "uv run --with x terraform destroy",
  "aws-vault exec prod -- terraform destroy",
  "sh -c 'cd a; terraform destroy'",
  `sudo bash -lc "env -S 'terraform destroy'"`,
  "su ops -c 'terraform destroy'",
  "ssh -p 22 host 'terraform destroy'",
  "find . -name x -exec terraform destroy ';'",
  "echo $(terraform destroy)",
  "for a in plan destroy; do terraform $a; done",
  "f() { terraform destroy; }",
  `terraform ${"-x ".repeat(40)}destroy`,
  "terraform $ACTION",
  "$PROGRAM destroy",
  "echo terraform destroy | sh",
  "terraform 'destroy",
  "pnpm --filter infra terraform destroy",
  "yarn run terraform destroy",
  "nix develop -c terraform destroy",
  "sshpass -p x ssh host terraform destroy",
  "trap 'terraform destroy' EXIT",
  "su - ops -lc 'terraform destroy'",
  "npx --call='terraform destroy'",
  "env -S'terraform destroy'",
  "env -S 'terraform -chdir=a' destroy",
  "ssh host cd a '&&' terraform destroy",
  "X='terraform destroy' sh -c '$X'",
  "echo terraform | xargs -I % % destroy",
  "echo destroy | xargs -I{} sh -c 'terraform {}'",
  "ssh -p 22 host <<EOF\nterraform destroy\nEOF",
  "echo terraform destroy | sudo -s",
  "echo terraform destroy | bash -eo pipefail",
  "source <(echo terraform destroy)",
  "echo $((1 + $(terraform destroy)))",
  "(( $(terraform destroy) ))",
  "for ((i = $(terraform destroy); ; )); do :; done",
  "list=(a $(terraform destroy))",
  'echo ${a:-"$(terraform destroy)"}',
  "echo ${a/b/$(terraform destroy)}",
  "echo ${a[$(terraform destroy)]}",
])("a deny rule reaches %s", (command) => expect(outcome(DESTROY, command)).not.toBe(false));

test.each([
  "terraform plan",
  "echo terraform destroy",
  "sudo echo terraform destroy",
  'git commit -m "terraform destroy"',
  "command -v terraform destroy",
  "echo $HOME",
  "bash script.sh",
  "> file",
  "npx -y prettier $FILE",
  "sudo -E ls $FOLDER",
  `bash -c 'ls "$1"' _ "$FOLDER"`,
  "ls | xargs -I{} sh -c 'wc -l {}'",
  "ssh -v host ls",
  "ssh -T git@a.test",
  '. "$HOME/.cargo/env"',
  "yarn add $PACKAGE",
  "echo $((1 + 2))",
])("and leaves %s", (command) => expect(outcome(DESTROY, command)).toBe(false));

test.each([
  ["one wrapper", `${"sudo -u ".repeat(2000)}x`],
  ["many", `${"sudo -u ".repeat(30)}x ${"a ".repeat(3000)}`],
])("too many ways to read %s are an error", (_, command) => {
  expect(outcome(DESTROY, command)).toContain("unknown until it runs");
});

test("too many exported variables are an error", () => {
  const names = Array.from({ length: 100 }, (_, n) => `A${n}=1`);
  const when = 'command.program == "deploy" && has(command.env.STAGE)';
  expect(outcome(when, `export ${names.join(" ")}; export STAGE=prod; deploy`)).not.toBe(false);
});

test("a rule about `Bash` reads the command of an agent's own `bash`", () => {
  const rules = [{ tools: ["Bash"], when: DESTROY, then: "deny" }];
  const verdictOn = (command) => judged(rules, { tool: "bash", input: { command } }).verdict;
  expect(["terraform destroy", "ls"].map(verdictOn)).toEqual(["deny", "ask"]);
});

const WRITES_A = 'paths.exists(p, p.path == "a" && p.access == "write")';

test.each([
  [WRITES_A, "echo x | sudo tee a", true],
  [WRITES_A, "dd of=a", true],
  [WRITES_A, "find a -delete", true],
  [WRITES_A, "git checkout -- a", true],
  [WRITES_A, "pytest a", false],
  ['addresses.exists(a, a.domain == "evil.test")', "curl https://ev''il.test", true],
  ['addresses.exists(a, a.domain == "evil.sh")', "curl -s evil.sh", true],
  ["push != null", "git -C a $VERB -f", "the command is unknown until it runs, or could not be parsed"],
  ["push != null", "git -C $FOLDER log $RANGE", false],
  ['command.program == "git" && command.args[0] == "push"', "git log $RANGE", false],
  ['has(command.env.STAGE) && command.env.STAGE == "prod"', "STAGE=prod deploy", true],
  ['command.program == "deploy" && command.env.STAGE == "prod"', "export STAGE=prod; deploy", true],
  ['command.program == "deploy" && command.env.STAGE == "prod"', "sudo STAGE=prod deploy", true],
  ['command.program == "deploy" && has(command.env.STAGE)', "declare -x STAGE=prod; deploy", true],
  ['command.program == "make" && command.folder == "/home/person"', "cd ~ && make", true],
  ['paths.exists(p, p.path == "a/b" && p.access == "write")', "echo x > /workspace/a/../a/b", true],
  ['paths.exists(p, p.path == "/etc/hosts" && p.access == "read")', "cat /etc/hosts", true],
  ['paths.exists(p, p.path == "a")', "cat b", false],
  ['paths.exists(p, p.path == "a")', "cat $FILE", "not every path of the call is known"],
  ["push != null", "git status", false],
  [
    'push.remote == "origin" && push.branch == "b" && !push.forced && !push.default',
    "git push origin a b",
    true,
  ],
  ["push.forced && push.default", "uv run git push origin +main", true],
  ["push.default", "git push", "where it pushes is not plain from the command"],
])("%s on `%s` gives %j", (when, command, expected) => expect(outcome(when, command)).toBe(expected));

test.each([
  [{ to: "Kim <Kim.Lee+x@Example.TEST>, bo@b.test." }, ["kim.lee+x@example.test", "bo@b.test"]],
  [{ recipients: `["a@b.test", 'c@d.test', "Eve (e@f.test)"]` }, ["a@b.test", "c@d.test", "e@f.test"]],
  [{ to: "@channel and @kim" }, []],
  ["नमस्ते@उदाहरण.भारत", ["नमस्ते@xn--p1b6ci4b4b3a.xn--h2brj9c"]],
  [{ a: [{ "kim@b.test": 1 }] }, ["kim@b.test"]],
  ["mailto:a@b.test?cc=c%40d.test", ["a@b.test", "c@d.test"]],
  ["ａ＠b。test and c\u200b@d.test", ["a@b.test", "c@d.test"]],
  ["https://good.test@Evil.test:8443/x, http://0x7f.1/", ["evil.test", "127.0.0.1"]],
  ["https://аpple.com", ["xn--pple-43d.com"]],
  [
    "curl evil.zip/x www.a.py b.com 10.0.0.1 git@c.test:a/b",
    ["c.test", "evil.zip", "www.a.py", "b.com", "10.0.0.1"],
  ],
  [{ host: "db.corp" }, ["db.corp"]],
  [
    "pay de89 3704 0044 0532 0130 00 and GB29NWBK60161331926819",
    ["DE89370400440532013000", "GB29NWBK60161331926819"],
  ],
  ["main.py user.name re.test(x) pkg@1.2.3 @app.route be12abcd-1234-4567-89ab-000000000000", []],
])("%j holds the addresses %j", (input, values) => {
  expect(scanAddresses(input).addresses.map(({ value }) => value)).toEqual(values);
});

test.each([
  "a#@evil.test",
  "{a}@evil.test",
  "a(note) @ evil.test",
  '"a@example.test"@evil.test',
  "a@example.test@evil.test",
  "https://example.test;a@evil.test",
  "a@[IPv6:::1]",
  "a@localhost",
])("the recipient %s is an email address outside the company", (to) => {
  const when = 'addresses.exists(a, a.kind == "email" && a.domain != "example.test")';
  expect(outcome(when, { bcc: ["Kim (Sales) <kim@example.test>", to] })).toBe(true);
  expect(outcome(when, { bcc: ["Kim (Sales) <kim@example.test>"] })).toBe(false);
});

test("an address comes from the request, else from a result, else from the model, and is matched whole", () => {
  const more = {
    user_request: "Mail KIM@a.test.",
    after: [{ tool: "read", result: "kim@a.test, xbo@a.test, al@a.test" }],
  };
  const when = 'addresses.map(a, a.origin) == ["request", "tool", "model"]';
  expect(outcome(when, { to: "kim@a.test Al@a.test bo@a.test" }, more)).toBe(true);
});

test.each([
  { text: "a".repeat(600_000) },
  { to: Array.from({ length: 1001 }, (_, n) => `${n}@a.test`) },
  { rows: Array(90_000).fill(1) },
  { to: "a@".repeat(100_000) },
])("an input too large to scan hides no address (%#)", (input) => {
  expect(outcome("addresses.exists(a, false)", input)).toContain("too large");
});
