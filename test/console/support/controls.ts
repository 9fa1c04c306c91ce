export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

export function followLink(scope, name) {
  return scope.getByRole("link", { name, exact: true }).click();
}

/** Fills the fields whose labels start with these words. */
export async function fill(scope, fields) {
  for (const [label, value] of Object.entries(fields))
    await scope.getByLabel(new RegExp(`^${label}`)).fill(value);
}

export async function choose(page, label, option) {
  await page.getByRole("combobox", { name: label }).click();
  await page.getByRole("option", { name: option }).click();
}

export async function chooseFromMenu(page, subject, action) {
  await press(page, `Actions for ${subject}`);
  await page.getByRole("menuitem", { name: action }).click();
}

export function pickRadio(scope, name) {
  return scope.getByRole("radio", { name, exact: true }).check();
}

/** Waits until the card or page shows each text, whole. */
export async function shows(scope, ...texts) {
  for (const text of texts) await scope.getByText(text, { exact: true }).first().waitFor();
}

/** Presses a dialog's button, and waits until the dialog has done its work and gone. */
export async function confirm(page, name) {
  await press(page.getByRole("dialog"), name);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** Goes to an address as a link would, which is far quicker than loading the console again. */
export async function visit(page, address) {
  // By way of a page that is not there, so that the last screen cannot be taken for the next.
  for (const [path, state] of [
    ["/nowhere", "visible"],
    [address, "detached"],
  ]) {
    await page.evaluate((path) => {
      history.pushState(null, "", path);
      dispatchEvent(new PopStateEvent("popstate"));
    }, path);
    await page.getByText("No such page").waitFor({ state });
  }
}

/** The next request of this operation reaches the server, and its reply is lost. */
export function loseReply(page, operation) {
  let isLost = false;
  return page.route("/graphql", async (route) => {
    if (isLost || !route.request().postData().includes(`mutation ${operation}`)) return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

/** Keeps the page from reading anything until it sends a change, as if it had been open and idle. */
export async function keepStale(page) {
  let isStale = true;
  await page.route("/graphql", (route) => {
    isStale &&= !route.request().postDataJSON().query.startsWith("mutation");
    return isStale ? route.abort() : route.fallback();
  });
}
