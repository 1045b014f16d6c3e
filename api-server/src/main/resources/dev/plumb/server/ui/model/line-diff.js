// Lines up two texts for showing side by side.

// Bounds the table of common subsequences. Longer stretches are first split at a line that each side has once.
const MOST_CELLS = 4_000_000;

/** Rows of `{ left, right, same }`, where a side is an index into its lines, or absent. */
export function alignLines(left, right) {
  const rows = [];
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of [...matches(left, right, 0, 0), [left.length, right.length]]) {
    while (i < nextI || j < nextJ) {
      rows.push({ left: i < nextI ? i++ : undefined, right: j < nextJ ? j++ : undefined, same: false });
    }
    if (i < left.length) {
      rows.push({ left: i++, right: j++, same: true });
    }
  }
  return rows;
}

/** The pairs of indexes of equal lines, ascending. `x` and `y` are where these parts begin in the whole texts. */
function matches(a, b, x, y) {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) {
    head++;
  }
  let tail = 0;
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) {
    tail++;
  }
  const [restA, restB] = [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
  const middle = restA.length * restB.length > MOST_CELLS ? splitAtUniqueLine : longestCommon;
  const run = (length, fromX, fromY) => Array.from({ length }, (_, k) => [fromX + k, fromY + k]);
  return run(head, x, y).concat(middle(restA, restB, x + head, y + head), run(tail, x + a.length - tail, y + b.length - tail));
}

function splitAtUniqueLine(a, b, x, y) {
  const [inA, inB] = [a, b].map((lines) => lines.reduce((at, line, k) => at.set(line, at.has(line) ? -1 : k), new Map()));
  const anchors = [...inA].filter(([line, k]) => k >= 0 && inB.get(line) >= 0);
  if (anchors.length === 0) {
    return [];
  }
  const [line, i] = anchors[anchors.length >> 1];
  const j = inB.get(line);
  return matches(a.slice(0, i), b.slice(0, j), x, y).concat(matches(a.slice(i), b.slice(j), x + i, y + j));
}

function longestCommon(a, b, x, y) {
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const cell = i * width + j;
      lengths[cell] = a[i] === b[j] ? lengths[cell + width + 1] + 1 : Math.max(lengths[cell + width], lengths[cell + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) {
      pairs.push([x + i++, y + j++]);
    } else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1]) {
      i++;
    } else {
      j++;
    }
  }
  return pairs;
}

/** Replaces each stretch of equal rows that is far from any change by `{ skipped }`, its length. */
export function foldEqual(rows, context) {
  const folded = [];
  rows.forEach((row, index) => {
    if (rows.slice(Math.max(0, index - context), index + context + 1).some(({ same }) => !same)) {
      folded.push(row);
    } else if (folded.at(-1)?.skipped) {
      folded.at(-1).skipped++;
    } else {
      folded.push({ skipped: 1 });
    }
  });
  return folded;
}
