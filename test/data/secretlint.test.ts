import { dependencies } from "../../package.json";
import { attach, newWorkspace } from "../support";

const filler = (length) => "k9Zq".repeat(length).slice(0, length);
const withPrefixes = (prefixes, rest) => prefixes.split(" ").map((prefix) => prefix + rest);

// Each form that a rule with a keyword knows. The private key is in masking.test.ts.
const SECRETS = [
  `ops_${btoa(JSON.stringify({ signInAddress: filler(90), email: "abc" }))}`,
  `sk-ant-api03-${filler(93)}AA`,
  `dapi${"a1".repeat(16)}`,
  `dckr_pat_${filler(27)}`,
  `figd_${filler(40)}`,
  ...withPrefixes("ghp_ gho_ ghu_ ghs_ ghr_ npm_", filler(36)),
  `github_pat_${filler(82)}`,
  `glpat-${filler(20)}`,
  `glc_${filler(32)}`,
  `glsa_${filler(32)}_a1b2c3d4`,
  `gsk_${filler(52)}`,
  ...withPrefixes("hvs. hvr.", filler(90)),
  `hvb.${filler(138)}`,
  `hf_${"kZ".repeat(17)}`,
  `lin_api_${filler(32)}`,
  `ntn_${"1".repeat(11)}${filler(35)}`,
  `sk-${filler(20)}T3BlbkFJ${filler(20)}`,
  `SG.${filler(22)}.${filler(43)}`,
  ...withPrefixes("shppa_ shpca_ shpat_ shpss_ vcp_ vci_ vca_ vcr_ vck_", filler(32)),
  ...withPrefixes("xoxb- xoxp- xoxa- xoxo- xoxr- xapp-", `1-${filler(12)}-${filler(24)}`),
  `https://HOOKS.SLACK.com/services/T${filler(8)}/B${filler(8)}/${filler(24)}`,
];

const IN_CONTEXT = [
  ["_authToken=k9Zq", "k9Zq"],
  [`SecretAccessKey => ${"kZ".repeat(20)}`, "kZ".repeat(20)],
  ["https://ada:k9Zq@files.acme.io", "k9Zq"],
  ['MONGODB://ada:k9Z"Q7x!@db.acme.io', 'k9Z"Q7x!'],
];

let ws;
beforeAll(async () => (ws = await newWorkspace()));

// One text would let one secret's keyword set off another's rule.
test.each([...SECRETS.map((secret) => [secret, secret]), ...IN_CONTEXT])(
  "secret %# is masked in a text of its own",
  async (content, secret) => {
    const gate = await attach(ws.owner);
    await gate.harmless();
    await gate.report("harmless", { content });
    const { result } = await gate.harmless();
    expect(result.content).toContain("[masked]");
    expect(result.content).not.toContain(secret);
  },
);

test("the preset is the one whose patterns the keywords in masking/secretlint.ts were checked against", () => {
  expect(dependencies["@secretlint/secretlint-rule-preset-recommend"]).toBe("12.0.0");
});
