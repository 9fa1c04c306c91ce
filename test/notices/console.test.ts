import { Webhook } from "standardwebhooks";
import { expectAccessible, expectNoSidewaysScroll, inBrowser, openAs, PHONE } from "../console/support";
import { addPerson, addTeam, attach, eventually, newWorkspace } from "../support";
import { addWebhook, startPushService, startReceiver, status } from "./receivers";

const section = (page, name) => page.getByRole("region", { name });

/** A real subscription would go to the browser maker's push service, so the browser is given the mock's. */
function standInForPushService({ endpoint, public_key: p256dh, auth_secret: auth }) {
  const subscription = {
    endpoint,
    toJSON: () => ({ keys: { p256dh, auth } }),
    unsubscribe: async () => localStorage.removeItem("subscribedWith"),
  };
  PushManager.prototype.getSubscription = async () => (localStorage.subscribedWith ? subscription : null);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.subscribedWith = applicationServerKey;
    return subscription;
  };
}

inBrowser(
  "the Notices screen",
  () => {
    test("an admin adds a team's webhook, sees its secret once, tests it and removes it", async () => {
      const ws = await newWorkspace();
      await addTeam(ws, { name: "Payments" });
      const receiver = await startReceiver(status(500));
      const page = await openAs(ws.owner, "/notices");
      await page.getByRole("button", { name: "Add a webhook" }).click();
      await page.getByRole("radio", { name: "Signed" }).check();
      await page.getByLabel(/^Name/).fill("<b>Pager</b>");
      await page.getByLabel("Read by").selectOption("Payments");
      await page.getByLabel(/^URL/).fill("pager.example");
      await page.keyboard.press("Enter");
      await page.getByText("Must be an http or https address").waitFor();
      await expectAccessible(page);
      await page.getByLabel(/^URL/).fill(receiver.url);
      await page.keyboard.press("Enter");
      const secret = await page.getByText(/^whsec_/).innerText();
      await page.getByRole("button", { name: "Done" }).click();

      const row = section(page, "Slack and webhooks").getByRole("listitem");
      await row.getByRole("button", { name: "Send a test" }).click();
      await section(page, "Delivery log").getByText("The receiver answered 500.").waitFor();
      await row.getByText("Failed").waitFor();
      expect(await row.innerText()).toMatch(/<b>Pager<\/b>.*Signed · read by Payments/s);
      const [{ body, headers }] = receiver.posts;
      expect(new Webhook(secret).verify(body, headers).type).toBe("test");
      expect(await page.content()).not.toMatch(new RegExp(`whsec_|${receiver.token}`));
      await expectAccessible(page);

      await row.getByRole("button", { name: "Remove" }).click();
      await page.getByRole("button", { name: "Remove the webhook" }).click();
      await page.getByText("None yet.").waitFor();
    });

    test("on a phone, a member switches Web Push on, and a notice opens its card", async () => {
      const ws = await newWorkspace();
      const [member, service] = await Promise.all([addPerson(ws), startPushService(), addWebhook(ws.owner)]);
      const page = await openAs(member, null, { viewport: PHONE, permissions: ["notifications"] });
      await page.addInitScript(`(${standInForPushService})(${JSON.stringify(service.subscription)})`);
      await page.goto("/notices");
      const registered = page.context().waitForEvent("serviceworker");
      await page.getByRole("switch", { name: "Notify me on this device" }).click();
      await page.getByRole("button", { name: "Send a test" }).waitFor();
      const { public_key } = await member.get("/v1/web-push");
      expect(await page.evaluate("localStorage.subscribedWith")).toBe(public_key);

      const { request_id } = await (await attach(member)).risky();
      const data = JSON.stringify(service.open((await service.received())[0]));
      const devtools = await page.context().newCDPSession(page);
      const listed = new Promise((resolve) =>
        devtools.on("ServiceWorker.workerRegistrationUpdated", resolve),
      );
      await devtools.send("ServiceWorker.enable");
      const [{ registrationId }] = (await listed).registrations;
      await devtools.send("ServiceWorker.deliverPushMessage", { origin: member.url, registrationId, data });

      // Only a real tap may open a window, so the worker's wish to is what is seen here.
      const worker = await registered;
      const tap = `registration.getNotifications().then(([notification]) => new Promise((resolve) => {
      const { title, body } = notification;
      clients.openWindow = async (path) => resolve({ title, body, path });
      dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil() {} }));
    }))`;
      expect(await eventually(() => worker.evaluate(tap))).toEqual({
        title: "An agent asks for approval",
        body: "Run `rm -rf build`",
        path: `/requests/${request_id}`,
      });

      await section(page, "Delivery log").getByText("This browser").waitFor();
      expect(await section(page, "Slack and webhooks").getByRole("button").count()).toBe(0);
      await expectAccessible(page);
      await expectNoSidewaysScroll(page);

      const { errors, data: manifest } = await devtools.send("Page.getAppManifest");
      expect(errors).toEqual([]);
      for (const { src, sizes } of JSON.parse(manifest).icons) {
        const png = await (await page.request.get(src)).body();
        expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
      }

      await page.getByRole("switch", { name: "Notify me on this device" }).click();
      await eventually(async () =>
        expect(await (await page.request.get("/v1/web-push")).json()).toMatchObject({ subscribed: false }),
      );
    });
  },
  { whole: true },
);
