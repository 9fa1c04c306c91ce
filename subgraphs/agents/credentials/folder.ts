import { invalid, type RequestContext } from "../../../schema";
import { loadWorkspace } from "../../access-control";

const PRIVATE_FOLDERS = "workspaces";

/**
 * Workspaces share a worker's secrets folder, and whoever registers an address is sent the value of the
 * credential that they name. So `workspaces/SLUG/…` is for that workspace alone. No name has `..`.
 */
export async function assertMayNameCredential(ctx: RequestContext, reference: string | null): Promise<void> {
  const [top, folder] = reference?.split("/") ?? [];
  if (top !== PRIVATE_FOLDERS) return;
  const { slug } = await loadWorkspace(ctx, ctx.caller.workspaceId);
  if (folder === slug) return;
  throw invalid({
    path: "credentialRef",
    message: `must be in this workspace's own folder, ${PRIVATE_FOLDERS}/${slug}/, or outside ${PRIVATE_FOLDERS}/`,
  });
}
