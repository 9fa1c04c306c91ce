// Shows Web Push notices. It caches nothing, since a stale card is worse than none.
/* global clients, registration, skipWaiting */

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, path } = event.data.json();
  // A notice that arrives twice has the same tag, and so replaces itself.
  const options = { body, tag: path, data: { path }, icon: "/icon-192.png", badge: "/icon-badge.png" };
  event.waitUntil(registration.showNotification(title, options));
});

async function show(path) {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find(({ url }) => new URL(url).pathname === path);
  await (showing ? showing.focus() : clients.openWindow(path));
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});
