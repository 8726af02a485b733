/**
 * @typedef {{turn: number, tilt: number, zoom: number}} Camera Its angles are in degrees.
 * @typedef {[x: number, y: number]} Point
 */

const HEIGHT = 0.45;

/**
 * A view of the unit cube without perspective, so that equal heights look equal anywhere. `x` and
 * `y` span its floor, and `z` is up.
 */
export class Projection {
  /**
   * @param {Camera} camera
   * @param {{width: number, height: number}} surface
   */
  constructor({ turn, tilt, zoom }, { width, height }) {
    const radians = Math.PI / 180;
    this.cos = Math.cos(turn * radians);
    this.sin = Math.sin(turn * radians);
    this.lean = Math.sin(tilt * radians);
    this.rise = HEIGHT * Math.cos(tilt * radians);
    // The floor's diagonal fits at any turn, so turning does not change the size.
    const room = Math.min((width - 240) / Math.SQRT2, (height - 80) / (Math.SQRT2 * this.lean + this.rise));
    this.size = zoom * Math.max(room, 60);
    this.centre = [width / 2, (height - 70 + this.size * this.rise) / 2];
  }

  /**
   * How far toward the viewer a point of the floor is.
   * @param {number} x
   * @param {number} y
   */
  nearness(x, y) {
    return (x - 0.5) * this.sin + (y - 0.5) * this.cos;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @returns {Point}
   */
  point(x, y, z) {
    return [
      this.centre[0] + this.size * ((x - 0.5) * this.cos - (y - 0.5) * this.sin),
      this.centre[1] + this.size * (this.nearness(x, y) * this.lean - z * this.rise),
    ];
  }

  /** The corner of the floor that is nearest the viewer. */
  get front() {
    return { x: this.sin > 0 ? 1 : 0, y: this.cos > 0 ? 1 : 0 };
  }

  /**
   * The faces of a box on the floor that can be seen: the one across x, that across y, and the top.
   * @param {[number, number]} xs
   * @param {[number, number]} ys
   * @param {number} z
   */
  faces(xs, ys, z) {
    const [x, y] = [xs[this.front.x], ys[this.front.y]];
    return [
      [[x, ys[0], 0], [x, ys[1], 0], [x, ys[1], z], [x, ys[0], z]],
      [[xs[0], y, 0], [xs[1], y, 0], [xs[1], y, z], [xs[0], y, z]],
      [[xs[0], ys[0], z], [xs[1], ys[0], z], [xs[1], ys[1], z], [xs[0], ys[1], z]],
    ].map((face) => face.map((corner) => this.point(corner[0], corner[1], corner[2])));
  }
}

/**
 * @param {Point[]} polygon A convex one.
 * @param {number} x
 * @param {number} y
 */
export function contains(polygon, x, y) {
  const sides = polygon.map(([fromX, fromY], i) => {
    const [toX, toY] = polygon[(i + 1) % polygon.length];
    return (toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX);
  });
  return sides.every((side) => side > 0) || sides.every((side) => side < 0);
}
