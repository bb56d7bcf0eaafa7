import type { FormatCallback, SelectorDefinition } from 'html-to-text';

/** The converter recurses, so deeper nesting would overflow the stack. */
const MAX_DEPTH = 400;
/** Each level of quotes or lists is written before every line in it, so deeper ones would multiply the text. */
const MAX_INDENTS = 6;
const INDENTING: Record<string, string> = {
  blockquote: 'blockquote',
  ul: 'unorderedList',
  ol: 'orderedList',
};

const SELECTORS: SelectorDefinition[] = [
  { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
  ...['img', 'svg', 'title', 'template'].map((selector) => ({ selector, format: 'skip' })),
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ...Object.keys(INDENTING).map((selector) => ({ selector, format: 'indenting' })),
  // Most tables in mail are layout, so a row is a line and nothing is padded into columns.
  ...['tr', 'dt', 'dd'].map((selector) => ({
    selector,
    format: 'block',
    options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
  })),
  ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' ' } })),
];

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
    formatters: { indenting },
    limits: { maxDepth: MAX_DEPTH },
  });
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
