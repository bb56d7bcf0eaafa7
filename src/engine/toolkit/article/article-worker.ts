import { parentPort, workerData } from 'node:worker_threads';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { htmlAsText } from '../html-text.ts';

// The thread that article.ts starts for one page.

export interface WebPage {
  html: string;
  url: string;
}

export interface Article {
  title?: string | undefined;
  author?: string | undefined;
  publishedDate?: string | undefined;
  text: string;
}

const NEVER_CONTENT =
  'nav, script, style, noscript, button, select, [hidden], [aria-hidden=true], [role=navigation], [role=dialog]';
const SURROUNDINGS = `${NEVER_CONTENT}, header, footer, aside, [role=banner], [role=contentinfo]`;
/** A line that ends in a link and has few words before it is an entry of a menu. */
const MENU_ENTRY = /^.{0,30}\[(https?|mailto):\S*\]$/;

/** Readability guesses at one article, and so drops answers, comments, tables and notes that it takes for clutter. */
function linesMissingFrom(article: string, page: string): string {
  const wordsOf = (line: string): string => line.replace(/[^\p{L}\p{N}]/gu, '');
  const shown = new Set(['', ...article.split('\n').map(wordsOf)]);
  return page
    .split('\n')
    .filter((line) => !shown.has(wordsOf(line)) && !MENU_ENTRY.test(line))
    .join('\n');
}

async function articleIn({ html, url }: WebPage): Promise<Article> {
  // The parser does not supply the elements that a page may leave out, and Readability needs them.
  const { document } = parseHTML(
    /<html/i.test(html) && /<body/i.test(html) ? html : `<html><body>${html}</body></html>`,
  );
  const title = document.querySelector('title')?.textContent.trim();
  const base = URL.parse(document.querySelector('base[href]')?.getAttribute('href') ?? '', url)?.href ?? url;
  for (const link of document.querySelectorAll('a[href]')) {
    const href = link.getAttribute('href') ?? '';
    const target = href.startsWith('#') ? null : URL.parse(href, base);
    if (target && /^(https?|mailto):$/.test(target.protocol)) link.setAttribute('href', target.href);
    else link.removeAttribute('href');
  }
  const page = document.body.cloneNode(true) as typeof document.body;
  const article = new Readability(document).parse();
  const text = await htmlAsText(article?.content ?? '');
  for (const element of page.querySelectorAll(SURROUNDINGS)) {
    if (element.matches(NEVER_CONTENT) || !element.closest('main, article')) element.remove();
  }
  const rest = linesMissingFrom(
    `${article?.title}\n${article?.byline}\n${text}`,
    await htmlAsText(page.innerHTML),
  );
  return {
    title: article?.title || title,
    author: article?.byline ?? undefined,
    publishedDate: article?.publishedTime ?? undefined,
    text: [text, text && rest && '[Elsewhere on the page:]', rest].filter(Boolean).join('\n\n'),
  };
}

parentPort?.postMessage(await articleIn(workerData));
