// What passes between a worksheet (the card of a derivation or a drill), Python and the record.

/** @typedef {{html: string, markdown: string}} Rich an author's text, made safe by Python */

/**
 * A formula has `left`, a choice has `options`, and a number has `format`.
 * @typedef {object} Step
 * @property {Rich} prompt
 * @property {string} [left] in TeX
 * @property {Rich} [label] the left-hand side, with its sign
 * @property {string[]} [scalars]
 * @property {string[]} [arrays]
 * @property {{insert: string, label: Rich}[]} [buttons]
 * @property {Rich[]} [options]
 * @property {string} [format]
 * @property {Rich[]} [hints]
 */
/**
 * The reply to {type: "pose", kind, name, seed}. It holds no answer.
 * @typedef {object} Sheet
 * @property {"derivations" | "drills"} kind
 * @property {string} name
 * @property {string} edition changes with what is asked
 * @property {number} [seed]
 * @property {boolean} [homework]
 * @property {Rich} title
 * @property {Rich} prompt
 * @property {Rich[][]} table
 * @property {Step[]} steps
 */
/**
 * @typedef {object} Curves
 * @property {number[]} x
 * @property {number[]} hers
 * @property {number[]} true
 * @property {boolean} scaled whether a factor, and not a term, is ignored
 * @property {Rich} symbol
 * @property {Rich} case
 */
/**
 * The reply to {type: "mark" or "show", kind, name, seed, position, typed}. The reply to
 * {type: "read", step, typed} has only `formula` or `unread`, and that to
 * {type: "solution", kind, name, seed} is {lines: Rich[]}.
 * @typedef {object} Result
 * @property {string} [typed]
 * @property {"right" | "wrong" | "unread"} [status]
 * @property {Rich} [message]
 * @property {Rich} [formula]
 * @property {Rich} [unread]
 * @property {Curves | null} [curves]
 */
/** @typedef {(request: Record<string, unknown>) => Promise<any>} Ask */

/**
 * docs/writing-derivations.md describes these two.
 * @typedef {object} Line
 * @property {string} typed
 * @property {"open" | "wrong" | "right" | "shown"} status
 * @property {number} wrong
 * @property {number} hints
 * @property {string} markdown
 */
/**
 * @typedef {object} Entry
 * @property {string} edition
 * @property {number} [seed]
 * @property {Line[]} steps
 * @property {{clean: boolean, shown: number, at: number}[]} history
 * @property {{edition: string, typed: string[]}[]} [earlier]
 * @property {boolean} done
 * @property {string} summary
 * @property {string} markdown
 */

export {};
