import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Api } from "./api";
import { sharedServer } from "./server";

export const PASSWORD = "correct horse battery";

export function operatorOf({ url, dataDir }) {
  return Api.bearer(url, JSON.parse(readFileSync(join(dataDir, "operator.json"), "utf8")).token);
}

/** Sets a workspace up with a set-up token, and logs its owner in. */
export async function bootstrap(server, token) {
  const slug = `w${randomUUID().slice(0, 8)}`;
  const email = `owner@${slug}.example`;
  const { workspace } = await new Api(server.url).post("/v1/auth/bootstrap", {
    bootstrap_token: token,
    email,
    password: PASSWORD,
    display_name: "The Owner",
    workspace_name: slug,
    workspace_slug: slug,
  });
  return { id: workspace.id, slug, server, owner: await Api.login(server.url, email, PASSWORD) };
}

export async function newWorkspace(server = sharedServer()) {
  const { createSetupLink } = await operatorOf(server).graphql("mutation { createSetupLink }");
  return bootstrap(server, new URL(createSetupLink).hash.slice(1));
}
