/** Shared state. `watch` runs its listener at once, and again whenever one of its keys is set. */
export function createStore(state) {
  const watchers = [];
  return {
    state,
    set(changes) {
      Object.assign(state, changes);
      for (const { keys, listener } of watchers) if (keys.some((key) => key in changes)) listener(state);
    },
    watch(keys, listener) {
      watchers.push({ keys, listener });
      listener(state);
    },
  };
}
