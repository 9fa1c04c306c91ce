// Secretlint's engine keeps every run's timings for ever, and obeys comments in the text that turn it off.
// So its rules are run directly, less the one that reads those comments.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** From its first character to just past its last. */
export type Range = [start: number, end: number];

/** A rule finds nothing in a text without its keyword, and is slow to learn that. One that has none here always runs. */
const KEYWORDS: Record<string, RegExp> = {
  "1password": /ops_/,
  anthropic: /sk-ant-/,
  aws: /secret_?access/i,
  basicauth: /:\/\//,
  "database-connection-string": /:\/\//,
  databricks: /dapi/,
  docker: /dckr_pat_/,
  figma: /figd_/,
  github: /gh[a-z]_|github_pat_/,
  gitlab: /glpat-/,
  grafana: /glc_|glsa_/,
  groq: /gsk_/,
  "hashicorp-vault": /hv[a-z]\./,
  huggingface: /hf_/,
  linear: /lin_api_/,
  notion: /ntn_/,
  npm: /npm_|_authToken=/,
  openai: /sk-/,
  privatekey: /PRIVATE KEY/,
  sendgrid: /SG\./,
  shopify: /shp[a-z]{2}_/,
  slack: /xox[a-z]-|xapp-|hooks\.slack/i,
  vercel: /vc[a-z]_/,
};

interface Report {
  range: Range;
  message: Record<string, string>;
}

let reports: Report[] = [];
const context = {
  createTranslator: () => (_: string, values: object) => values,
  report: (report: Report) => reports.push(report),
};
const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => ({
    keyword: KEYWORDS[rule.meta.id.replace("@secretlint/secretlint-rule-", "")],
    scanner: rule.create(context as never, {}),
  }));

export function bySecretlint(content: string): Range[] {
  reports = [];
  // Under this name the rule for npm also looks for `_authToken=`.
  const source = { content, filePath: ".npmrc", ext: "" };
  for (const { keyword, scanner } of scanners)
    if (keyword?.test(content) ?? true) void scanner.file?.(source as never);
  return reports.splice(0).map(({ range, message }) => {
    // Some rules' ranges have the secret's length, but start at the name before it.
    const [secret = ""] = Object.values(message);
    const start = secret ? content.indexOf(secret, range[0]) : -1;
    return start < 0 ? range : [start, start + secret.length];
  });
}
