// Stepping: a track of the steps with its barriers, what this step does, and the variables.

const MOST_TICKS = 300;

/** @param {Reader} reader */
function drawStepper(reader) {
  const { trace, launch, place, steps, step } = reader;
  const slider = /** @type {HTMLInputElement} */ (part("slider"));
  slider.max = `${Math.max(steps.length - 1, 0)}`;
  slider.valueAsNumber = place.step;
  part("by-thread").setAttribute("aria-pressed", `${!place.byWarp}`);
  part("by-warp").setAttribute("aria-pressed", `${place.byWarp}`);
  part("scope").hidden = launch.kind === "host";

  const name = place.byWarp ?
    `warp ${warpOf(place.thread)} of block ${coordinates(place.block, launch.grid)}` :
    trace.nameOfThread(place);
  fill(part("stepper-title"), name[0].toUpperCase() + name.slice(1));
  fill(part("position"), step && `step ${grouped(place.step + 1)} of ${grouped(steps.length)}`);
  fill(part("ticks"), ...ticksOf(reader, steps));
  part("barrier-legend").hidden = !part("ticks").querySelector(".barrier");
  fill(part("other-track"), ...otherTrack(reader));
  fill(part("story"), ...step ? storyOf(reader, step) : [make("li.empty", whyNoSteps(reader))]);
  fill(part("variables"), ...variablesAt(reader).map(([variable, value]) =>
    make("span", `${variable} = `, make("b", value))));
}

/** @param {Reader} reader @param {Step[]} steps */
function ticksOf({ trace, site, sides, finding }, steps) {
  const percent = (/** @type {number} */ step) => `${100 * step / Math.max(steps.length - 1, 1)}%`;
  /** @param {string} name @param {number} step */
  const tick = (name, step, text = "", length = 0) => {
    const element = make(name, text);
    element.style.left = percent(step);
    if (length) element.style.width = percent(length);
    return element;
  };
  const barriers = [...steps.keys()].filter(step => isBarrier(trace, steps[step]));
  const flags = site.spots.flatMap((spot, side) => {
    const step = spot && spot.event !== undefined ? stepWith(steps, spot.event) : -1;
    if (step < 0 || !isBlamed(finding)) return [];
    const flag = tick("span.flag", step, sides.length > 0 ? SIDE_NAMES[side] : "✕");
    if (!finding || finding.kind !== "race") return [flag];
    const start = Math.max(0, ...barriers.filter(barrier => barrier < step).slice(-1));
    const end = barriers.find(barrier => barrier > step) || steps.length - 1;
    return [tick("span.unordered", start, "", end - start), flag];
  });
  return [...flags, ...barriers.slice(0, MOST_TICKS).map(step => tick("span.barrier", step))];
}

/**
 * For one side of a race, the other's steps.
 * @param {Reader} reader
 */
function otherTrack(reader) {
  const { trace, place, sides, site } = reader;
  const own = sides.findIndex(spot => spot && spot.event !== undefined &&
    trace.isBy(spot.event, place));
  const other = own >= 0 && !place.byWarp && sides[1 - own];
  if (!other) return [];
  const ticks = ticksOf(reader, stepsOf(trace, trace.ofThread(other)));
  const track = button("other track", () => reader.visit(other, site.cell), false,
    make("span.ticks", ...ticks));
  track.setAttribute("aria-label", `Go to ${trace.nameOfThread(other)}`);
  return [make("span.note", trace.nameOfThread(other, place)), track];
}

/** @param {Reader} reader @param {Step} step */
function storyOf({ trace, place, steps, coverage }, step) {
  const lanes = new Set(step.turns.flat().map(event => trace.thread[event])).size;
  const deeds = step.turns.map(turn => tell(trace, turn));
  const isLast = place.step === steps.length - 1;
  const endsHere = isLast && coverage === "whole" && !place.byWarp;
  return [
    make("li.where", step.file >= 0 ? `Line ${step.line}` : "In the course's code",
      place.byWarp && `, ${plural(lanes, "lane")}`),
    ...deeds,
    !deeds.some(Boolean) &&
      make("li", endsHere ? "ends here" : "runs the statement"),
    isLast && (deeds.some(Boolean) || !endsHere) &&
      make("li.note", coverage === "whole" ? "This is its last step." : "Its record ends."),
  ];
}

/** @param {Reader} reader */
function whyNoSteps({ launch, coverage }) {
  if (launch.kind === "host") return "No kernel of yours ran, so there are no steps.";
  if (launch.kind === "stand-in") return "The course's code ran here, in place of an exercise.";
  return coverage === "whole" ? "This thread has no steps." : "This thread was not recorded.";
}

/**
 * The chosen thread's own, then the launch's arguments.
 * @param {Reader} reader
 */
function variablesAt({ trace, content, launch, place, steps }) {
  /** @type {Map<string, string>} */
  const values = new Map();
  for (const { turns } of steps.slice(0, place.step + 1)) {
    for (const event of turns.flat()) {
      if (!trace.sets(event) || trace.thread[event] !== place.thread) continue;
      values.set(content.variables[trace.subject[event]], valueSetBy(trace, [event]));
    }
  }
  if (launch.kind === "host") return [...values];
  for (const { name, value, buffer } of launch.arguments) {
    if (value === null || values.has(name)) continue;
    if (buffer === undefined) values.set(name, numeral(value));
    else if (value !== 0) values.set(name, `${trace.nameOf(buffer, place.launch)} + ${value}`);
  }
  return [
    ["threadIdx", coordinates(place.thread, launch.block)],
    ["blockIdx", coordinates(place.block, launch.grid)],
    ...values,
  ];
}
