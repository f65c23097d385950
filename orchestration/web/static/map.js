// A map that pans and zooms by pointer and keys. Draw in `layer`, with x = longitude and y = -latitude.
import { el, getJson, latestOnly, svg } from "./dom.js";

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NARROWEST = 0.02;
const SETTLING_MS = 120;
const CLICK_PIXELS = 6;

/**
 * `onClick(longitude, latitude, degreesPerPixel)` is called for a click or tap that did not drag the map, and
 * `onMove(view)` when the map has come to rest: with what `show` takes, or null if it shows the whole.
 */
export function createMap(frame, { onClick, onMove } = {}) {
  const [land, coast] = [svg("path", { class: "land" }), svg("path", { class: "coast" })];
  const layer = svg("g");
  const label = "Map. Arrow keys move it; plus and minus zoom.";
  const canvas = svg("svg", { class: "map", tabindex: 0, preserveAspectRatio: "none", "aria-label": label }, land, layer, coast);
  const button = (text, name, onclick) => el("button", { type: "button", "aria-label": name, onclick }, text);
  const buttons = [
    button("+", "Zoom in", () => zoom(0.5)),
    button("−", "Zoom out", () => zoom(2)),
    button("⌂", "Show all", () => fit(whole)),
  ];
  frame.classList.add("map-frame");
  frame.append(canvas, el("div", { class: "zoom" }, buttons), el("small", {}, "Coastlines: GSHHG"));

  const newest = latestOnly();
  let whole = [-180, -62, 180, 80];
  let [x, y, width, height] = [0, 0, 360, 180];
  let [settling, moved, pressed] = [null, false, null];

  const shape = () => (frame.clientHeight || 1) / (frame.clientWidth || 2);
  // Close up, degrees of longitude are narrowed as at the centre's latitude, so that coasts keep their shape.
  const narrowing = () => Math.max(Math.cos((y * Math.PI) / 180), Math.min(1, width / 200), 0.2);

  function draw() {
    width = Math.min(Math.max(width, NARROWEST), 540);
    [x, y] = [Math.min(Math.max(x, -180), 180), Math.min(Math.max(y, -90), 90)];
    height = Math.min(width * shape() * narrowing(), 1000);
    canvas.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
    clearTimeout(settling);
    settling = setTimeout(settle, land.hasAttribute("d") ? SETTLING_MS : 0);
  }

  async function settle() {
    onMove?.(moved ? [x, -y, width] : null);
    const window = { west: x - width / 2, south: -y - height / 2, east: x + width / 2, north: -y + height / 2 };
    const { path } = await newest(getJson(`/api/land?${new URLSearchParams(window)}`));
    for (const each of [land, coast]) each.setAttribute("d", path);
  }

  function show([longitude, latitude, degreesAcross]) {
    [x, y, width, moved] = [longitude, -latitude, degreesAcross, true];
    draw();
  }

  function fit(bounds) {
    const [west, south, east, north] = (whole = bounds);
    [x, y, width, moved] = [(west + east) / 2, -(south + north) / 2, east - west, false];
    width = Math.max(width, (north - south) / shape() / narrowing());
    draw();
  }

  /** `across` and `down` place the point that stays still, as shares of the view from its centre. */
  function zoom(factor, across = 0, down = 0) {
    if (factor < 1 && width <= NARROWEST) return;
    const [oldWidth, oldHeight] = [width, height];
    width *= factor;
    pan((across * oldWidth * (1 - factor)) / width, (down * oldHeight * (1 - factor)) / height);
  }

  function pan(across, down) {
    [x, y, moved] = [x + across * width, y + down * height, true];
    draw();
  }

  function shares(event) {
    const box = canvas.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width - 0.5, (event.clientY - box.y) / box.height - 0.5];
  }

  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(Math.min(Math.max(event.deltaY, -200), 200) / 400), ...shares(event));
  };
  canvas.onpointerdown = (event) => {
    if (event.isPrimary) pressed = { at: event, isDrag: false };
  };
  canvas.onpointermove = (event) => {
    if (event.buttons !== 1 || !event.isPrimary || !pressed) return;
    const [across, down] = [pressed.at.clientX - event.clientX, pressed.at.clientY - event.clientY];
    if (!pressed.isDrag && Math.hypot(across, down) < CLICK_PIXELS) return;
    pressed = { at: event, isDrag: true };
    canvas.setPointerCapture(event.pointerId);
    pan(across / frame.clientWidth, down / frame.clientHeight);
  };
  canvas.onpointerup = (event) => {
    if (pressed && !pressed.isDrag && event.button === 0) {
      const [across, down] = shares(pressed.at);
      onClick?.(x + across * width, -(y + down * height), width / frame.clientWidth);
    }
    pressed = null;
  };
  canvas.onkeydown = (event) => {
    if (event.key in KEYS) pan(...KEYS[event.key].map((step) => step / 8));
    else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 2 : 0.5);
    else return;
    event.preventDefault();
  };
  new ResizeObserver(() => frame.clientWidth && (moved ? draw() : fit(whole))).observe(frame);
  return { layer, fit, show };
}
