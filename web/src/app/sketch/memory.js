// What this browser remembers across a reload. Each value has its own key, so that two tabs lose nothing.
const PREFIX = "pellucid.sketch.";
const DAY_MS = 86_400_000;
// Values that the browser had no room for last as long as the page.
const unstored = new Map();

export const survivesReload = () => unstored.size === 0;

export function recall(key) {
  return unstored.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key));
}

export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

export function forget(key) {
  unstored.delete(key);
  localStorage.removeItem(PREFIX + key);
}

export function keysUnder(start) {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const keys = [...stored.map((key) => key.slice(PREFIX.length)), ...unstored.keys()];
  return keys.filter((key) => key.startsWith(start)).sort();
}

export function onChangeInOtherTab(callback, signal) {
  const listener = ({ key }) => key?.startsWith(PREFIX) && callback(key.slice(PREFIX.length));
  addEventListener("storage", listener, { signal });
}

/**
 * The current person's id on the server, and the "session" of their files, so that importing them adds nothing twice.
 * The format wants a millisecond timestamp. A class starts together, so it is a random one from the past day.
 */
export function contributorId() {
  if (!recall("contributor")) remember("contributor", Date.now() - Math.floor(Math.random() * DAY_MS));
  return recall("contributor");
}

/** Unlike crypto.randomUUID, this exists on a page served over plain HTTP. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
