import type { FormatCallback, SelectorDefinition } from 'html-to-text';

/** The converter recurses, so deeper nesting would overflow the stack. */
const MAX_DEPTH = 400;
/** Each level of quotes or lists is written before every line in it, so deeper ones would multiply the text. */
const MAX_INDENTS = 6;
/** A longer cell is a column of the page. */
const LONGEST_DATA_CELL = 500;
const MAX_SPAN = 20;
const INDENTING: Record<string, string> = {
  blockquote: 'blockquote',
  ul: 'unorderedList',
  ol: 'orderedList',
};

const SELECTORS: SelectorDefinition[] = [
  { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
  ...['svg', 'title', 'template'].map((selector) => ({ selector, format: 'skip' })),
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ...Object.keys(INDENTING).map((selector) => ({ selector, format: 'indenting' })),
  { selector: 'img', format: 'picture' },
  { selector: 'tr', format: 'row' },
  ...['del', 's', 'strike'].map((selector) => ({
    selector,
    format: 'inlineSurround',
    options: { prefix: '~~', suffix: '~~' },
  })),
  ...['dt', 'dd', 'caption', 'figcaption', 'summary'].map((selector) => ({
    selector,
    format: 'block',
    options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
  })),
  ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' ' } })),
];

/** A picture without a description is most often a spacer or a tracker. */
const picture: FormatCallback = ({ attribs }, _walk, builder) => {
  const description = attribs?.alt?.trim();
  if (description) builder.addInline(`[${description}]`);
};

/** A row is a line, and nothing is padded into columns, since most tables in mail are layout. */
const row: FormatCallback = ({ children }, walk, builder) => {
  const cells: string[] = [];
  builder.openBlock({ leadingLineBreaks: 1 });
  for (const child of children) {
    const isCell = child.name === 'td' || child.name === 'th';
    builder.openBlock({ leadingLineBreaks: 0 });
    walk([child], builder);
    builder.closeBlock({
      trailingLineBreaks: 0,
      blockTransform(text) {
        const span = Math.min(Number(child.attribs?.colspan) || 1, MAX_SPAN);
        if (isCell || text.trim()) cells.push(text.trim(), ...Array.from({ length: span - 1 }, () => ''));
        return '';
      },
    });
  }
  builder.closeBlock({ trailingLineBreaks: 1, blockTransform: () => lineOf(cells) });
};

/** Cells are set apart, and empty ones kept, wherever a value could otherwise be read in the wrong column. */
function lineOf(cells: string[]): string {
  const filled = cells.filter(Boolean);
  if (filled.length < 2 || filled.some(({ length }) => length > LONGEST_DATA_CELL)) return filled.join('\n');
  const lines = cells.map((cell) => cell.replace(/\s+/g, ' '));
  return lines.length === 2 ? lines.join(' ') : lines.join(' | ').trim();
}

/** What a reader would see, with each link's address after it. */
export async function htmlAsText(html: string): Promise<string> {
  const { convert } = await import('html-to-text');
  let indents = 0;
  const indenting: FormatCallback = (element, walk, builder, options) => {
    const format = indents++ < MAX_INDENTS ? INDENTING[element.name ?? ''] : undefined;
    builder.options.formatters?.[format ?? 'block']?.(element, walk, builder, options);
    indents--;
  };
  const text = convert(html, {
    wordwrap: false,
    selectors: SELECTORS,
    formatters: { indenting, picture, row },
    limits: { maxDepth: MAX_DEPTH },
  });
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
