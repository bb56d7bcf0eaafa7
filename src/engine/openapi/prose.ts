const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', '#39': "'", nbsp: ' ' };
const HTML_TAG =
  /<\/?(a|b|i|p|br|hr|em|strong|code|pre|span|div|[uo]l|li|h\d|img|table|t[rdh]|thead|tbody|aside)\b[^<>]*>/gi;

/** A description's Markdown or HTML as one line of at most `length` characters. */
export function plainLineOf(markup: unknown, length: number): string {
  if (typeof markup !== 'string') return '';
  const line = markup
    .slice(0, 4 * length)
    .replace(HTML_TAG, ' ')
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/&(lt|gt|amp|quot|#39|nbsp);/g, (_entity, name) => ENTITIES[name] ?? '')
    .replace(/&#\d+;|^(#+|>) |\*\*|\[![A-Z]+\]/gm, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return shorten(line, length);
}

/** Ends at a sentence where that keeps half of `length`, and otherwise at a word. */
export function shorten(line: string, length: number): string {
  if (line.length <= length) return line;
  const sentenceEnd = line.lastIndexOf('. ', length - 1);
  if (sentenceEnd > length / 2) return line.slice(0, sentenceEnd + 1);
  const wordEnd = line.lastIndexOf(' ', length - 3);
  return `${line.slice(0, wordEnd > length / 2 ? wordEnd : length - 3).toWellFormed()}...`;
}

/** The words of a name or a phrase, in lower case: "getHTTPProxies" gives get, http and proxies. */
export function wordsOf(text: string): string[] {
  return (
    text
      .slice(0, 300)
      .normalize('NFKD')
      .replace(/\p{M}|['’]/gu, '')
      .replace(
        /OAuth|GitHub|CodeQL|(GET|POST|PUT|DELETE)(?=[a-z])|(?<![A-Z])[A-Z]{2,4}s(?![a-z])/g,
        (word) => ` ${word.toLowerCase()} `,
      )
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .replace(/([A-Z])([A-Z][a-z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}
