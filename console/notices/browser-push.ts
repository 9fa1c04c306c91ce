// The browser's side of Web Push.

export interface Subscription {
  endpoint: string;
  publicKey: string;
  authSecret: string;
}

/** Why this browser cannot get notices, and what to do about it. */
export function pushObstacle(): string | null {
  if (!isSecureContext)
    return "Browsers allow notices only over HTTPS. Open the console at an https address.";
  if (!("PushManager" in window && "serviceWorker" in navigator)) {
    return "This browser has no Web Push. On an iPhone or iPad, choose Share, then Add to Home Screen, and open Countersign from there.";
  }
  return Notification.permission === "denied"
    ? "Notifications from this site are blocked. Allow them in the browser's settings, then reload."
    : null;
}

export async function currentSubscription(): Promise<PushSubscription | null> {
  const registration = await navigator.serviceWorker.getRegistration();
  return (await registration?.pushManager.getSubscription()) ?? null;
}

export async function subscribe(applicationServerKey: string): Promise<Subscription> {
  // First, since Safari asks only while the tap is fresh.
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("Notifications were not allowed.");
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that is left from another workspace has another key, and would make this fail.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  return { endpoint: subscription.endpoint, publicKey: p256dh, authSecret: auth };
}
