/**
 * Tells the host's `onSelect` channel which table rows are selected, or else which one is open,
 * and selects those that the host puts on `rowsToSelect`.
 */
export function shareSelection(model, channels) {
  const { onSelect } = channels.state;
  if (!onSelect) return;
  const current = () => {
    const { selection, focus } = model.store.state;
    if (selection) return Array.from(model.rows).filter((_, point) => selection.mask[point]);
    return focus ? [model.rows[focus.point]] : [];
  };
  const same = (a, b) => a.length === b.length && a.every((row, place) => row === b[place]);
  // The host's rows are never sent back, since a sampled map does not hold them all.
  let [agreed, following] = [[], false];
  channels.watch(["rowsToSelect"], ({ rowsToSelect }) => {
    if (same(rowsToSelect, agreed)) return;
    const rows = new Set(rowsToSelect);
    following = true;
    model.select("Selected rows", (point) => rows.has(model.rows[point]));
    [agreed, following] = [current(), false];
  });
  model.store.watch(["selection", "focus"], () => {
    if (following || same(current(), agreed)) return;
    agreed = current();
    onSelect(agreed);
  });
}
