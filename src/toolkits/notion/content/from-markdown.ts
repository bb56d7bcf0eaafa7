import type { MarkedToken, Token, Tokens } from 'marked';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { invalidArguments } from '../../builder/fields.ts';
import { externalFile } from '../fields.ts';
import { languageOf } from './languages.ts';
import type { Style } from './rich-text.ts';
import { type Block, inOneRun, isLinkable, type RichText, richText, textBlocks } from './rich-text.ts';

const DEEPEST_HEADING = 3;
const ANNOTATIONS = { strong: 'bold', em: 'italic', del: 'strikethrough' };

export interface Markdown {
  blocks(source: string): Block[];
  /** Only emphasis, code and links are read. */
  inline(source: string, style?: Style): RichText[];
}

/** Reads GitHub's Markdown. What Notion has no place for, such as HTML, is kept as text. */
export async function loadMarkdown(): Promise<Markdown> {
  const [{ Lexer }, { decodeHTMLStrict: decode }] = await Promise.all([
    import('marked'),
    import('entities/decode'),
  ]);

  function spans(tokens: Token[], style: Style = {}): RichText[] {
    const marked = (name: string): Style => ({
      ...style,
      annotations: { ...style.annotations, [name]: true },
    });
    return (tokens as MarkedToken[]).flatMap((token) => {
      switch (token.type) {
        case 'strong':
        case 'em':
          return spans(token.tokens, marked(ANNOTATIONS[token.type]));
        case 'del':
          // A single tilde usually means "about", as in ~5 to ~10, so it is kept as text.
          if (token.raw.startsWith('~~')) return spans(token.tokens, marked(ANNOTATIONS.del));
          return [span('~', style), ...spans(token.tokens, style), span('~', style)];
        case 'codespan':
          return span(token.text, marked('code'));
        case 'link':
        case 'image': {
          const url = decode(token.href);
          if (!isLinkable(url)) return span(token.raw, style);
          return token.text ? spans(token.tokens, { ...style, url }) : span(url, { ...style, url });
        }
        case 'text':
          return token.tokens ? spans(token.tokens, style) : span(decode(token.raw), style);
        case 'escape':
          return span(token.text, style);
        case 'checkbox':
          return [];
        default:
          return span(token.type === 'br' || /^<br ?\/?>$/.test(token.raw) ? '\n' : token.raw, style);
      }
    });
  }

  const textOf = (tokens: Token[], style?: Style): RichText[] => joined(spans(tokens, style));

  /** A quote or a list item: its first paragraph is its own text, and the rest are its children. */
  function container(type: string, tokens: Token[], fields?: ToolData): Block[] {
    const content = tokens.filter((token) => !['space', 'checkbox'].includes(token.type));
    const [first, ...rest] = content as MarkedToken[];
    const hasText = first?.type === 'paragraph' || first?.type === 'text';
    return textBlocks(
      type,
      hasText ? textOf(first.tokens ?? [first]) : [],
      fields,
      blocksOf(hasText ? rest : content),
    );
  }

  function paragraph(tokens: Token[]): Block[] {
    const shown = (tokens as MarkedToken[]).filter(({ raw }) => raw.trim());
    const images = shown.filter(
      (token): token is Tokens.Image => token.type === 'image' && isLinkable(token.href),
    );
    if (images.length < shown.length) return textBlocks('paragraph', textOf(tokens));
    return images.map(({ href, text }) => ({
      type: 'image',
      image: { ...externalFile(decode(href)), caption: richText(text) },
    }));
  }

  function table({ header, rows }: Tokens.Table): Block {
    const children = [header, ...rows].map((row) => ({
      type: 'table_row',
      table_row: { cells: row.map(({ tokens }) => inOneRun(textOf(tokens), 'A cell of a table')) },
    }));
    return { type: 'table', table: { table_width: header.length, has_column_header: true, children } };
  }

  function blocksOf(tokens: Token[]): Block[] {
    return (tokens as MarkedToken[]).flatMap((token) => {
      switch (token.type) {
        case 'space':
        case 'def':
          return [];
        case 'heading':
          return textBlocks(`heading_${Math.min(token.depth, DEEPEST_HEADING)}`, textOf(token.tokens));
        case 'paragraph':
        case 'text':
          return paragraph(token.tokens ?? [token]);
        case 'code':
          return textBlocks('code', richText(token.text), { language: languageOf(token.lang) });
        case 'blockquote':
          return container('quote', token.tokens);
        case 'list':
          return token.items.flatMap(({ task, checked, tokens }) =>
            task
              ? container('to_do', tokens, { checked })
              : container(token.ordered ? 'numbered_list_item' : 'bulleted_list_item', tokens),
          );
        case 'table':
          return table(token);
        case 'hr':
          return { type: 'divider', divider: {} };
        default:
          return textBlocks('paragraph', richText(token.raw.trim()));
      }
    });
  }

  return {
    blocks: (source) => withinDepth(() => blocksOf(Lexer.lex(source.replace(/^\uFEFF/, '')))),
    inline: (source, style) => withinDepth(() => textOf(Lexer.lexInline(source), style)),
  };
}

function span(content: string, { annotations, url }: Style): RichText {
  return {
    type: 'text',
    text: { content, ...(url && { link: { url } }) },
    ...(annotations && { annotations }),
  };
}

/** Joins neighbouring pieces of text that have the same style, since a block holds only 100 pieces. */
function joined(items: RichText[]): RichText[] {
  const styleOf = ({ annotations, text }: RichText): string => JSON.stringify([annotations, text?.link]);
  const runs: RichText[] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last?.text && styleOf(last) === styleOf(item)) last.text.content += item.text?.content;
    else runs.push(item);
  }
  return runs;
}

function withinDepth<Result>(parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError
      ? invalidArguments('The Markdown nests too deeply to be read. Flatten it.')
      : error;
  }
}
