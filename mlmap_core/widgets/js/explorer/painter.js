// Paints a frame's operations on a canvas, at the screen's own resolution.

import { onDark, themed } from "./colors.js";

/** @import { Rgb } from "./colors.js" */
/** @import { Frame, ImageOperation, Operation, PathOperation, TextOperation } from "./types.js" */
/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */
/** @typedef {(context: Context) => void} Stroke */

const UNITS_AN_INCH = 1152;
const FONTS = '"DejaVu Sans", Verdana, sans-serif'; // Verdana has nearly the same widths
const MANY_MARKERS = 12; // from here on, one marker is painted and then copied

/** For one size and one theme. */
export class Painter {
  /** @type {WeakMap<Operation[], Stroke[]>} for the layers of the last frame alone */
  prepared = new WeakMap();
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
    const { context, prepared } = this;
    context.fillStyle = themed("#ffffffff", this.paper);
    context.fillRect(0, 0, this.width, this.height);
    this.prepared = new WeakMap();
    for (const layer of frame.operations) {
      const strokes = prepared.get(layer) ?? layer.map((operation) => this.prepare(operation));
      this.prepared.set(layer, strokes);
      for (const stroke of strokes) stroke(context);
    }
  }

  /**
   * @param {Operation} operation
   * @returns {Stroke}
   */
  prepare(operation) {
    const paint =
      "text" in operation
        ? this.text(operation)
        : "image" in operation
          ? this.image(operation)
          : this.path(operation);
    const [left, bottom, width, height] = operation.clip?.map((units) => units * this.scale) ?? [];
    const [x, y] = [Math.round(left), Math.round(this.height - bottom - height)];
    return (context) => {
      context.save();
      if (operation.clip) {
        context.beginPath();
        context.rect(x, y, Math.round(left + width) - x, Math.round(this.height - bottom) - y);
        context.clip();
      }
      paint(context);
      context.restore();
    };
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
   * @returns {Stroke}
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
    if (!at) return ink;
    const places = this.points(at, this.height);
    if (!percents && at.length >= 2 * MANY_MARKERS) {
      const radius = Math.ceil(Math.max(0, ...points.map(Math.abs)) + 2 * width + 1);
      const sprite = this.sprite(operation, radius, ink);
      return (context) => {
        for (let i = 0; i < places.length; i += 2) {
          context.drawImage(
            sprite,
            Math.round(places[i]) - radius,
            Math.round(places[i + 1]) - radius,
          );
        }
      };
    }
    return (context) => {
      for (let i = 0; i < places.length; i += 2) {
        const size = (percents?.[i / 2] ?? 100) / 100;
        context.setTransform(size, 0, 0, size, places[i], places[i + 1]);
        ink(context, size);
      }
    };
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
   * @returns {Stroke}
   */
  text({ text, x, y, angle, size, bold, italic, fill, length, align }) {
    const { scale } = this;
    const font = `${italic ? "italic " : ""}${bold ? "bold " : ""}${size * scale}px ${FONTS}`;
    const color = themed(fill, this.paper);
    const room = length * scale + 0.2 * size * scale; // the kernel measures the ink alone
    return (context) => {
      context.font = font;
      context.fillStyle = color;
      context.textAlign = align === 0 ? "left" : align === 1 ? "right" : "center";
      context.translate(x * scale, this.height - y * scale);
      context.rotate((-angle * Math.PI) / 180);
      context.fillText(text, align * length * scale, 0, room);
    };
  }

  /**
   * @param {ImageOperation} operation
   * @returns {Stroke}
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
    return (context) => {
      context.imageSmoothingEnabled = cell <= 3; // large cells keep their edges
      context.setTransform(a, -b, c, -d, x, this.height - y);
      context.drawImage(source, 0, 0, 1, 1);
    };
  }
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
