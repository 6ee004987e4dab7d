// What the page and the Go side say to each other. The Go twins are in wire.go, value.go, constants.go and grammar.go.

/**
 * Trees, variables and nodes each have a uid, which is the page's own and which no edit changes.
 * Whatever names one of them has that uid as its target; see model/references.js.
 * @typedef {{uid: number, name?: string}} Thing
 */

/**
 * A key, an expression or a literal. A literal is JSON text, so that no number is rounded on the way.
 * @typedef {object} Value
 * @property {string} [key]
 * @property {string} [json]
 * @property {string} [tag] such as "$int"; with "$expr" or "$live", the JSON is the text of an expression
 * @property {{id: string, json: string, lossy?: boolean}} [go] the game's own value that the JSON stands for
 * @property {number} [target] the state of an edge
 * @property {(string | Mention)[]} [parts] the text of a key or an expression, split at the names in it
 * @property {boolean} [guessed] whether the page chose it, and so may take it back
 */

/** @typedef {{name: string, target?: number}} Mention its target is a variable or a constant, or 0 if it names neither */
/** @typedef {{name: string, value: Value, target?: number}} Argument at a call, its target is a variable of the callee */
/** @typedef {{name: string, file?: string, target?: number}} Call its file is relative to the caller's */

/**
 * @typedef {object} Node
 * @property {number} uid
 * @property {string} kind
 * @property {string} [name]
 * @property {Call} [calls]
 * @property {number} [target] the node that a reset is for
 * @property {string} [id]
 * @property {string} [note]
 * @property {Argument[]} ports
 * @property {Argument[]} [aside] ports that the node had before it became something else; they are not saved
 * @property {Node[]} children
 */

/** @typedef {{uid: number, name: string, value?: Value}} Constant */
/** @typedef {{file?: string, values: Constant[]}} Constants an entry of a tree's list; that of a file has no values */
/** @typedef {{uid: number, note?: string, values: Constant[]}} Table what a file of constants holds */
/** @typedef {{uid: number, name: string, type?: string, initial?: Value, keep?: boolean, required?: boolean}} Variable */

/**
 * @typedef {object} Tree
 * @property {number} uid
 * @property {string} name
 * @property {string} [note]
 * @property {Constants[]} [constants] the other trees of a file have those of its first too
 * @property {Variable[]} variables
 * @property {Node | null} root
 */

/**
 * @typedef {object} File
 * @property {string} path within the root folder; empty for a tree that only the game has
 * @property {string} version "absent" if there is no such file
 * @property {string} [fault] why it has no trees
 * @property {string} [schema]
 * @property {Tree[]} trees the main one first
 * @property {Table} [table]
 * @property {boolean} [writable] whether it is one of the document's folder
 * @property {string} [seen] the version that the page last heard of, whether or not it took it
 * @property {string} [replaces] another's version that the user has chosen to overwrite
 */

/**
 * @typedef {object} Document
 * @property {string} name what the server knows it by: in a game, the name of its tree
 * @property {string} [origin] its file's path on disk
 * @property {boolean} writable whether saving writes the file
 * @property {boolean} running whether saving reloads the game's agents
 * @property {string} [shown] the name of the tree to show first
 * @property {{path: string, origin: string}} [folder] within the root, with its last slash, and on disk
 * @property {File} file its version is the one that saving replaces; that of a whole folder is empty
 * @property {File} [standIn] the game's tree, if the file cannot be read
 */

/**
 * @typedef {object} Problem
 * @property {number} uid of a thing, or 0
 * @property {string} message
 * @property {boolean} [warning]
 * @property {string} [port]
 * @property {number} [column] in that port's expression, from 1
 * @property {boolean} [inherited] whether it only marks a call of a tree with problems
 */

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
 * @property {number} [target] as in an Argument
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
 * @property {Call} [calls]
 * @property {number} maxChildren
 * @property {boolean} [named]
 * @property {boolean} [registered]
 * @property {boolean} [open] whether it may have ports besides these
 * @property {Port[]} ports
 * @property {string[]} [outcomes]
 * @property {string[]} [failures]
 */

/** @typedef {{name: string, type?: string, hint?: string}} Word what a key or an expression may name */

/**
 * @typedef {object} Setup
 * @property {boolean} live whether there is a game
 * @property {string[]} documents
 * @property {string[]} [recorded] the documents that only a recording has
 * @property {Entry[]} kinds
 * @property {Entry[]} leaves
 * @property {Entry[]} events
 * @property {Entry[]} trees those that the game has compiled
 * @property {Word[]} keys
 * @property {Word[]} functions
 * @property {Record<string, Word[] | null>} members by the name of a type; that of a list is "[]"
 * @property {Type[]} types
 * @property {{name: string, type: Type}[]} tags
 */

export {};
