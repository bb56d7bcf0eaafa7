import { createRequire } from 'node:module';
import type * as Prometheus from 'prom-client';

// The whole library takes longer to load than the start can spare, so the rest waits for the first scrape.
const require = createRequire(import.meta.url);
const Counter: typeof Prometheus.Counter = require('prom-client/lib/counter.js');
const Histogram: typeof Prometheus.Histogram = require('prom-client/lib/histogram.js');

const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

/** What this process counts. A label takes values from a fixed set, and never a tenant's names or ids. */
export class Metrics {
  readonly all: Prometheus.Metric[] = [];
  readonly requests = this.#counter('http_requests', 'Requests that ended', 'method', 'route', 'status');
  readonly requestSeconds = this.#timer('http_request', 'Time to the end of a reply', 'method', 'route');
  readonly #toolCalls = this.#counter('tool_calls', 'Tool calls that were sent', 'toolkit', 'outcome');
  readonly #toolCallSeconds = this.#timer('tool_call', 'Time that a sent tool call took');
  readonly toolRefusals = this.#counter('tool_refusals', 'Tool calls that were not sent', 'code');
  readonly proxyRequests = this.#counter('proxy_requests', "Sandboxes' requests", 'verdict', 'code');
  readonly choreFailures = this.#counter('chore_failures', 'Rounds of background work that failed', 'chore');
  /** Includes calls whose client has disconnected. */
  toolCallsInFlight = 0;

  /** Counts tool calls that are sent together. Call the returned function once they have ended. */
  startToolCalls(toolkit: string, calls: number): (successes: number) => void {
    const stopwatch = this.#toolCallSeconds.startTimer();
    this.toolCallsInFlight += calls;
    return (successes) => {
      this.toolCallsInFlight -= calls;
      for (let call = 0; call < calls; call++) {
        this.#toolCalls.inc({ toolkit, outcome: call < successes ? 'success' : 'failure' });
        stopwatch();
      }
    };
  }

  #counter<Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): Prometheus.Counter<Label> {
    const counter = new Counter({ name: `tollgate_${name}_total`, help, labelNames, registers: [] });
    this.all.push(counter);
    return counter;
  }

  #timer<Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): Prometheus.Histogram<Label> {
    const shape = { help, labelNames, buckets: SECONDS, registers: [] };
    const histogram = new Histogram({ name: `tollgate_${name}_duration_seconds`, ...shape });
    this.all.push(histogram);
    return histogram;
  }
}
