// A new photo is a draft until the user sees whose it is and keeps it.
import { go, link } from "./navigation.js";
import { api, refresh } from "./server.js";

// Shows a new photo. The capture screen's route says what it is meant for: a `patient`, a `draft` that it joins at
// once, or a kept `visit` that it joins only at the user's word. Gives the draft that now holds it.
export async function showDraft(id, photo, { patient, draft, visit }, replace) {
  if (draft) await api("POST", `/visits/${draft}/photos`, { json: { draft: id } });
  go(link(`/visit/${draft ?? id}`, { patient, visit, photo }), replace);
  refresh();
  return draft ?? id;
}
