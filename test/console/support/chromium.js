const { existsSync } = require("node:fs");
const { delimiter, join } = require("node:path");
const { chromium } = require("playwright-core");

const findProgram = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

const CHROMIUM = findProgram("chromium", "chromium-browser", "google-chrome");
/** The same engine at half the processor time, but with no notifications. */
const HEADLESS_SHELL = findProgram("chromium-headless-shell");

function launchChromium({ whole = false } = {}) {
  if (!CHROMIUM) throw new Error("This needs chromium on the PATH.");
  return chromium.launch({
    executablePath: (!whole && HEADLESS_SHELL) || CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

module.exports = { CHROMIUM, launchChromium };
