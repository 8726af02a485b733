// Lines, dots and text on a canvas.

/**
 * Adds a line through the points to the pen, as a new path.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 */
export function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) {
    pen.lineTo(x, y);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {string} colour
 * @param {{width?: number, dash?: number[]}} [style]
 */
export function drawLine(pen, points, colour, { width = 1, dash = [] } = {}) {
  trace(pen, points);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number]} centre
 * @param {number} radius
 * @param {string} colour
 * @param {boolean} [hollow]
 */
export function drawDot(pen, centre, radius, colour, hollow = false) {
  pen.beginPath();
  pen.arc(...centre, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.5 });
  pen[hollow ? "stroke" : "fill"]();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number[]} point The text's middle is at its height.
 * @param {string} colour
 * @param {CanvasTextAlign} [align]
 */
export function drawText(pen, text, [x, y], colour, align = "center") {
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/**
 * A text cut to a width, with an ellipsis if that takes anything off.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
export function shortened(pen, text, width) {
  const letters = [...text];
  let fitted = text;
  for (let kept = Math.min(letters.length, Math.ceil(width / 3)); kept > 0 && pen.measureText(fitted).width > width;) {
    fitted = `${letters.slice(0, --kept).join("")}…`;
  }
  return fitted;
}
