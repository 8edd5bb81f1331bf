// Artifacts and boards, with their properties and operations.

import { get, path } from "../core/api.js";
import { latestCalls, operationButtons, ownFirst } from "../inbox/operations.js";
import { browse } from "../ui/browse.js";
import { factCard } from "../ui/facts.js";
import { card, faint, heading, tag } from "../ui/parts.js";
import { OPERATOR } from "./setup.js";

/** @import { Artifact, ArtifactDetail, System } from "../core/wire.js" */

/** @param {System} system */
export const artifacts = (system) =>
  browse({
    path: "artifacts",
    noun: "artifacts",
    order: ownFirst,
    none: "There is no artifact.",
    note: (/** @type {Artifact} */ { kind, workspace }) => `${kind} in ${workspace}`,
    detail: (name) => detail(name, system.caller ?? OPERATOR),
  });

/**
 * @param {string} name
 * @param {string} caller
 */
async function detail(name, caller) {
  /** @type {ArtifactDetail} */
  const artifact = await get(path`artifacts/${name}`);
  return [
    heading(artifact.name, [
      tag(artifact.type || artifact.kind),
      faint(`${artifact.id} in the workspace ${artifact.workspace}`),
    ]),
    await factCard("Properties", path`artifacts/${name}/properties`, false),
    card("Operations", faint(`called as ${caller}`), operationButtons(caller, artifact), latestCalls(caller)),
  ];
}
