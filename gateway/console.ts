import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance, FastifyReply } from "fastify";
import { ApiError } from "../schema/errors";
import { packageRoot } from "../schema/package";

const BUILT = join(packageRoot, "dist/console");
const NO_SCREEN_PATH = /^(v1|gate|mcp|graphql|assets)(\/|$)/;
/** What Vite writes: hashed files in assets/, and those of console/public/ at the top. */
const FILE_PATH = /^(assets\/)?[\w.-]+\.(?!html$)\w+$/;

function securityHeaders(styleNonce: string): Record<string, string> {
  return {
    "content-security-policy": [
      "default-src 'none'",
      "script-src 'self'",
      `style-src 'self' 'nonce-${styleNonce}'`,
      "img-src 'self'",
      "font-src 'self'",
      "connect-src 'self'",
      "manifest-src 'self'",
      "base-uri 'none'",
      "form-action 'self'",
      "frame-ancestors 'none'",
    ].join("; "),
    "x-frame-options": "DENY",
    "cross-origin-opener-policy": "same-origin",
    "referrer-policy": "same-origin",
  };
}

async function sendPage(reply: FastifyReply): Promise<FastifyReply> {
  const page = await readFile(join(BUILT, "index.html"), "utf8").catch(() => {
    throw new ApiError("NOT_FOUND", "The console is not built. Run `npm run build`.");
  });
  const nonce = randomBytes(16).toString("base64");
  return reply
    .headers(securityHeaders(nonce))
    .type("text/html; charset=utf-8")
    .send(page.replace("STYLE_NONCE", nonce));
}

/** Serves the console's files, and its one page at every other address that is not the API's. */
export async function mountConsole(app: FastifyInstance): Promise<void> {
  await app.register(fastifyStatic, {
    root: BUILT,
    serve: false,
    preCompressed: true,
  });
  app.get<{ Params: { "*": string } }>("/*", (request, reply) => {
    const path = request.params["*"];
    if (FILE_PATH.test(path)) {
      return reply.sendFile(path, path.startsWith("assets/") ? { maxAge: "1y", immutable: true } : {});
    }
    return NO_SCREEN_PATH.test(path) ? reply.callNotFound() : sendPage(reply);
  });
}
