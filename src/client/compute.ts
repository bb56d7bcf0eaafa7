import { Readable } from 'node:stream';
import { randomHex } from '../base/ids.ts';
import type { List } from '../base/paging.ts';
import type { Dataset } from '../platform/compute/artifacts/datasets.ts';
import type { Model } from '../platform/compute/artifacts/models.ts';
import type { NewDeployment } from '../platform/compute/deployments/deployments.ts';
import type { Offer } from '../platform/compute/hardware/catalog.ts';
import type { NewJob } from '../platform/compute/jobs/jobs.ts';
import type { LogPage } from '../platform/compute/workloads/log-reader.ts';
import type { Deployment, Job } from '../platform/compute/workloads/wire.ts';
import type { Transport } from './transport.ts';

export type { Deployment, Job };

interface Collections {
  training_jobs: Job;
  deployments: Deployment;
  datasets: Dataset;
  models: Model;
}

export type Collection = keyof Collections;

/** Short enough that a log that is followed looks live. */
const PAGE_WAIT_SECONDS = 0.25;

/** Datasets, training jobs, models and deployments. */
export class ComputeClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  async listHardware(): Promise<Offer[]> {
    return (await this.#http.json<{ catalog: Offer[] }>('GET', '/v1/gpu/catalog')).catalog;
  }

  async list<Name extends Collection>(collection: Name, limit: number): Promise<Collections[Name][]> {
    return (await this.#http.json<List<Collections[Name]>>('GET', `/v1/${collection}?limit=${limit}`)).data;
  }

  get<Name extends Collection>(collection: Name, id: string): Promise<Collections[Name]> {
    return this.#http.json('GET', pathOf(collection, id));
  }

  delete(collection: Exclude<Collection, 'training_jobs'>, id: string): Promise<{ id: string }> {
    return this.#http.json('DELETE', pathOf(collection, id));
  }

  async uploadDataset(name: string, jsonl: AsyncIterable<Uint8Array>): Promise<Dataset> {
    // FormData takes only a file of known size, which a pipe is not.
    const boundary = randomHex(32);
    const head = (field: string): string =>
      `--${boundary}\r\ncontent-disposition: form-data; name="${field}"\r\n\r\n`;
    async function* form(): AsyncGenerator<string | Uint8Array> {
      yield `${head('name')}${name}\r\n${head('file')}`;
      yield* jsonl;
      yield `\r\n--${boundary}--\r\n`;
    }
    const content = Readable.from(form(), { objectMode: false });
    const type = `multipart/form-data; boundary=${boundary}`;
    return (await this.#http.send('POST', '/v1/datasets', { type, content })).json() as Promise<Dataset>;
  }

  /** A tar archive. */
  downloadModel(id: string): Promise<Readable> {
    return this.#http.send('GET', `${pathOf('models', id)}/download`);
  }

  createJob(job: NewJob): Promise<Job> {
    return this.#http.json('POST', '/v1/training_jobs', job);
  }

  cancelJob(id: string): Promise<Job> {
    return this.#http.json('POST', `${pathOf('training_jobs', id)}/cancel`);
  }

  /** The text of a log: what there is now or, with `follow`, all of it until the work ends. */
  async *readLog(
    collection: 'training_jobs' | 'deployments',
    id: string,
    follow: boolean,
  ): AsyncGenerator<string> {
    const path = `${pathOf(collection, id)}/logs?follow=false&wait_seconds=${follow ? PAGE_WAIT_SECONDS : 0}`;
    for (let after = 0; ; ) {
      const { text, next, has_more, done } = await this.#http.json<LogPage>('GET', `${path}&after=${after}`);
      yield text;
      if (follow ? done : !has_more) return;
      after = next;
    }
  }

  createDeployment(deployment: NewDeployment): Promise<Deployment> {
    return this.#http.json('POST', '/v1/deployments', deployment);
  }

  actOnDeployment(id: string, action: 'stop' | 'wake'): Promise<Deployment> {
    return this.#http.json('POST', `${pathOf('deployments', id)}/${action}`);
  }

  async chat(id: string, prompt: string, max_tokens: number | undefined): Promise<string> {
    const { choices } = await this.#http.json<{ choices?: { message?: { content?: string } }[] }>(
      'POST',
      `${pathOf('deployments', id)}/chat/completions`,
      { messages: [{ role: 'user', content: prompt }], max_tokens },
    );
    return choices?.[0]?.message?.content ?? '';
  }
}

function pathOf(collection: Collection, id: string): string {
  return `/v1/${collection}/${encodeURIComponent(id)}`;
}
