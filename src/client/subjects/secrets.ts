import type { Binding } from '../../egress/bindings.ts';
import type { PlaceholderShape } from '../../egress/placeholders.ts';
import type { SecretInfo } from '../../platform/secrets/routes.ts';
import { type Deleted, Listed } from '../subject.ts';

export interface NewSecret {
  name: string;
  value: string;
  /** A well-known name has its own, and a rotation keeps those that the secret has. */
  bindings?: Binding[];
  placeholder?: Partial<PlaceholderShape>;
}

export class Secrets extends Listed<SecretInfo> {
  protected readonly path = '/v1/secrets';

  /** Stores a secret, or rotates the one of that name. */
  set(secret: NewSecret): Promise<SecretInfo> {
    return this.http.json('POST', this.path, secret);
  }

  delete(name: string): Promise<Deleted> {
    return this.http.json('DELETE', this.pathOf(name));
  }
}
