import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** The gateway sends these copies to a browser that accepts gzip. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const [name, file] of Object.entries(bundle)) {
      if (!/\.(js|css)$/.test(name)) continue;
      writeFileSync(join(dir, `${name}.gz`), gzipSync(file.type === "chunk" ? file.code : file.source));
    }
  },
};

export default defineConfig({
  plugins: [precompress],
  logLevel: "warn",
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy admits no data: address.
    assetsInlineLimit: 0,
    // The limit that matters is on the gzipped first load, and a test holds it.
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      // The libraries' "use client" directives are for server rendering.
      checks: { moduleLevelDirective: false, pluginTimings: false },
    },
  },
});
