/**
 * Decides whether one rule of an AuthorizationPolicy matches a call. A sidecar and ztunnel, the proxy
 * of the ambient mesh, read a rule differently, and this mirrors both.
 */
import {
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';

/** The identity that a caller proves by mutual TLS. */
export interface Identity {
  namespace: string;
  /** The service account, or undefined if the input does not show it. */
  account: string | undefined;
}

export interface Call {
  /** Undefined for a call in plain text, which has no identity. */
  caller: Identity | undefined;
  port: number | undefined;
  /** The call is received by ztunnel, and not by a sidecar. */
  isAmbient: boolean;
  /** The mesh's config, if the input shows it. */
  mesh: JsonMap | undefined;
}

/** The fields of a policy that affect how its rules are read. */
interface PolicyFields {
  action: string;
  namespace: string;
}

/** One field of a `source` or an `operation`, or the `values` or `notValues` of a `when` condition. */
interface Matcher {
  /** What it tests, by the name that a `when` condition uses, such as `source.namespace`. */
  attribute: string;
  patterns: string[];
  isNegated: boolean;
  /** Only a proxy that reads HTTP can test it, and ztunnel does not read HTTP. */
  needsHttp: boolean;
}

/** One item of a rule's `from`, `to` or `when`. It matches if all of its matchers do. */
type Entry = Matcher[];
/** A rule's `from`, its `to`, or one condition of its `when`. It matches if any of its entries does. */
type Clause = Entry[];

const DEFAULT_TRUST_DOMAIN = 'cluster.local';

/** The attribute that each field of a `source` or an `operation` tests. The keys are in lower case, without `not`. */
const FIELD_ATTRIBUTES = new Map([
  ['namespaces', 'source.namespace'],
  ['principals', 'source.principal'],
  ['serviceaccounts', 'source.serviceAccount'],
  ['requestprincipals', 'request.auth.principal'],
  ['ports', 'destination.port'],
]);
const HTTP_FIELDS = ['hosts', 'methods', 'paths', 'remoteipblocks', 'requestprincipals'];
/** The only keys of a `when` condition that ztunnel can test. */
const CONNECTION_KEYS = [
  'source.ip',
  'source.namespace',
  'source.principal',
  'destination.ip',
  'destination.port',
];

/**
 * A rule matches a call if all of its clauses do. If a matcher tests something that is known only at
 * run time, such as an IP address, it is assumed to let the call through.
 */
export function ruleMatches(rule: Json, policy: PolicyFields, call: Call): boolean {
  const isAllowRule = policy.action === 'ALLOW';
  // Istio does not give ztunnel an ALLOW rule that has an HTTP field.
  if (call.isAmbient && isAllowRule && hasHttpField(rule)) return false;
  const matcherMatches = ({ attribute, patterns, isNegated }: Matcher) => {
    const results = patterns.map((pattern) => matchesAttribute(attribute, pattern, policy, call));
    if (results.includes(true)) return !isNegated;
    if (results.includes(undefined)) return isAllowRule;
    return isNegated;
  };
  const entryMatches = (entry: Entry) => {
    if (!call.isAmbient) return entry.every(matcherMatches);
    // ztunnel gets a DENY rule without its HTTP fields, and skips an entry that has no other field.
    const enforced = entry.filter(({ needsHttp }) => !needsHttp);
    return enforced.length > 0 && enforced.every(matcherMatches);
  };
  return readClauses(rule).every((clause) => clause.some(entryMatches));
}

export function hasHttpField(rule: Json): boolean {
  const matchers = readClauses(rule).flat(2);
  return matchers.some(({ needsHttp }) => needsHttp);
}

function readClauses(rule: Json): Clause[] {
  const from = listAt(rule, 'from').map((item) => readFields(mapAt(item, 'source')));
  const to = listAt(rule, 'to').map((item) => readFields(mapAt(item, 'operation')));
  const conditions = listAt(rule, 'when').map((condition) => [readCondition(condition)]);
  return [from, to, ...conditions].filter((clause) => clause.length > 0);
}

function readFields(fields: JsonMap): Entry {
  const matchers = Object.entries(fields).map(([field, patterns]) => {
    const name = field.replace(/^not/, '').toLowerCase();
    return {
      attribute: FIELD_ATTRIBUTES.get(name) ?? name,
      patterns: listAt(patterns).map(scalarText),
      isNegated: field.startsWith('not'),
      needsHttp: HTTP_FIELDS.includes(name),
    };
  });
  return matchers.filter(({ patterns }) => patterns.length > 0);
}

function readCondition(condition: Json): Entry {
  const attribute = scalarText(valueAt(condition, 'key'));
  const matchers = ['values', 'notValues'].map((field) => ({
    attribute,
    patterns: listAt(condition, field).map(scalarText),
    isNegated: field === 'notValues',
    needsHttp: !CONNECTION_KEYS.includes(attribute),
  }));
  return matchers.filter(({ patterns }) => patterns.length > 0);
}

/** Whether an attribute of the call matches a pattern. Undefined if the input does not show that. */
function matchesAttribute(
  attribute: string,
  pattern: string,
  policy: PolicyFields,
  call: Call,
): boolean | undefined {
  const { caller, port } = call;
  switch (attribute) {
    case 'destination.port':
      return port === undefined ? undefined : Number(pattern) === port;
    case 'request.auth.principal':
      // This comes from a token, and neither Katib nor a trial's workers send one.
      return false;
    case 'source.namespace':
      return caller !== undefined && matchesNamespace(pattern, caller.namespace, call);
    case 'source.serviceAccount':
      return caller !== undefined && matchesAccount(pattern, caller, policy.namespace);
    case 'source.principal':
      return caller !== undefined && matchesPrincipal(pattern, caller, call);
    default:
      return undefined;
  }
}

/** A sidecar takes a `*` anywhere in a namespace pattern for a wildcard. ztunnel does so only at an end. */
function matchesNamespace(pattern: string, namespace: string, { isAmbient }: Call): boolean {
  if (isAmbient || !pattern.includes('*')) return matchesWithEndWildcard(pattern, namespace);
  const [prefix = '', ...middleParts] = pattern.split('*');
  const suffix = middleParts.pop() ?? '';
  let position = prefix.length;
  for (const part of middleParts) {
    const found = namespace.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return namespace.startsWith(prefix) && namespace.slice(position).endsWith(suffix);
}

/** The pattern is `NAMESPACE/NAME`, or a bare name in the policy's own namespace. It has no wildcards. */
function matchesAccount(
  pattern: string,
  caller: Identity,
  policyNamespace: string,
): boolean | undefined {
  const qualified = pattern.includes('/') ? pattern : `${policyNamespace}/${pattern}`;
  if (!qualified.startsWith(`${caller.namespace}/`)) return false;
  if (caller.account === undefined) return undefined;
  return qualified === `${caller.namespace}/${caller.account}`;
}

/**
 * A caller's principal is `TRUST_DOMAIN/ns/NAMESPACE/sa/ACCOUNT`. If the input does not show the trust
 * domain or the account, both the pattern's own value and another one are tried. The answer is
 * undefined if it depends on which is tried.
 */
function matchesPrincipal(pattern: string, caller: Identity, call: Call): boolean | undefined {
  const patternParts = pattern.replaceAll('*', '').split('/');
  const accounts =
    caller.account === undefined ? [patternParts.at(-1) ?? '', '?'] : [caller.account];
  const domains = [stringAt(call.mesh, 'trustDomain') ?? DEFAULT_TRUST_DOMAIN];
  if (!call.mesh && !pattern.startsWith('*/')) domains.push(patternParts[0] ?? '');

  const results = domains.flatMap((domain) => {
    const resolved = resolveDomainAlias(pattern, domain, call);
    return accounts.map((account) =>
      matchesWithEndWildcard(resolved, `${domain}/ns/${caller.namespace}/sa/${account}`),
    );
  });
  return results.includes(true) && results.includes(false) ? undefined : results[0];
}

/**
 * For a sidecar, Istio reads `cluster.local` and each of `trustDomainAliases` as the mesh's own trust
 * domain, but only in a pattern that has all five parts of a principal.
 */
function resolveDomainAlias(pattern: string, domain: string, { isAmbient, mesh }: Call): string {
  const [writtenDomain = '', ...rest] = pattern.split('/');
  if (isAmbient || rest.length !== 4) return pattern;
  const aliases = listAt(mesh, 'trustDomainAliases').map(scalarText);
  const isAlias =
    writtenDomain === DEFAULT_TRUST_DOMAIN ||
    aliases.some((alias) => matchesWithEndWildcard(writtenDomain, alias));
  return isAlias ? [domain, ...rest].join('/') : pattern;
}

/** Istio's usual string match: a `*` is a wildcard at the start, or else at the end, and is literal anywhere else. */
function matchesWithEndWildcard(pattern: string, actual: string): boolean {
  if (pattern.startsWith('*')) return actual.endsWith(pattern.slice(1));
  if (pattern.endsWith('*')) return actual.startsWith(pattern.slice(0, -1));
  return pattern === actual;
}
