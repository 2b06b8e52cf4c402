// What the studio knows, kept in step with the server.
import { createStore } from "../../store.js";
import { api } from "../api.js";

export const API = "/api/sketch/";
const CHOICES = ["features", "classifier", "k", "source"];
const POLL_MILLISECONDS = 3000;

export const search = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== ""));

/** For answers that are not one JSON value. */
export async function request(path, options) {
  const response = await fetch(API + path, options).catch(() => {
    throw new Error("pellucid cannot be reached, or the file cannot be read.");
  });
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
}

/** The choice behind a model on show, which the reader's latest choice may be ahead of. */
export const choiceOf = ({ features, classifier, k, source }) => ({
  features: features.join(),
  classifier,
  k,
  source,
});

/**
 * In the store, `rows` gives a drawing's place in the model's points, `selected` is a drawing's id, and
 * `scoredGuess` the guess for it, if it is a test drawing.
 */
export function createStudio(query, signal) {
  const store = createStore({
    choice: Object.fromEntries(CHOICES.map((name) => [name, query.get(name)])),
    ...{ gallery: null, settings: null, model: null, rows: new Map(), training: true, modelProblem: "" },
    ...{
      review: null,
      selected: null,
      scoredGuess: null,
      reveal: null,
      padOpen: false,
      guess: null,
      taught: 0,
      importing: false,
      problem: "",
    },
  });
  const { state } = store;
  let [galleryRequests, modelRequests, trainedFor, lostContact] = [0, 0, null, null];

  async function loadGallery() {
    const turn = ++galleryRequests;
    const gallery = await api(`${API}drawings?${search({ source: state.choice.source })}`, { signal });
    if (turn === galleryRequests) store.set({ gallery });
  }

  async function loadModel() {
    const turn = ++modelRequests;
    store.set({ training: true });
    const changes = await api(`${API}model?${search(state.choice)}`, { signal }).then(
      (model) => {
        const rows = new Map(model.points.id.map((id, row) => [id, row]));
        return { model, rows, taught: model.taught, modelProblem: "" };
      },
      (error) => ({ modelProblem: error.message }),
    );
    if (turn === modelRequests && !signal.aborted) store.set({ ...changes, training: false });
  }

  /** Keeps `key` answered for the model on show. `more` gives the rest of the question, or null for none. */
  function follow(key, path, causes, more) {
    let requests = 0;
    store.watch(causes, async ({ model }) => {
      const [turn, query] = [++requests, model && more()];
      store.set({ [key]: null });
      if (!query) return;
      const changes = await api(`${API}${path}?${search({ ...choiceOf(model), ...query })}`, { signal }).then(
        (answer) => ({ [key]: answer }),
        // A drawing may have changed sides since the model came. The next model asks again.
        (error) => (error.status === 404 ? {} : { problem: error.message }),
      );
      if (turn === requests && !signal.aborted) store.set(changes);
    });
  }
  follow("review", "review", ["model"], () => ({}));
  follow("scoredGuess", "guess", ["model", "selected"], () =>
    state.model.points.test[state.rows.get(state.selected)] ? { id: state.selected } : null,
  );

  /** The gallery comes first, so that it never waits behind training. */
  async function refresh() {
    await loadGallery();
    loadModel();
  }

  /** Runs `action`, and shows its failure on the page. */
  async function attempt(action) {
    store.set({ problem: "" });
    try {
      await action();
    } catch (error) {
      if (!signal.aborted) store.set({ problem: error.message });
    }
  }

  async function poll() {
    if (signal.aborted) return;
    try {
      if (state.gallery && !state.importing && !document.hidden) {
        const { revision } = await api(`${API}revision`, { signal });
        if (revision !== state.gallery.revision) await loadGallery();
        const stale = state.model?.revision !== revision && revision !== trainedFor;
        if (stale && !state.training) {
          trainedFor = revision;
          loadModel();
        }
      }
      if (state.problem === lostContact) store.set({ problem: "" });
    } catch (error) {
      if (!signal.aborted) store.set({ problem: (lostContact = error.message) });
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }
  setTimeout(poll, POLL_MILLISECONDS);

  const change = (path, options) => attempt(() => api(API + path, options).then(refresh));
  return {
    store,
    attempt,
    refresh,
    choose(changes) {
      store.set({ choice: { ...state.choice, ...changes } });
      history.replaceState(null, "", `#/sketch?${search(state.choice)}`);
      if ("source" in changes) attempt(refresh);
      else loadModel();
    },
    /** Choosing the selected drawing again, or null, clears the selection. */
    select(id, { reveal = false } = {}) {
      store.set({ selected: id === state.selected ? null : id });
      if (reveal) store.set({ reveal: state.selected });
    },
    flag: (kind, id, flagged) => change(`${kind}/${id}/flag`, { method: "PUT", body: { flagged } }),
    flagAll: (ids) =>
      attempt(async () => {
        for (const id of ids)
          await api(`${API}drawings/${id}/flag`, { method: "PUT", body: { flagged: true } });
        await refresh();
      }),
    remove: (kind, id) => change(`${kind}/${id}`, { method: "DELETE" }),
  };
}
