// What the studio knows, kept in step with the server.
import { createStore } from "../../store.js";
import { api } from "../api.js";

export const API = "/api/sketch/";
const CHOICES = ["features", "classifier", "k", "source"];
const POLL_MILLISECONDS = 3000;

export const search = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== ""));

/** The choice behind a model on show, which the reader's latest choice may be ahead of. */
export const choiceOf = ({ features, classifier, k, source }) => ({
  features: features.join(),
  classifier,
  k,
  source,
});

/** In the store, `rows` gives a drawing's place in the model's points, and `selected` is a drawing's id. */
export function createStudio(query, signal) {
  const store = createStore({
    choice: Object.fromEntries(CHOICES.map((name) => [name, query.get(name)])),
    ...{ gallery: null, settings: null, model: null, rows: new Map(), training: true, modelProblem: "" },
    ...{
      selected: null,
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
    const request = ++galleryRequests;
    const gallery = await api(`${API}drawings?${search({ source: state.choice.source })}`, { signal });
    if (request === galleryRequests) store.set({ gallery });
  }

  async function loadModel() {
    const request = ++modelRequests;
    store.set({ training: true });
    const changes = await api(`${API}model?${search(state.choice)}`, { signal }).then(
      (model) => {
        const rows = new Map(model.points.id.map((id, row) => [id, row]));
        return { model, rows, taught: model.taught, modelProblem: "" };
      },
      (error) => ({ modelProblem: error.message }),
    );
    if (request === modelRequests && !signal.aborted) store.set({ ...changes, training: false });
  }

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
    remove: (kind, id) => change(`${kind}/${id}`, { method: "DELETE" }),
  };
}
