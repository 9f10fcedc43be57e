// Starts the page, and binds its buttons and keys. It is inlined after the other scripts.

async function main() {
  chooseTheme();
  const [json, events] = await Promise.all([unpack("content"), unpack("events")]);
  /** @type {Content} */
  const content = JSON.parse(new TextDecoder().decode(json));
  /** @type {Reader} */
  const reader = new Reader(new Trace(content, events), () => keepingFocus(() => {
    drawBanner(reader);
    drawStepper(reader);
    drawRequest(reader);
    for (const panel of panels) panel.draw();
  }));
  const panels = [new SourcePanel(reader), new ThreadsPanel(reader), new MemoryPanel(reader)];

  drawHeader(reader);
  bindControls(reader);
  const kept = content.live && keptPlace(content);
  if (kept) reader.move(kept);
  else reader.open();
  if (content.live) followWatch(reader, content.live);
  document.body.dataset.ready = "true";
}

/** @param {() => void} draw */
function keepingFocus(draw) {
  const { key } = /** @type {HTMLElement} */ (document.activeElement || document.body).dataset;
  draw();
  const heir = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

function switchTheme() {
  sessionStorage.setItem("dark", `${document.documentElement.classList.toggle("dark")}`);
}

/** The system's, unless the reader switched it before a reload. */
function chooseTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = (sessionStorage.getItem("dark") || `${system.matches}`) === "true";
  document.documentElement.classList.toggle("dark", isDark);
  system.onchange = chooseTheme;
}

/** @param {Reader} reader */
function bindControls(reader) {
  const { trace, content } = reader;
  const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (part(id));
  const atBarrier = (/** @type {Step} */ step) => isBarrier(trace, step);
  const nextFinding = () => content.findings.length > 0 &&
    reader.showFinding((reader.place.finding + 1) % content.findings.length);

  /** @type {[id: string, keys: string[], action: () => void][]} */
  const controls = [
    ["first", ["Home"], () => reader.move({ step: 0 })],
    ["back", ["ArrowLeft", ","], () => reader.seek(-1)],
    ["forward", ["ArrowRight", "."], () => reader.seek(1)],
    ["last", ["End"], () => reader.move({ step: Infinity })],
    ["", ["["], () => reader.seek(-1, atBarrier)],
    ["", ["]"], () => reader.seek(1, atBarrier)],
    ["by-thread", ["t"], () => reader.setScope(false)],
    ["by-warp", ["w"], () => reader.setScope(true)],
    ["numbers", ["n"], () => reader.move({ showsNumbers: !reader.place.showsNumbers })],
    ["", ["f"], nextFinding],
    ["theme", ["d"], switchTheme],
    ["show-output", [], () => dialog("output").showModal()],
    ["show-help", ["?"], () => dialog("help").showModal()],
  ];
  for (const [id, , action] of controls) if (id) part(id).onclick = action;
  document.onkeydown = press => {
    const control = controls.find(([, keys]) => keys.includes(press.key));
    if (!control || isMeantForAnother(press)) return;
    press.preventDefault();
    control[2]();
  };

  const slider = /** @type {HTMLInputElement} */ (part("slider"));
  slider.oninput = () => reader.move({ step: slider.valueAsNumber });
  const launches = /** @type {HTMLSelectElement} */ (part("launch"));
  launches.onchange = () => reader.showLaunch(launches.selectedIndex);
  window.onresize = reader.draw;
}

/**
 * A board, a field, a dialog or the browser has a better claim to it.
 * @param {KeyboardEvent} press
 */
function isMeantForAnother(press) {
  const target = /** @type {HTMLElement} */ (press.target);
  const isShortcut = press.metaKey || press.ctrlKey !== press.altKey;  // both at once are AltGr
  const isTyping = target.closest("input:not([type=range]), select, dialog");
  const isSliding = target.matches("[type=range]") && press.key.length > 1;
  return Boolean(press.defaultPrevented || isShortcut || isTyping || isSliding);
}

main();
