// What the page and the Go side say to each other. The Go twins are in wire.go, grammar.go and snapshot.go.

/**
 * A literal travels as JSON text, so that no number is rounded on the way.
 * @typedef {object} Value
 * @property {string} [key]
 * @property {string} [text] a literal from a format without types
 * @property {string} [json]
 * @property {string} [original] the Go value that the JSON stands for
 */

/**
 * @typedef {object} Node
 * @property {number} uid the page's own name for the node, which no edit changes
 * @property {string} kind
 * @property {string} [name]
 * @property {number} [calls] the uid of a subtree node's tree
 * @property {string} [id]
 * @property {string} [note]
 * @property {{name: string, value: Value}[]} ports
 * @property {Node[]} children
 */

/** @typedef {{name: string, type?: string, initial?: Value, keep?: boolean}} Variable */

/**
 * @typedef {object} Tree
 * @property {number} uid
 * @property {string} name
 * @property {string} [note]
 * @property {string} [elsewhere] the other file that holds the tree, which is then read-only
 * @property {Variable[]} variables
 * @property {Node | null} root
 */

/**
 * @typedef {object} Document
 * @property {string} name
 * @property {string} version
 * @property {string} [file]
 * @property {boolean} writable whether saving writes the file
 * @property {boolean} running whether saving reloads the game's agents
 * @property {boolean} [ahead] whether the file differs from what the game runs
 * @property {Tree[]} trees the first calls the others
 */

/** @typedef {{uid: number, tree: string, message: string, warning?: boolean}} Problem */

/**
 * @typedef {object} Type
 * @property {string} name
 * @property {'bool' | 'number' | 'string' | 'duration' | 'struct' | 'json'} form
 * @property {{name: string, type: Type}[]} [fields]
 */

/**
 * @typedef {object} Port
 * @property {string} name
 * @property {Type} type
 * @property {string} [description]
 * @property {boolean} [output]
 * @property {boolean} [required]
 * @property {boolean} [fixed]
 * @property {string[]} [choices]
 * @property {string} [default]
 */

/**
 * A kind of node, or a registered leaf if it has a name.
 * @typedef {object} Entry
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [description]
 * @property {number} [calls] as in a Node
 * @property {number} maxChildren
 * @property {boolean} [named]
 * @property {boolean} [registered]
 * @property {Port[]} ports
 * @property {string[]} [outcomes]
 */

/**
 * @typedef {object} Setup
 * @property {boolean} live whether there is a game
 * @property {string[]} documents
 * @property {Entry[]} kinds
 * @property {Entry[]} leaves
 * @property {{name: string, type: Type}[]} keys
 * @property {Type[]} types
 */

/** @typedef {{node: string, inside: number, succeeded: number, failed: number, interrupted: number, mean: number}} Count */
/** @typedef {{name: string, value: string}} Field */
/** @typedef {{tree: string, node: string, agent: number}} Breakpoint agent 0 is any agent */

/**
 * @typedef {object} Agent
 * @property {number} id
 * @property {string} tree
 * @property {string} status
 * @property {{path: string[], task: Field[]}[]} branches
 * @property {Field[]} variables
 */

/**
 * @typedef {object} Step
 * @property {number} serial
 * @property {number} frame
 * @property {number} time in seconds
 * @property {string} tree
 * @property {string} node
 * @property {'entered' | 'ended' | 'interrupted'} event
 * @property {string} [outcome]
 * @property {string} [reason]
 * @property {string} [cause]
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
 * @property {number} [agent]
 */

/** @typedef {{w: number, h: number, shapes: Shape[], cut?: boolean}} Arena */

/**
 * @typedef {object} Snapshot
 * @property {string} game changes when the game is started again
 * @property {number} frame
 * @property {number} time in seconds
 * @property {boolean} paused
 * @property {number} revision changes when a tree is compiled or reloaded
 * @property {Count[]} counts
 * @property {number[]} agentsAt
 * @property {Agent} [agent]
 * @property {Step[]} steps
 * @property {Breakpoint & {serial: number}} [hit]
 * @property {Arena} [arena]
 */

export {};
