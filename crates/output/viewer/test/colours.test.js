// The kinds stay apart for people who lack one of the three kinds of cone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

/** On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity. */
const VISIONS = {
  typical: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  protanopia: [
    [0.152286, 1.052583, -0.204868],
    [0.114503, 0.786281, 0.099216],
    [-0.003882, -0.048116, 1.051998],
  ],
  deuteranopia: [
    [0.367322, 0.860646, -0.227968],
    [0.280085, 0.672501, 0.047413],
    [-0.01182, 0.04294, 0.968881],
  ],
  tritanopia: [
    [1.255528, -0.076749, -0.178779],
    [-0.078411, 0.930809, 0.147602],
    [0.004733, 0.691367, 0.3039],
  ],
};
/** To XYZ, relative to white. */
const TO_XYZ = [
  [0.4339, 0.3762, 0.1899],
  [0.2126, 0.7152, 0.0722],
  [0.0177, 0.1095, 0.8728],
];
/** In CIELAB, where about 2 is just noticeable. */
const LEAST_DISTANCE = 15;

const times = (matrix, vector) =>
  matrix.map((row) => row.reduce((sum, factor, at) => sum + factor * vector[at], 0));

function lab(hex, vision) {
  const linear = hex
    .match(/../g)
    .map((pair) => Number.parseInt(pair, 16) / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  const seen = times(vision, linear).map((c) => Math.max(0, Math.min(1, c)));
  const [x, y, z] = times(TO_XYZ, seen).map((c) =>
    c > 0.008856 ? Math.cbrt(c) : 7.787 * c + 16 / 116,
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const sheet = readFileSync(new URL("../src/style/colours.css", import.meta.url), "utf8");
for (const [at, theme] of ["light", "dark"].entries()) {
  test(`the ${theme} kinds can be told apart`, () => {
    const [block] = sheet.split(/--idle(?=:)/)[at + 1].split("}");
    const kinds = [...block.matchAll(/([\w-]*): #(\w{6})/g)];
    assert.equal(kinds.length, 12);
    const close = Object.entries(VISIONS).flatMap(([name, vision]) =>
      kinds.flatMap(([, one, first], index) =>
        kinds.slice(0, index).flatMap(([, other, second]) => {
          const distance = Math.hypot(
            ...lab(first, vision).map((value, axis) => value - lab(second, vision)[axis]),
          );
          return distance < LEAST_DISTANCE
            ? [`${name}: ${one}, ${other || "idle"} at ${distance.toFixed(1)}`]
            : [];
        }),
      ),
    );
    assert.deepEqual(close, []);
  });
}
