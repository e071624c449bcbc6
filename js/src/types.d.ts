export type Language = "en" | "zh" | "zh-CN" | "zh-TW" | "zh-HK";

/** x and y in the photo. Whole numbers are pixel centres. */
export type Point = [number, number];

/** Upright sRGB, row by row, as RGBA or RGB. An `ImageData` is one. */
export interface Picture {
  data: Uint8ClampedArray | Uint8Array;
  width: number;
  height: number;
}

export interface Problem {
  code: string;
  name: string;
  /** A few words, for live video. */
  prompt: string;
  advice: string;
}

export interface Finding {
  value: string;
  /** The values that cannot be ruled out, best first. */
  candidates: string[];
  probabilities: Record<string, number> | null;
  /** Whether people's grades stand behind the value, or only agreement with a model's. */
  evidence: "rated" | "agreement";
  /** The finding's name and its value's, in the language that was asked for. */
  name: string;
  label: string;
}

export interface Reading {
  /** Whether the photo is usable. */
  ok: boolean;
  /** In the order in which to put them right. */
  problems: Problem[];
  /** Null if there is no tongue. */
  outline: Point[] | null;
  /** A finding that a problem undermines is absent. */
  findings: Record<string, Finding>;
}

export interface Reader {
  /** The version of tonguescope and of each model file, as in Python's results. */
  readonly versions: Record<string, string>;
  /** Read one photo. Leave its pixels unchanged until the promise settles. */
  read(photo: Picture, language?: Language): Promise<Reading>;
  /** Free the networks' memory. */
  close(): Promise<void>;
}

/** The URL of the folder that `python -m recipes.graphs` wrote, or a function that gives a file of it by name. */
export type Models = string | URL | ((file: string) => Promise<Uint8Array>);

/** Load the two networks. */
export function openReader(models: Models): Promise<Reader>;
