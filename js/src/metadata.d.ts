/** The shape of metadata.json, which recipes/graphs/metadata.py writes. */

export type Words = Record<string, string>;

export interface Sign {
  output: string;
  values: string[];
  /** For each kind of camera. */
  calibration: { conformal_threshold: number; rated: string[] }[];
  scales: string[][];
  ordinary: string[];
  requires: Record<string, string[]>;
  undermined_by: string[];
  groups: Record<string, string[]>;
  shipped_values: string[];
  name: Words;
  labels: Record<string, Words>;
}

export interface Metadata {
  format: string;
  version: number;
  versions: Record<string, string>;
  frame_size: number;
  pictures: Record<string, number>;
  thresholds: {
    least_probability: number;
    least_person: number;
    faintest_tongue: number;
    sure: number;
    closer_look_below: number;
    worth_a_closer_look: number;
    closer_window: number;
    rival_window: number;
  };
  problems: { code: string; name: Words; prompt: Words; advice: Words }[];
  findings: Record<string, Sign>;
}
