// What the kernel sends. Lengths in a picture are units, 1,152 to the inch, from its bottom left.

/**
 * @typedef {object} PathOperation
 * @property {string} codes one of M, L, Q, C and Z for each point
 * @property {number[]} path the move from each point to the next: x, y, x, y, ...
 * @property {number[]} [at] moves likewise, to the places at which the path stands as a marker
 * @property {number[]} [percents] the size of each marker
 * @property {boolean} [closed] whether each piece of the path ends where it began
 * @property {boolean} [crisp] whether its lines belong on whole pixels
 * @property {string} [fill] as #rrggbbaa
 * @property {string} [stroke]
 * @property {number} [width]
 * @property {number[]} [dashes]
 * @property {"butt" | "round" | "projecting"} [cap]
 * @property {CanvasLineJoin} [join]
 * @property {number[]} [clip] left, bottom, width and height
 *
 * @typedef {object} TextOperation
 * @property {string} text
 * @property {number} x of the left end of the baseline
 * @property {number} y
 * @property {number} angle in degrees
 * @property {number} size
 * @property {boolean} bold
 * @property {boolean} italic
 * @property {string} fill
 * @property {number} length in the kernel's font
 * @property {number} align the share of any spare length that goes on the left
 * @property {number[]} [clip]
 *
 * @typedef {object} ImageOperation
 * @property {string} image RGBA bytes in base64, bottom row first
 * @property {number} columns
 * @property {number} rows
 * @property {[number, number, number, number, number, number]} edges across, up, and the corner
 * @property {number[]} [clip]
 *
 * @typedef {PathOperation | TextOperation | ImageOperation} Operation
 * @typedef {[label: string, left: number, top: number, along: string, minor: boolean]} Handle
 *
 * @typedef {object} Run
 * @property {number} index
 * @property {number} count
 * @property {number} rate
 * @property {string} position
 * @property {boolean} [frozen] in a prerendered explorer that has only this frame of the run
 *
 * @typedef {object} Frame a picture and all that belongs to the same parameters
 * @property {[number, number]} inches
 * @property {boolean} narrow
 * @property {{legend: number, titles: string[]} | null} stack if it is narrow: the height of its
 *   legend in inches, and the titles of the panels, which share the rest equally
 * @property {string[]} layers their ids, from the back
 * @property {Operation[][]} operations of each layer. The page looks these up.
 * @property {Handle[]} handles
 * @property {[string, string][]} numbers
 * @property {string} sentence
 * @property {Record<string, any>} values of the controls
 * @property {string[]} disabled controls by name, buttons by label, and handles as `handle LABEL`
 * @property {string} call
 * @property {Run} [run] in an animation
 *
 * @typedef {object} Control
 * @property {string} name
 * @property {string} label
 * @property {"slider" | "choice" | "checklist" | "checkbox" | "text"} kind
 * @property {string[]} [options]
 * @property {string} [placeholder]
 * @property {any[]} [stops] in a prerendered explorer, the only values that it can take now
 *
 * @typedef {object} Track
 * @property {number} low
 * @property {number} high
 * @property {number} step
 * @property {boolean} log
 *
 * @typedef {object} Setting
 * @property {string} name
 * @property {number} version
 * @property {Control[]} controls a slider is a Track too
 * @property {string[]} buttons
 * @property {string[]} presets
 * @property {string | null} preset
 * @property {Record<string, string>} [kept] the parameters, as the notebook's record keeps them
 * @property {boolean} slow whether a frame is made only when a slider is let go
 */

export {};
