// Reads the event stream of the featured duel as if it were a spectator's updates.

/** @type {(world: number, receive: (update: Update) => void, lost: () => void) => EventSource} */
export function openStream(world, receive, lost) {
  const source = new EventSource(`/v1/stream/events?world=${world}`);
  /** @type {StreamState | undefined} */
  let last;
  source.onerror = lost;
  source.onmessage = ({ data }) => {
    /** @type {StreamState} */
    const state = JSON.parse(data);
    receive({
      ...state,
      snapshot: state.epoch !== last?.epoch,
      removed: last?.entities.map(({ id }) => id),
      duels: state.duel ? [state.duel] : [],
      results: [],
    });
    last = state;
  };
  return source;
}
