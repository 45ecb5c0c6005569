// The map of the uses, with like ones together. Drawing around some selects them.

import { colourOf, isSquare } from "./colours.js";
import { counted, fill, make, passage } from "./dom.js";
import { point, selectLines } from "./labelling.js";
import { announce, source, state, watch } from "./state.js";

const MARGIN = 10;
const NEAR = 10; // pixels
const SHOWN_CONTEXT = 50; // characters
const GROWTH = 1.5; // of the lines that are encoded, before the map is asked for again

/** @typedef {{line: number, x: number, y: number}} Dot */

export function map() {
  const canvas = make("canvas", { role: "img", "aria-label": "Map of the uses" });
  const caption = make("div", "caption hint");
  /** @type {Dot[]} Each from 0 to 1. */
  let dots = [];
  /** @type {number[][]} */
  let lasso = [];
  let mapped = { word: state.word, encoded: 0 };
  let frame = 0;
  let [width, height] = [0, 0]; // asking the canvas for these at each dot would be slow

  /** @param {Dot} dot */
  const placeOf = ({ x, y }) => [
    MARGIN + x * (width - 2 * MARGIN),
    MARGIN + y * (height - 2 * MARGIN),
  ];
  const listedDots = () => {
    const listed = new Set(state.word.order);
    return dots.filter(({ line }) => listed.has(line));
  };
  function redraw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => draw(canvas, dots, placeOf, lasso));
  }
  function explain() {
    const how = source.readOnly ? "Point at one to read it." : "Draw around some to select them.";
    const what = `${counted(dots.length, "use")}, with like ones together. ${how}`;
    fill(caption, dots.length ? what : "The map appears as the lines are read.");
  }
  /** @param {PointerEvent} event */
  function nearest({ offsetX, offsetY }) {
    let best = { distance: NEAR, line: -1 };
    for (const dot of listedDots()) {
      const [x, y] = placeOf(dot);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < best.distance) best = { distance, line: dot.line };
    }
    return best.line;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    lasso = [[event.offsetX, event.offsetY]];
  };
  canvas.onpointermove = (event) => {
    if (lasso.length) {
      lasso.push([event.offsetX, event.offsetY]);
      return redraw();
    }
    const line = state.word.lines[nearest(event)];
    if (!line) return explain();
    fill(
      caption,
      passage([line.left.slice(-SHOWN_CONTEXT), line.hit, line.right.slice(0, SHOWN_CONTEXT)]),
    );
  };
  canvas.onpointerleave = explain;
  canvas.onpointerup = (event) => {
    const caught = listedDots().filter((dot) => isInside(placeOf(dot), lasso));
    const line = nearest(event);
    if (caught.length)
      gather(
        caught.map((dot) => dot.line),
        event.shiftKey,
      );
    else if (line >= 0) point(line, "only");
    else selectLines([]);
    lasso = [];
    redraw();
    document.getElementById("lines")?.focus();
  };

  watch(["progress"], async () => {
    const { word } = state;
    if (word !== mapped.word) {
      mapped = { word, encoded: 0 };
      dots = [];
      explain();
      redraw();
    }
    const hasGrown = word.isReady || word.encoded > GROWTH * mapped.encoded;
    if (!hasGrown || word.encoded === mapped.encoded) return;
    const asked = { word, encoded: word.encoded };
    mapped = asked;
    const places = await source.get("map", { word: word.name }).catch(() => []);
    if (asked !== mapped) return;
    dots = scaled(places);
    explain();
    redraw();
  });
  watch(["answers", "listing", "selection"], redraw);
  new ResizeObserver(() => {
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    redraw();
  }).observe(canvas);
  return make("section", { id: "map", "aria-label": "Map" }, canvas, caption);
}

/**
 * Select these lines, and bring the selected ones to the top of the list, where they can be read.
 * @param {number[]} lines
 * @param {boolean} adds
 */
function gather(lines, adds) {
  const { word } = state;
  const selected = new Set(adds ? [...word.selected, ...lines] : lines);
  const [first, rest] = [true, false].map((is) => word.order.filter((x) => selected.has(x) === is));
  Object.assign(word, { order: first.concat(rest), cursor: first[0], isOutdated: true });
  announce("listing");
  selectLines(selected);
}

/** @param {number[][]} places each a line, and its two coordinates */
function scaled(places) {
  const [x, y] = [1, 2].map((axis) => {
    const low = places.reduce((least, place) => Math.min(least, place[axis]), Infinity);
    const high = places.reduce((most, place) => Math.max(most, place[axis]), -Infinity);
    return (/** @type {number[]} */ place) =>
      high > low ? (place[axis] - low) / (high - low) : 0.5;
  });
  return places.map((place) => ({ line: place[0], x: x(place), y: y(place) }));
}

/**
 * By the number of the polygon's sides that a ray from the place crosses.
 * @param {number[]} place
 * @param {number[][]} polygon
 */
function isInside([x, y], polygon) {
  let inside = false;
  polygon.forEach(([x1, y1], index) => {
    const [x2, y2] = polygon[(index + 1) % polygon.length];
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) inside = !inside;
  });
  return inside;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Dot[]} dots
 * @param {(dot: Dot) => number[]} placeOf
 * @param {number[][]} lasso
 */
function draw(canvas, dots, placeOf, lasso) {
  const pen = canvas.getContext("2d");
  if (!pen || !canvas.clientWidth) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { answers, order, selected, cursor } = state.word;
  const listed = new Set(selected.size ? selected : order);
  const radius = Math.max(1, Math.min(4.5, 70 / Math.sqrt(dots.length)));
  for (const [sense, own] of Map.groupBy(dots, ({ line }) => answers.sense[line] ?? null)) {
    pen.fillStyle = colourOf(sense);
    const isRound = radius > 1.5 && !isSquare(sense); // small squares look the same, and are quicker
    for (const dot of own) {
      const [x, y] = placeOf(dot);
      pen.globalAlpha = !listed.has(dot.line)
        ? 0.1
        : answers.flag[dot.line] === "doubtful"
          ? 0.4
          : 0.8;
      if (isRound) {
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      } else pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
  }
  pen.globalAlpha = 1;
  pen.strokeStyle = getComputedStyle(canvas).color;
  for (const dot of dots) {
    if (dot.line !== cursor && answers.decided_by[dot.line] !== "label") continue;
    const [x, y] = placeOf(dot);
    pen.lineWidth = dot.line === cursor ? 2 : 1;
    pen.beginPath();
    pen.arc(x, y, radius + (dot.line === cursor ? 4 : 1), 0, 2 * Math.PI);
    pen.stroke();
  }
  pen.lineWidth = 1;
  pen.setLineDash([4, 3]);
  pen.beginPath();
  for (const [x, y] of lasso) pen.lineTo(x, y);
  pen.closePath();
  pen.stroke();
}
