// Reading a tongue on the device: a resize, locate.onnx, a warp and read.onnx.

import { InferenceSession, Tensor } from "onnxruntime-web";
import { agreeing, grade } from "./findings.js";
import { locate, numbers, points, scalar } from "./locate.js";
import { warp } from "./warp.js";

/** @import { Box, Outputs } from "./locate.js" */
/** @import { Metadata } from "./metadata.js" */
/** @import { Models, Picture, Reading } from "./types.js" */

const FORMAT = "tonguescope device";
const VERSION = 1;

/** @type {(models: Models, file: string) => Promise<Uint8Array>} */
async function load(models, file) {
  if (typeof models === "function") return models(file);
  const response = await fetch(`${String(models).replace(/\/$/, "")}/${file}`);
  if (!response.ok) throw new Error(`Cannot load ${response.url}: status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {Picture} photo */
function checkPicture(photo) {
  const { data, width, height } = photo ?? {};
  const sized = [width, height].every((side) => Number.isInteger(side) && side > 0);
  const bytes = data instanceof Uint8ClampedArray || data instanceof Uint8Array;
  if (!sized || !bytes || ![3, 4].includes(data.length / (width * height))) {
    throw new TypeError("A photo is an ImageData, or { data, width, height } with a byte for each of RGB or RGBA.");
  }
}

/** @type {typeof import("./types.js").openReader} */
export async function openReader(models) {
  const files = await Promise.all(["metadata.json", "locate.onnx", "read.onnx"].map((file) => load(models, file)));
  /** @type {Metadata} */
  const metadata = JSON.parse(new TextDecoder().decode(files[0]));
  if (metadata.format !== FORMAT || metadata.version !== VERSION) {
    throw new Error(`This module reads version ${VERSION} of the files for a device. Write them again.`);
  }
  const locating = await InferenceSession.create(files[1]);
  const reading = await InferenceSession.create(files[2]);

  /** @type {(outputs: Outputs) => string[]} */
  const codesOf = (outputs) => metadata.problems.filter((_, at) => outputs.problems.data[at]).map(({ code }) => code);

  /** @type {(photo: Picture, bounds: Box, sighting: Outputs) => Promise<Outputs>} */
  function readTongue(photo, bounds, sighting) {
    /** @type {Record<string, Tensor>} */
    const inputs = { ...sighting, bounds: new Tensor("float32", bounds, [2, 2]) };
    for (const [name, side] of Object.entries(metadata.pictures)) {
      inputs[name] = new Tensor("uint8", warp(photo, numbers(sighting[`${name}_matrix`]), side, side), [side, side, 3]);
    }
    return reading.run(Object.fromEntries(reading.inputNames.map((name) => [name, inputs[name]])));
  }

  /** @type {(outputs: Outputs, codes: string[], tag: string) => Reading["findings"]} */
  function findingsOf(outputs, codes, tag) {
    const signs = Object.entries(metadata.findings);
    const grades = signs.map(([key, sign]) => {
      const shipped = sign.shipped_values.length ? numbers(outputs[`shipped.${key}`]) : [];
      return [key, grade(sign, scalar(outputs.camera), numbers(outputs[sign.output]), shipped)];
    });
    const settled = agreeing(metadata.findings, Object.fromEntries(grades));
    return Object.fromEntries(
      signs
        .filter(([, sign]) => !sign.undermined_by.some((code) => codes.includes(code)))
        .map(([key, { name, labels }]) => [
          key,
          { ...settled[key], name: name[tag], label: labels[settled[key].value][tag] },
        ]),
    );
  }

  /** @type {(codes: string[], tag: string) => Pick<Reading, "ok" | "problems">} */
  const verdict = (codes, tag) => ({
    ok: !codes.length,
    problems: metadata.problems
      .filter(({ code }) => codes.includes(code))
      .map(({ code, name, prompt, advice }) => ({ code, name: name[tag], prompt: prompt[tag], advice: advice[tag] })),
  });

  return {
    versions: metadata.versions,

    async read(photo, language = "en") {
      checkPicture(photo);
      const tag = language === "zh-CN" ? "zh" : language;
      if (!Object.hasOwn(metadata.problems[0].name, tag)) {
        throw new RangeError(`There is no language "${language}". Choose en, zh, zh-CN, zh-TW or zh-HK.`);
      }
      /** @type {Box} */
      const bounds = [0, 0, photo.width, photo.height];
      const { whole, tongue, several } = await locate(locating, metadata, photo, bounds);
      if (!tongue) return { ...verdict(codesOf(whole), tag), outline: null, findings: {} };

      let outputs = await readTongue(photo, bounds, tongue);
      if (scalar(outputs.misfit)) {
        outputs = await readTongue(photo, bounds, { ...tongue, crop_matrix: outputs.better_matrix });
      }
      const codes = [...codesOf(outputs), ...(several ? ["several_tongues"] : [])];
      return { ...verdict(codes, tag), outline: points(outputs.outline), findings: findingsOf(outputs, codes, tag) };
    },

    async close() {
      await locating.release();
      await reading.release();
    },
  };
}
