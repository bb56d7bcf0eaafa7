import { parentPort, workerData } from 'node:worker_threads';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { htmlAsText } from '../shared/html-text.ts';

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
  const article = new Readability(document).parse();
  return {
    title: article?.title || title,
    author: article?.byline ?? undefined,
    publishedDate: article?.publishedTime ?? undefined,
    text: await htmlAsText(article?.content ?? ''),
  };
}

parentPort?.postMessage(await articleIn(workerData));
