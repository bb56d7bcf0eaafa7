import { TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import type { AllParts, Parts } from '../../base/parts.ts';
import { OPERATORS, type Route } from '../../tenancy/route.ts';
import type { ScrapeParts } from './scrape.ts';

const MEDIA_TYPE = 'text/plain; version=0.0.4; charset=utf-8';
const MIN_TOKEN_LENGTH = 24;

export function checkMetricsToken({ TOLLGATE_METRICS_TOKEN }: AllParts['variables']): void {
  if (!TOLLGATE_METRICS_TOKEN || TOLLGATE_METRICS_TOKEN.trim().length >= MIN_TOKEN_LENGTH) return;
  throw new TollgateError(
    'cannot_start',
    `TOLLGATE_METRICS_TOKEN needs ${MIN_TOKEN_LENGTH} or more characters. Make one with: openssl rand -hex 24`,
  );
}

export function metricsRoute(
  parts: ScrapeParts & Parts<'secretVariables'>,
): Route<'GET /metrics', undefined, undefined, never> {
  const token = parts.secretVariables.TOLLGATE_METRICS_TOKEN;
  let scraper: Promise<() => Promise<string>> | undefined;
  return {
    method: 'GET',
    path: '/metrics',
    name: 'getMetrics',
    summary: "This server's metrics, for Prometheus. TOLLGATE_METRICS_TOKEN opens this route and no other",
    keys: OPERATORS,
    // The time that comparing digests takes says nothing of the token.
    isOwnToken: token ? (presented) => digest(presented) === token.digest() : undefined,
    reply: { mediaType: 'text/plain', description: "Prometheus's text format" },
    async handle() {
      scraper ??= import('./scrape.ts').then(({ scraperOf }) => scraperOf(parts));
      const scrape = await scraper;
      return new Response(await scrape(), { headers: { 'content-type': MEDIA_TYPE } });
    },
  };
}
