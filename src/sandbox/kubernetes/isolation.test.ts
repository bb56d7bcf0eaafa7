import { expect, test } from 'vitest';
import { SHIPPED_POLICY as SHIPPED } from '../../../test/support/scripted-cluster.ts';
import { requireConfiningPolicies } from './isolation.ts';
import { kubernetesSchema } from './settings.ts';

const COMPONENT = 'app.kubernetes.io/component';
const labelsOf = (component) => ({ 'app.kubernetes.io/name': 'tollgate', [COMPONENT]: component });
const PARTIES = {
  sandbox: labelsOf('sandbox'),
  server: labelsOf('server'),
  ports: kubernetesSchema.parse({}).ports,
};
const [PROXY] = SHIPPED.spec.egress;
const DNS = { ports: [{ protocol: 'UDP', port: 53 }] };

const checking = (spec) => () => {
  const other = {
    metadata: { name: 'other' },
    spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'], ...spec },
  };
  requireConfiningPolicies([SHIPPED, other], PARTIES);
};
const where = (operator, values, key = COMPONENT) => ({ matchExpressions: [{ key, operator, values }] });

test.each([
  ['denies everything', {}],
  ['is for the servers', { podSelector: { matchLabels: labelsOf('server') }, egress: [{}] }],
  ['leaves sandboxes out', { podSelector: where('NotIn', ['sandbox']), egress: [DNS] }],
  ['is for pods without their label', { podSelector: where('DoesNotExist'), ingress: [{}] }],
  ['has rules of a type that it does not apply', { policyTypes: ['Ingress'], egress: [{}] }],
])("beside Tollgate's own, a policy is accepted that %s", (_name, spec) => {
  expect(checking(spec)).not.toThrow();
});

test.each([
  ['Egress', { policyTypes: ['Ingress'] }],
  ['Ingress', { policyTypes: ['Egress'] }],
  ['Egress', { podSelector: { matchLabels: labelsOf('server') } }],
])('a sandbox whose %s no policy confines is refused', (type, change) => {
  const changed = { ...SHIPPED, spec: { ...SHIPPED.spec, ...change } };
  expect(() => requireConfiningPolicies([changed], PARTIES)).toThrow(`No NetworkPolicy of type ${type}`);
});

test.each([
  ['DNS', { egress: [DNS] }],
  ['DNS, by an expression', { podSelector: where('In', ['sandbox', 'web']), egress: [DNS] }],
  ['DNS, to those without some label', { podSelector: where('NotIn', ['a'], 'other'), egress: [DNS] }],
  ['any way in', { ingress: [{ from: [{ podSelector: {} }] }] }],
  ['the internet', { egress: [{ ...PROXY, to: [{ ipBlock: { cidr: '0.0.0.0/0' } }] }] }],
  ['every pod', { egress: [{ ...PROXY, to: [{ podSelector: {} }] }] }],
  ['other namespaces', { egress: [{ ...PROXY, to: [{ ...PROXY.to[0], namespaceSelector: {} }] }] }],
  ["all the server's ports", { egress: [{ to: PROXY.to }] }],
  ['a range of them', { egress: [{ ...PROXY, ports: [{ port: 7431, endPort: 9000 }] }] }],
  ['one by its name', { egress: [{ ...PROXY, ports: [{ port: 'http' }] }] }],
])('a policy that allows sandboxes %s is refused by name', (_name, spec) => {
  expect(checking(spec)).toThrow('The NetworkPolicy "other" allows');
});
