import { createHash } from 'node:crypto';
import type { Dispatcher } from 'undici';
import { TollgateError } from '../../base/errors.ts';
import { endpointOf } from '../../base/hosts.ts';
import { failedToConnect, unreachable } from '../../base/outbound/outbound.ts';
import type { Parts } from '../../base/parts.ts';
import { askRegistry, basicAuthorization, bearerAuthorization } from '../../credentials/registry-login.ts';
import type { Secret } from '../../credentials/secret.ts';
import { type Binding, scopeOf } from '../../egress/bindings.ts';
import { cannotPull } from './errors.ts';
import { apiHostOf, DOCKER_HUB, digestSchema, type Reference } from './reference.ts';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');
/** The most that a manifest, a config or a token may be. */
const DOCUMENT_BYTES = 4 * 2 ** 20;
const REDIRECTS = 10;
const LOOPBACK = ['localhost', '127.0.0.1'];

type Method = 'GET' | 'HEAD';
type Reply = Dispatcher.ResponseData;

export interface Login {
  name: string;
  /** USER:PASSWORD. */
  value: Secret;
  bindings: Binding[];
}

export interface Descriptor {
  digest: string;
  size: number;
}

/** Reads one repository of a registry, by the OCI distribution protocol. All that it gives matches its digest. */
export class Registry {
  readonly image: Reference;
  readonly #dispatcher: Dispatcher;
  readonly #login: Login | undefined;
  readonly #signal: AbortSignal;
  #base: URL;
  /** Undefined until the registry has asked for something. */
  #scheme: 'basic' | 'bearer' | undefined;
  #token: Secret | undefined;

  constructor(
    { outbound }: Parts<'outbound'>,
    image: Reference,
    login: Login | undefined,
    signal: AbortSignal,
  ) {
    this.image = image;
    this.#dispatcher = outbound.named;
    this.#login = login;
    this.#signal = signal;
    this.#base = new URL(`https://${apiHostOf(image)}/v2/${image.repository}/`);
  }

  /** The image's digest. It asks with HEAD, which Docker Hub does not count as a pull. */
  async lookUp(): Promise<string> {
    const path = `manifests/${this.image.digest ?? this.image.tag}`;
    const { headers, body } = await this.#get('HEAD', path);
    await body.dump();
    const stated = this.image.digest ?? digestSchema.safeParse(headers['docker-content-digest']).data;
    return stated ?? digestOf(await this.#whole(await this.#get('GET', path)));
  }

  /** A manifest, an index or a config. */
  async document(kind: 'manifests' | 'blobs', digest: string): Promise<Buffer> {
    const bytes = await this.#whole(await this.#get('GET', `${kind}/${digest}`));
    if (digestOf(bytes) !== digest) throw this.#corrupt(digest);
    return bytes;
  }

  /** It throws at the end if the bytes are not the right ones, so keep nothing that was made of them until then. */
  async *layer({ digest, size }: Descriptor): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    for await (const chunk of this.#chunks(await this.#get('GET', `blobs/${digest}`), size, digest)) {
      hash.update(chunk);
      yield chunk;
    }
    if (`sha256:${hash.digest('hex')}` !== digest) throw this.#corrupt(digest);
  }

  async #get(method: Method, path: string): Promise<Reply> {
    let reply = await this.#follow(method, path);
    // A token can also expire in the middle of a long pull.
    if (reply.statusCode === 401) {
      await reply.body.dump();
      await this.#answer(String(reply.headers['www-authenticate']));
      reply = await this.#follow(method, path);
    }
    return this.#succeeded(reply);
  }

  /** Layers often come from a store on another host, which gets no credential and may ask for none. */
  async #follow(method: Method, path: string): Promise<Reply> {
    let url = new URL(path, this.#base);
    for (let hop = 0; hop <= REDIRECTS; hop++) {
      const isRegistry = url.origin === this.#base.origin;
      const authorization =
        this.#scheme === 'basic' && isRegistry ? this.#loginFor(method, url) : this.#token;
      const reply = await this.#send(method, url, isRegistry ? authorization : undefined);
      const { location } = reply.headers;
      if (Math.floor(reply.statusCode / 100) !== 3 || typeof location !== 'string') {
        return isRegistry ? reply : this.#succeeded(reply, url.host);
      }
      await reply.body.dump();
      url = this.#address(location, url);
    }
    throw cannotPull(this.image, `${this.#base.host} redirects without end. Check the registry.`);
  }

  async #answer(challenge: string): Promise<void> {
    this.#scheme = /^bearer /i.test(challenge) ? 'bearer' : 'basic';
    if (this.#scheme === 'basic') return;
    const field = (name: string): string =>
      new RegExp(`\\b${name}="([^"]*)"`, 'i').exec(challenge)?.[1] ?? '';
    const url = this.#address(field('realm'), this.#base);
    if (field('service')) url.searchParams.set('service', field('service'));
    url.searchParams.set('scope', `repository:${this.image.repository}:pull`);
    // The token goes on to the registry, and a stranger's registry could name any service. Docker Hub names only its own.
    const receivers = this.image.registry === DOCKER_HUB ? [url] : [url, this.#base];
    const reply = await this.#send('GET', url, this.#loginFor('GET', ...receivers), 'application/json');
    this.#token = bearerAuthorization(await this.#whole(await this.#succeeded(reply)));
  }

  /** `receivers` get the login, or a token that is made from it. */
  #loginFor(method: Method, ...receivers: URL[]): Secret | undefined {
    if (!this.#login) return undefined;
    const { name, value, bindings } = this.#login;
    const scopes = bindings.map(scopeOf).filter(({ header }) => header === 'authorization');
    const unbound = receivers.find(
      (url) => !scopes.some((scope) => scope.covers(endpointOf(url), method, url.pathname)),
    );
    const authorization = basicAuthorization(value);
    if (!unbound && authorization) return authorization;
    const problem = unbound
      ? `is not bound to ${unbound.host}, which asks for it`
      : 'must have the form USER:PASSWORD';
    const hosts = [...new Set(receivers.map(({ host }) => `--host ${host}`))].join(' ');
    throw cannotPull(
      this.image,
      `The secret ${name} ${problem}. If you trust that registry with it, set it again with: tollgate secrets set ${name} ${hosts}`,
    );
  }

  async #send(method: Method, url: URL, authorization?: Secret, accept = MANIFEST_TYPES): Promise<Reply> {
    try {
      const [dispatcher, signal] = [this.#dispatcher, this.#signal];
      return await askRegistry({ method, url, accept, authorization, dispatcher, signal });
    } catch (error) {
      // As in Docker, a registry on this machine may do without TLS.
      const isLocal = url.origin === this.#base.origin && LOOPBACK.includes(url.hostname);
      if (!isLocal || url.protocol === 'http:' || !failedToConnect(error)) throw unreachable(url.host, error);
      url.protocol = 'http:';
      this.#base.protocol = 'http:';
      return this.#send(method, url, authorization, accept);
    }
  }

  #address(text: string, base: URL): URL {
    const url = URL.parse(text, base.href);
    const isLocal = [url, this.#base].every((each) => LOOPBACK.includes(each?.hostname ?? ''));
    if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLocal)) return url;
    throw cannotPull(
      this.image,
      `${base.host} points to an address that is not https://. Check the registry.`,
    );
  }

  async #succeeded(reply: Reply, store?: string): Promise<Reply> {
    const { statusCode: status } = reply;
    if (status === 200) return reply;
    await reply.body.dump();
    const host = store ?? this.#base.host;
    if (status === 429 || status >= 500) {
      const login = status === 429 && !this.#login ? ', or log in with image_secret' : '';
      throw new TollgateError(
        'upstream_unreachable',
        `${host} answered ${status} for an image. Try again later${login}.`,
      );
    }
    if (store || ![401, 403, 404].includes(status)) {
      throw cannotPull(this.image, `${host} answered ${status}. Check the registry.`);
    }
    if (status === 404) throw cannotPull(this.image, `${host} does not have it. Check the name and the tag.`);
    throw cannotPull(
      this.image,
      this.#login
        ? `${host} refused the login in the secret ${this.#login.name}. Check the image's name, and that the login may read it.`
        : `${host} does not have it, or it is private. Check the name, or store USER:PASSWORD as a secret and name that in image_secret.`,
    );
  }

  async #whole(reply: Reply): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.#chunks(reply, DOCUMENT_BYTES, 'a description')));
  }

  async *#chunks({ body }: Reply, mostBytes: number, what: string): AsyncGenerator<Buffer> {
    let bytes = 0;
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        bytes += chunk.length;
        if (bytes > mostBytes)
          throw cannotPull(this.image, `What came for ${what} is too long. Check the registry.`);
        yield chunk;
      }
    } catch (error) {
      throw unreachable(this.#base.host, error);
    }
  }

  #corrupt(digest: string): TollgateError {
    return cannotPull(
      this.image,
      `What came for ${digest} has another digest. Push the image again, or check the registry.`,
    );
  }
}

function digestOf(bytes: Buffer): string {
  return `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
}
