// Tells, with no kernel, whether the definitions that a check ran are still those in the cells.

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TOKEN = new RegExp(String.raw`${STRING}|#.*|\\\n|\n[ \t]*|[\p{L}\w.]+|\S`, "gu");

/** @typedef {{depth: number, tokens: string[]}} Line */

/**
 * Python's logical lines, without comments or layout.
 * @param {string} source
 * @returns {Line[]}
 */
export function logicalLines(source) {
  /** @type {{indent: number, tokens: string[]}[]} */
  const lines = [];
  let brackets = 0;
  for (const token of `\n${source}`.match(TOKEN) ?? []) {
    if (token[0] === "\n" && brackets <= 0) lines.push({ indent: token.length, tokens: [] });
    if (/^[\n#\\]/.test(token)) continue;
    if ("([{".includes(token)) brackets++;
    if (")]}".includes(token)) brackets--;
    lines.at(-1)?.tokens.push(token);
  }
  /** @type {number[]} */
  let enclosing = [];
  return lines
    .filter(({ tokens }) => tokens.length)
    .map(({ indent, tokens }) => {
      enclosing = [...enclosing.filter((outer) => outer < indent), indent];
      return { depth: enclosing.length - 1, tokens };
    });
}

/**
 * A number that changes with any statement that defines one of `names`.
 * @param {Line[]} lines of all the cells
 * @param {string[]} names
 */
export function fingerprint(lines, names) {
  /** @type {{names: string[], text: string}[]} */
  const statements = [];
  let body = Infinity; // the depth of the `def` or `class` that is being read
  let decorators = "";
  for (const { depth, tokens } of lines) {
    const text = tokens.join(" ");
    if (depth > body) {
      statements[statements.length - 1].text += `\n${depth - body} ${text}`;
    } else if (tokens[0] === "@") {
      decorators += text;
    } else {
      const opens = tokens[0] === "def" || tokens[0] === "class";
      statements.push({ names: opens ? [tokens[1]] : assigned(tokens), text: decorators + text });
      [body, decorators] = [opens ? depth : Infinity, ""];
    }
  }
  const texts = statements
    .filter((statement) => statement.names.some((name) => names.includes(name)))
    .map(({ text }) => text);
  let hash = 0x811c9dc5; // FNV-1a. The browser's own digests need HTTPS, which a hub may lack.
  for (const character of texts.sort().join("\n\n")) {
    hash = Math.imul(hash ^ Number(character.codePointAt(0)), 0x01000193);
  }
  return hash >>> 0;
}

/**
 * The names to the left of an assignment's sign.
 * @param {string[]} tokens
 */
function assigned(tokens) {
  const target = /^(?:\( )?((?:[\p{L}\w]+ (?:, )?)+)(?:\) )?(?::[^=]*|(?:[-+*/@] )*)=(?! =)/u;
  return target.exec(tokens.join(" "))?.[1].split(/[ ,]+/) ?? [];
}
