// What the debugger and the Go side say to each other. The Go twins are in source.go, census.go, agent.go and arena.go.

/** @import { Node } from '../types.js' */

/**
 * @typedef {object} Count
 * @property {string} node
 * @property {number} inside
 * @property {number} succeeded
 * @property {number} failed
 * @property {number} interrupted
 * @property {number} [mean]
 * @property {boolean} [isCondition]
 * @property {number} [rereads] those of a condition's answers that changed nothing
 */

/** @typedef {{name: string, value: string}} Field */
/** @typedef {string} AgentID "run:ID:generation", which never comes to mean another entity */

/**
 * A node of one version of a tree.
 * @typedef {object} Spot
 * @property {string} tree
 * @property {string} version
 * @property {string} id
 * @property {Node} node enough of it for its title
 * @property {boolean} [inMachine]
 */

/** @typedef {{id: number, at: Spot, agent: AgentID}} Breakpoint agent "" is any agent */

/**
 * @typedef {object} Agent
 * @property {AgentID} id
 * @property {string} tree
 * @property {string} status
 * @property {boolean} isGone
 * @property {{path: Spot[], task: Field[]}[]} branches
 * @property {Field[]} variables
 * @property {string[]} [events] those that wait in its queue
 */

/** @typedef {'unwatched' | 'unrecorded' | 'reloaded'} Gap where an agent may have moved without a step */

/**
 * A gap, something that happened at a node, or what became of the event with a name.
 * @typedef {object} Step
 * @property {number} serial
 * @property {Gap} [gap]
 * @property {number} frame
 * @property {number} time in seconds
 * @property {Spot} [at]
 * @property {'entered' | 'ended' | 'interrupted' | 'scored' | 'read' | 'queued' | 'dropped'} [event]
 * @property {string} [name]
 * @property {boolean} [isCondition]
 * @property {string} [outcome]
 * @property {string} [reason]
 * @property {Spot} [cause]
 * @property {string} [details]
 */

/**
 * @typedef {object} Shape
 * @property {'circle' | 'ring' | 'box' | 'line' | 'cone'} form
 * @property {number} x
 * @property {number} y
 * @property {number} w
 * @property {number} h
 * @property {number} [spread]
 * @property {string} [colour]
 * @property {string} [label]
 * @property {AgentID} [agent]
 */

/** @typedef {{w: number, h: number, shapes: Shape[], cut?: boolean}} Arena */

/** @typedef {{here: number, elsewhere: number, outside: number, treeless: number, calls?: number}} Totals */

/**
 * @typedef {object} Census
 * @property {string} tree
 * @property {string} version
 * @property {Count[]} counts
 * @property {string} node
 * @property {AgentID[]} agentsAt some of those in that node
 * @property {Totals} totals
 */

/**
 * @typedef {object} Pause
 * @property {'page' | 'step' | 'game' | 'breakpoint'} by
 * @property {{page: string, agent: AgentID, frame: number, at: Spot}} [hit]
 */

/**
 * @typedef {object} Snapshot
 * @property {number} run changes when the game is started again, or its world is reset
 * @property {number} frame the last that has run
 * @property {number} time in seconds
 * @property {Pause} [pause]
 * @property {number} revision changes when a tree is compiled or reloaded
 * @property {Span} [recorded] if there is a recorder
 * @property {{file: string, panic?: string, lost?: number}} [replay] if there is no game
 * @property {{event: string, count: number}[]} [dropped]
 * @property {Census} [census]
 * @property {Agent} [agent]
 * @property {Arena} [arena]
 * @property {Record<AgentID, Step[]>} [timelines] the steps that the page lacks
 * @property {{id: number, at?: Spot, dropped?: string}[]} [breakpoints]
 * @property {Record<string, unknown>} [outlines]
 */

/** @typedef {{first: number, last: number}} Span of frames */
/** @typedef {{agent: AgentID, frame: number}} Ending */

/**
 * What the recorder has of the moment after a frame.
 * @typedef {object} Recalled
 * @property {Span} span
 * @property {number} frame
 * @property {number} time
 * @property {string} [tree] the one that the page shows a version of
 * @property {string} [document] the version of that which agents ran
 * @property {Census} [census]
 * @property {Agent} [agent]
 * @property {Step[]} [steps] the agent's, up to this frame
 */

export {};
