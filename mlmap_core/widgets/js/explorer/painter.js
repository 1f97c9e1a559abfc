// Paints a frame's operations on a canvas, at the screen's own resolution.

import { onDark, themed } from "./colors.js";
import { boxAround, changedLayers, merged, overlap } from "./damage.js";

/** @import { Rgb } from "./colors.js" */
/** @import { Box } from "./damage.js" */
/** @import { Frame, ImageOperation, Operation, PathOperation, TextOperation } from "./types.js" */
/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */
/** @typedef {(context: Context) => void} Stroke */
/** @typedef {{paint: Stroke, box: Box}} Mark it leaves no ink outside its box */

const UNITS_AN_INCH = 1152;
const FONTS = '"DejaVu Sans", Verdana, sans-serif'; // Verdana has nearly the same widths
const MANY_MARKERS = 12; // from here on, one marker is painted and then copied

/** For one size and one theme. */
export class Painter {
  /** @type {string[] | null} the ids of the layers on the canvas */
  painted = null;
  /** @type {Map<string, Mark[]>} those layers */
  marks = new Map();
  /** @type {Map<string, ImageBitmap>} */
  sprites = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {[number, number]} inches
   * @param {number} width in the screen's pixels
   * @param {Rgb | null} paper null for white
   */
  constructor(canvas, inches, width, paper) {
    this.paper = paper;
    this.scale = width / (inches[0] * UNITS_AN_INCH);
    this.width = canvas.width = width;
    this.height = canvas.height = Math.round((width * inches[1]) / inches[0]);
    this.context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
  }

  /** @param {Frame} frame */
  paint(frame) {
    const { context, marks: old } = this;
    this.marks = new Map();
    for (const [index, id] of frame.layers.entries()) {
      this.marks.set(id, old.get(id) ?? frame.operations[index].map((each) => this.prepare(each)));
    }
    const changed = this.painted && changedLayers(this.painted, frame.layers);
    const boxes = changed
      ?.flatMap((id) => old.get(id) ?? this.marks.get(id) ?? [])
      .map(({ box }) => box)
      .filter((box) => overlap(box, this.whole));
    const damage = merged(boxes ?? [this.whole]);
    this.painted = frame.layers;

    context.save();
    clipTo(context, damage);
    context.fillStyle = themed("#ffffffff", this.paper);
    context.fillRect(0, 0, this.width, this.height);
    context.restore();
    // One rectangle at a time is far quicker to clip to than several.
    for (const { paint, box } of frame.layers.flatMap((id) => this.marks.get(id) ?? [])) {
      for (const part of damage.filter((each) => overlap(each, box))) {
        context.save();
        clipTo(context, [part]);
        clipTo(context, [box]);
        paint(context);
        context.restore();
      }
    }
  }

  /** @returns {Box} */
  get whole() {
    return [0, 0, this.width, this.height];
  }

  /**
   * @param {Operation} operation
   * @returns {Mark}
   */
  prepare(operation) {
    const mark =
      "text" in operation
        ? this.text(operation)
        : "image" in operation
          ? this.image(operation)
          : this.path(operation);
    if (!operation.clip) return mark;
    const [left, bottom, width, height] = operation.clip.map((units) => units * this.scale);
    const edges = [left, this.height - bottom - height, left + width, this.height - bottom];
    return { ...mark, box: boxAround(edges.map(Math.round), 0) };
  }

  /**
   * @param {number[]} moves
   * @param {number} baseline the row of pixels at which y is 0
   */
  points(moves, baseline) {
    const points = new Float64Array(moves.length);
    for (let i = 0, x = 0, y = 0; i < moves.length; i += 2) {
      x += moves[i];
      y += moves[i + 1];
      points[i] = x * this.scale;
      points[i + 1] = baseline - y * this.scale;
    }
    return points;
  }

  /**
   * @param {PathOperation} operation
   * @returns {Mark}
   */
  path(operation) {
    const { at, percents, crisp } = operation;
    let width = (operation.width ?? 0) * this.scale;
    let points = this.points(operation.path, at ? 0 : this.height);
    if (crisp) {
      width = Math.max(1, Math.round(width));
      points = points.map((value) => Math.round(value) + (width % 2) / 2);
    }
    const ink = this.pen(operation, width, traced(operation, points));
    const margin = (operation.join === "miter" ? 5 : 1) * width + 2;
    if (!at) return { paint: ink, box: boxAround(points, margin) };
    const places = this.points(at, this.height);
    const reach = Math.max(0, ...points.map(Math.abs));
    const largest = (percents ?? [100]).reduce((a, b) => Math.max(a, b), 0) / 100;
    const box = boxAround(places, largest * reach + margin);
    if (!percents && at.length >= 2 * MANY_MARKERS) {
      const radius = Math.ceil(reach + 2 * width + 1);
      const sprite = this.sprite(operation, radius, ink);
      const corners = places.map((place) => Math.round(place) - radius);
      /** @type {Stroke} */
      const copy = (context) => {
        for (let i = 0; i < corners.length; i += 2) {
          context.drawImage(sprite, corners[i], corners[i + 1]);
        }
      };
      return { paint: copy, box };
    }
    /** @type {Stroke} */
    const paint = (context) => {
      for (let i = 0; i < places.length; i += 2) {
        const size = (percents?.[i / 2] ?? 100) / 100;
        context.setTransform(size, 0, 0, size, places[i], places[i + 1]);
        ink(context, size);
      }
    };
    return { paint, box };
  }

  /**
   * @param {PathOperation} operation
   * @param {number} width
   * @param {Path2D} shape
   * @returns {(context: Context, size?: number) => void}
   */
  pen({ fill, stroke, dashes = [], cap = "butt", join = "round" }, width, shape) {
    const [face, edge] = [fill, stroke].map((color) => color && themed(color, this.paper));
    const pattern = dashes.map((units) => units * this.scale);
    return (context, size = 1) => {
      if (face) {
        context.fillStyle = face;
        context.fill(shape);
      }
      if (!edge) return;
      context.strokeStyle = edge;
      context.lineWidth = width / size;
      context.lineCap = cap === "projecting" ? "square" : cap;
      context.lineJoin = join;
      context.setLineDash(pattern);
      context.stroke(shape);
    };
  }

  /**
   * @param {PathOperation} operation
   * @param {number} radius
   * @param {Stroke} ink
   */
  sprite({ path, fill, stroke, width }, radius, ink) {
    const key = `${path} ${fill} ${stroke} ${width}`;
    if (this.sprites.size > 64) this.sprites.clear();
    let sprite = this.sprites.get(key);
    if (!sprite) {
      sprite = bitmap(2 * radius, 2 * radius, (context) => {
        context.translate(radius, radius);
        ink(context);
      });
      this.sprites.set(key, sprite);
    }
    return sprite;
  }

  /**
   * @param {TextOperation} operation
   * @returns {Mark}
   */
  text({ text, x, y, angle, size, bold, italic, fill, length, align }) {
    const { scale } = this;
    const font = `${italic ? "italic " : ""}${bold ? "bold " : ""}${size * scale}px ${FONTS}`;
    const color = themed(fill, this.paper);
    const room = length * scale + 0.2 * size * scale; // the kernel measures the ink alone
    const [left, baseline] = [x * scale, this.height - y * scale];
    const turn = (-angle * Math.PI) / 180;
    const corners = [-0.3 * size, length + 0.3 * size].flatMap((along) =>
      [-1.25 * size, 0.45 * size].flatMap((down) => [
        left + scale * (along * Math.cos(turn) - down * Math.sin(turn)),
        baseline + scale * (along * Math.sin(turn) + down * Math.cos(turn)),
      ]),
    );
    /** @type {Stroke} */
    const paint = (context) => {
      context.font = font;
      context.fillStyle = color;
      context.textAlign = align === 0 ? "left" : align === 1 ? "right" : "center";
      context.translate(left, baseline);
      context.rotate(turn);
      context.fillText(text, align * length * scale, 0, room);
    };
    return { paint, box: boxAround(corners, 0) };
  }

  /**
   * @param {ImageOperation} operation
   * @returns {Mark}
   */
  image({ image, columns, rows, edges }) {
    const bytes = Uint8ClampedArray.from(atob(image), (letter) => letter.charCodeAt(0));
    for (let i = 0; this.paper && i < bytes.length; i += 4) {
      bytes.set(onDark([bytes[i], bytes[i + 1], bytes[i + 2]], this.paper), i);
    }
    const pixels = new ImageData(bytes, columns, rows);
    const source = bitmap(columns, rows, (context) => context.putImageData(pixels, 0, 0));
    const [a, b, c, d, x, y] = edges.map((units) => units * this.scale);
    const cell = Math.max(Math.hypot(a, b) / columns, Math.hypot(c, d) / rows);
    /** @type {Stroke} */
    const paint = (context) => {
      context.imageSmoothingEnabled = cell <= 3; // large cells keep their edges
      context.setTransform(a, -b, c, -d, x, this.height - y);
      context.drawImage(source, 0, 0, 1, 1);
    };
    return { paint, box: this.whole };
  }
}

/**
 * @param {Context} context
 * @param {Box[]} boxes
 */
function clipTo(context, boxes) {
  context.beginPath();
  for (const [left, top, right, bottom] of boxes)
    context.rect(left, top, right - left, bottom - top);
  context.clip();
}

/**
 * A bitmap is quicker to copy than a canvas, which might have changed since the last copy.
 * @param {number} width
 * @param {number} height
 * @param {Stroke} draw
 */
function bitmap(width, height, draw) {
  const canvas = new OffscreenCanvas(width, height);
  draw(/** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d")));
  return canvas.transferToImageBitmap();
}

/**
 * @param {PathOperation} operation
 * @param {Float64Array} p
 */
function traced({ codes, closed }, p) {
  const shape = new Path2D();
  for (let n = 0; n < codes.length; n++) {
    const [code, i] = [codes[n], 2 * n];
    if (code === "Z" || (closed && code === "M")) shape.closePath();
    if (code === "L") shape.lineTo(p[i], p[i + 1]);
    else if (code === "M") shape.moveTo(p[i], p[i + 1]);
    else if (code === "Q") shape.quadraticCurveTo(p[i], p[i + 1], p[i + 2], p[i + 3]);
    else if (code === "C")
      shape.bezierCurveTo(p[i], p[i + 1], p[i + 2], p[i + 3], p[i + 4], p[i + 5]);
    n += code === "Q" ? 1 : code === "C" ? 2 : 0;
  }
  if (closed) shape.closePath();
  return shape;
}
