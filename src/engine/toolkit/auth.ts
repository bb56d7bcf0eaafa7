// A toolkit may not import credentials/, so it gets these types from here.
export type {
  ApiKeyMethod,
  AuthMethod,
  BearerMethod,
  ClientCredentialsMethod,
  KeyPlace,
  OAuthMethod,
} from '../../credentials/auth-methods.ts';

/** One label of the app's host name that differs between accounts. The toolkit's URLs hold it as `{name}`. */
export interface HostField {
  name: string;
  label: string;
  description: string;
}
