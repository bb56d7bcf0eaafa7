// What a person approves must be what they see, so the CLI and the dashboard spell out these invisible characters.

/** Controls, formatting, unassigned and private code points, separators and spaces, and whatever may be drawn as nothing. */
const BY_PROPERTY = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]`;
/** Unicode files these as symbols, letters or marks, but they are blank: Braille's space, and the like. */
const BLANKS = String.raw`[\u2800\ufffc\u{13441}\u{13442}\u{16fe4}\u{1d159}]`;
/** No script needs more than four marks on one letter, and a taller stack is drawn over the lines around it. */
const PILED_MARK = String.raw`(?<=\p{M}{4})\p{M}`;

const HIDDEN = new RegExp(`((?![ \\n])(?:${BY_PROPERTY}|${BLANKS}|${PILED_MARK}))`, 'u');

/** Splits text so that each odd-numbered part is one hidden character. A plain space or line feed is not one. */
export function splitAtHidden(text: string): string[] {
  return text.split(HIDDEN);
}

/** Replaces each hidden character with what `spell` returns. */
export function spellHidden(text: string, spell: (character: string) => string): string {
  return splitAtHidden(text)
    .map((part, at) => (at % 2 === 1 ? spell(part) : part))
    .join('');
}

export function codePointOf(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** For a file's name or one line of a file. A line feed is spelled out too, and a tab is not. */
export function spellOutHidden(line: string): string {
  const spell = (character: string): string => (character === '\t' ? character : codePointOf(character));
  return spellHidden(line, spell).replaceAll('\n', spell);
}

/** Writes each UTF-16 unit as a JSON escape. */
export function jsonEscape(character: string): string {
  return character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
