// What goes over the wire, as far as the inspector reads it. `/openapi.json` describes each field.

/**
 * @template T
 * @typedef {{ items: T[], next: number | null }} Page
 */

/**
 * @typedef {null | boolean | number | string | Terms | { term: string } | Structure} Term
 * @typedef {Term[]} Terms
 * @typedef {{ functor: string, args?: Terms }} Structure
 * @typedef {{ text: string, value: Term }} Fact
 * @typedef {{ name: string, time: number, paused: boolean, durable: boolean, rounds: number, agents: number,
 *   obligations: number, last_event: number, caller: string | null }} System
 * @typedef {{ text: string, holds?: boolean, file?: string, line?: number, action?: object,
 *   since?: { step: number, operation: string }, alternative?: boolean,
 *   because?: Explanation[] }} Explanation
 * @typedef {{ number: number, time: number, kind: string, text: string, agent?: string, board?: string,
 *   board_id?: string, name?: string, state?: string, previous?: string }} Event
 */

/**
 * @typedef {{ roles: string[], goals: string[], questions: string[], operations: string[] }} Grant
 * @typedef {{ role: string, group: string }} Casting
 * @typedef {{ name: string, outside: boolean, mirrored: boolean, roles: Casting[], obligations: number }} Agent
 * @typedef {Agent & { grant: Grant | null, backlog: number, waiting: string[],
 *   missions: { mission: string, scheme: string }[] }} AgentDetail
 * @typedef {{ goal: string, waits: string | null, stack: string[] }} Intention
 * @typedef {{ worker: string, clone: string, acting: string, lag: number | null, monitors: string[] }} Mirror
 * @typedef {{ number: number, time: number, from: string, to: string, performative: string, text: string,
 *   asks: boolean, in_reply_to: number | null }} Message
 */

/**
 * @typedef {{ id: string, name: string, workspace: string, kind: string, type: string }} Artifact
 * @typedef {Artifact & { operations: string[] }} ArtifactDetail
 * @typedef {Artifact & { group_types: string[], scheme_types: string[] }} Organisation
 * @typedef {{ name: string, min: number, max: number | null, count: number, agents: string[] }} Post
 * @typedef {Artifact & { well_formed: boolean, parent: string | null, roles: Post[], schemes: string[],
 *   scheme_count: number }} Group
 * @typedef {{ agent: string, role: string }} Player
 * @typedef {Artifact & { well_formed: boolean, finished: boolean, groups: string[] }} Scheme
 * @typedef {Scheme & { missions: Post[], reports: Given[] }} SchemeDetail
 * @typedef {{ kind: string, name: string, agent: string, text: string }} Given
 * @typedef {{ kind: string, name: string, arguments: { name: string, arity: number }[] }} Report
 * @typedef {{ name: string, description: string, arguments: Record<string, Term>, duty: string | null,
 *   report: Report | null, given: Given[] }} Goal
 * @typedef {Goal & { state: string, missions: string[], committed: string[], done: string[] }} GoalView
 */

/**
 * @typedef {{ number: number, modality: string, agent: string | null, aim: string, norm: string, board: string,
 *   board_id: string, scheme_id: string | null, deadline: number | null, mission: string | null,
 *   goal: Goal | null, question: string }} Obligation
 * @typedef {{ artifact?: string, operation: string, arguments: Terms, if_owed?: number }} Call
 * @typedef {{ state: "done", results: Terms } | { state: "waiting", key: string }} Called
 */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { width: number, height: number }} Rect
 * @typedef {{ kind: string, name: string, title: string, details: string[], rect: Rect }} Box
 * @typedef {{ kind: string, from: number, to: number, points: Point[],
 *   caption: { text: string, at: Point } | null }} Edge
 * @typedef {{ width: number, height: number, nodes: Box[], edges: Edge[] }} Layout
 */

export {};
