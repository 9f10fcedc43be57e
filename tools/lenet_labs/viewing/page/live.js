// Under `watch --view` the page reloads when there is a newer one. See viewing/live.py.

const POLL_MILLISECONDS = 400;
const KEPT_PLACE = "place";

/** @param {Reader} reader @param {{ file: string, version: string }} live */
function followWatch(reader, live) {
  /** @param {string | null} version */
  const hearNews = version => {
    part("stale").hidden = version !== null;
    if (version === null || version <= live.version) return;
    const { content, place } = reader;
    const kinds = content.findings.map(finding => finding.kind);
    const kept = { layout: layoutOf(content), kinds, place };
    sessionStorage.setItem(KEPT_PLACE, JSON.stringify(kept));
    location.reload();
  };
  Object.assign(window, { hearNews });

  const ask = () => {
    const script = document.createElement("script");
    script.src = `${encodeURIComponent(live.file)}?${Date.now()}`;
    script.onload = () => {
      script.remove();
      setTimeout(ask, POLL_MILLISECONDS);
    };
    document.head.append(script);
  };
  ask();
}

/**
 * A place means the same in two runs that agree on this.
 * @param {Content} content
 */
function layoutOf({ name, launches, buffers }) {
  return JSON.stringify([
    name,
    launches.map(({ grid, block }) => [grid, block]),
    buffers.map(buffer => [buffer.name, buffer.size]),
  ]);
}

/**
 * The reader's place before the reload, unless it has gone or a new kind of fault comes first.
 * @param {Content} content @returns {Place | null}
 */
function keptPlace(content) {
  const kept = JSON.parse(sessionStorage.getItem(KEPT_PLACE) || "null");
  sessionStorage.removeItem(KEPT_PLACE);
  const [first] = content.findings;
  if (!kept || kept.layout !== layoutOf(content)) return null;
  if (first && !kept.kinds.includes(first.kind)) return null;
  return { ...kept.place, finding: 0, file: -1, request: -1 };
}
